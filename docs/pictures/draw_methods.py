#!/usr/bin/env python3
"""Draws the manual's strip for each method: the source, the reference and the result, side by side.

Every input is made from source.png and reference.png, which the program draw_examples draws.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageEnhance

FOLDER = Path(__file__).parent
PANEL = (240, 160)
GAP = 4


def multiplied(picture: Image.Image, gains: ArrayLike) -> Image.Image:
    return Image.fromarray(np.rint(np.multiply(np.asarray(picture), gains)).clip(0, 255).astype(np.uint8))


def with_boat(picture: Image.Image, x: int, colour: str) -> Image.Image:
    picture = picture.copy()
    pen = ImageDraw.Draw(picture)
    pen.polygon([(x - 50, 272), (x + 50, 272), (x + 34, 292), (x - 38, 292)], "#202028")
    pen.polygon([(x + 4, 150), (x + 48, 266), (x + 4, 266)], colour)
    pen.polygon([(x - 2, 170), (x - 2, 266), (x - 46, 266)], colour)
    return picture


def edited(picture: Image.Image) -> Image.Image:
    return multiplied(ImageEnhance.Color(picture).enhance(0.35), (1.12, 1.0, 0.8))


def drifted(picture: Image.Image) -> Image.Image:
    y, x = np.mgrid[: picture.height, : picture.width, :1][:2]
    return multiplied(picture, 0.95 + 0.13 * np.sin(x / 110 + y / 140 + np.array([0, 2, 4])))


def save_strip(name: str, panels: list[Image.Image]) -> None:
    strip = Image.new("RGB", (len(panels) * (PANEL[0] + GAP) - GAP, PANEL[1]), "white")
    for number, panel in enumerate(panels):
        strip.paste(panel.resize(PANEL, Image.Resampling.LANCZOS), (number * (PANEL[0] + GAP), 0))
    strip.save(FOLDER / f"{name}.jpg", quality=88, subsampling="4:4:4")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transfer", type=Path, help="the transfer program")
    transfer = parser.parse_args().transfer.resolve()
    noon, sunset = (Image.open(FOLDER / name).convert("RGB") for name in ("source.png", "reference.png"))

    with tempfile.TemporaryDirectory() as scratch:

        def run(inputs: dict[str, Image.Image], *words: str) -> None:
            for name, picture in inputs.items():
                picture.save(Path(scratch, name))
            subprocess.run([str(transfer), *words], cwd=scratch, check=True)

        def draw(name: str, source: Image.Image, reference: Image.Image, *flags: str) -> None:
            inputs = {"a.png": source, "b.png": reference, "noon.png": noon}
            run(inputs, "a.png", "-r", "b.png", *(flags or ("--method", name)), "-o", "out.png")
            save_strip(name, [source, reference, Image.open(Path(scratch, "out.png"))])

        moved = with_boat(noon, 370, "#f0c820").crop((90, 60, 480, 320))
        draw("light", multiplied(noon.crop((0, 20, 390, 280)), (1.0, 0.85, 0.62)), moved)
        draw("pair", sunset, edited(noon), "--before", "noon.png")
        draw("local", drifted(with_boat(noon, 150, "#d03028")), noon)
        draw("natural", noon, sunset)
        draw("histogram", noon, sunset)

        # Two frames that flicker, and then the same two after smoothing.
        frames = {
            f"{number}.png": multiplied(with_boat(noon, 60 + 18 * number, "#181820"), 0.85 + 0.14 * (-1) ** number)
            for number in range(20)
        }
        run(frames, *frames, "--sequence", "smooth", "--method", "light", "-o", "steady")
        shown = [Path(scratch, folder, name) for folder in (".", "steady") for name in ("10.png", "11.png")]
        save_strip("flicker", [Image.open(path) for path in shown])


if __name__ == "__main__":
    main()
