#!/usr/bin/env python3
"""Makes the folder of cases that quality.py reads, by changing photos in known ways."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps

Pixels = NDArray[np.float64]  # RGB, where white is 1.
Case = dict[str, Pixels]  # By the names that quality.py gives the files.
Random = np.random.Generator

SIDE = 512
FRAMES = 40
LUMA = np.array([0.299, 0.587, 0.114])


def as_pixels(picture: Image.Image) -> Pixels:
    return np.asarray(np.asarray(picture) / 255.0)


def load(path: Path) -> Pixels:
    picture = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    picture.thumbnail((SIDE, SIDE), Image.Resampling.BOX)
    return as_pixels(picture)


def as_image(pixels: Pixels) -> Image.Image:
    return Image.fromarray(np.rint(255 * pixels.clip(0, 1)).astype(np.uint8))


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    return as_pixels(as_image(pixels).resize((width, height), Image.Resampling.LANCZOS))


def to_light(values: Pixels) -> Pixels:
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def to_values(light: Pixels) -> Pixels:
    light = light.clip(0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def with_contrast(values: Pixels, amount: float) -> Pixels:
    return values + amount * values * (1 - values) * (2 * values - 1)


def random_gains(random: Random) -> Pixels:
    """Warmer or cooler by up to two thirds of a stop, a little greener or pinker, and darker or lighter."""
    warmth = random.choice([-1, 1]) * random.uniform(0.15, 0.45)
    log_gains = np.array([warmth, random.uniform(-0.08, 0.08), -warmth]) + random.uniform(-0.5, 0.1)
    return np.asarray(np.exp(log_gains))


def other_camera(photo: Pixels, random: Random) -> Pixels:
    """Gains in a sensor's colours, which are less saturated than sRGB's, and then another tone curve."""
    to_sensor = 0.7 * np.eye(3) + 0.1 + random.uniform(-0.02, 0.02, (3, 3))
    to_sensor /= to_sensor.sum(0)
    light = to_light(with_contrast(photo, -0.3)) @ to_sensor * random_gains(random) ** 0.7
    return with_contrast(to_values(light @ np.linalg.inv(to_sensor)), random.uniform(0.1, 0.6))


def with_object(pixels: Pixels, random: Random) -> tuple[Pixels, Pixels]:
    """Adds a shaded disc of a strong colour. Also gives where it is."""
    height, width = pixels.shape[:2]
    y, x = np.mgrid[:height, :width]
    distance = np.hypot(x - random.uniform(0.3, 0.7) * width, y - random.uniform(0.3, 0.7) * height)
    radius = 0.17 * min(width, height)
    colour = random.permutation([0.8, random.uniform(0.15, 0.7), 0.15])
    inside = np.repeat((distance < radius)[..., None], 3, 2)
    shaded = colour * (1 - 0.3 * (distance / radius) ** 2)[..., None]
    return np.where(inside, shaded, pixels), inside.astype(np.float64)


def framed_differently(wrong: Pixels, right: Pixels, mirrored: bool = False) -> Case:
    """The source and the reference share about half of what they show. Mirrored, no corner can be matched."""
    height, width = right.shape[:2]
    ours = np.s_[: height * 9 // 10, : width * 7 // 10]
    theirs = right[height // 10 :, width * 3 // 10 :]
    reference = resized(theirs, theirs.shape[1] * 5 // 6, theirs.shape[0] * 5 // 6)
    return {"source": wrong[ours], "reference": reference[:, ::-1] if mirrored else reference, "answer": right[ours]}


def gains_case(photo: Pixels, random: Random, mirrored: bool = False) -> Case:
    gains = random_gains(random)
    case = framed_differently(to_values(to_light(photo) * gains / gains.max()), photo, mirrored)
    return case | {"reference": with_object(case["reference"], random)[0]}


def random_edit(random: Random) -> Callable[[Pixels], Pixels]:
    """White balance, contrast, saturation, split toning and lifted blacks."""
    gains, contrast = random_gains(random) ** 0.4, random.uniform(0, 0.6)
    saturation, toning, lift = random.uniform(0.7, 1.3), random.uniform(-0.06, 0.06, 3), random.uniform(0, 0.06)

    def edit(pixels: Pixels) -> Pixels:
        values = with_contrast(to_values(to_light(pixels) * gains), contrast)
        luma = (values @ LUMA)[..., None]
        values = luma + saturation * (values - luma) + toning * (2 * luma - 1)
        return np.asarray(lift + (1 - lift) * values.clip(0, 1))

    return edit


def with_watermark(pixels: Pixels) -> Pixels:
    picture = as_image(pixels)
    width, height = picture.size
    pen = ImageDraw.Draw(picture, "RGBA")
    pen.text((width / 2, height / 2), "PROOF", (255, 255, 255, 140), anchor="mm", font_size=width / 5)
    pen.rectangle((0.7 * width, 0.85 * height, 0.97 * width, 0.96 * height), (250, 250, 250))
    return as_pixels(picture)


def edit_case(frame: Pixels, other: Pixels, random: Random) -> Case:
    edit = random_edit(random)
    export = with_watermark(edit(frame))
    if random.random() < 0.5:
        export = resized(export, export.shape[1] * 2 // 3, export.shape[0] * 2 // 3)
    return {"source": other, "before": frame, "reference": export, "answer": edit(other)}


def drift_case(photo: Pixels, random: Random) -> Case:
    """An enlarged picture with a new object, whose colours drift from place to place."""
    height, width = photo.shape[:2]
    y, x = np.mgrid[:height, :width, :1][:2] / max(width, height)

    def wave() -> Pixels:
        across, down, phase = random.uniform(-6, 6, (3, 3))
        return np.asarray(np.sin(across * x + down * y + phase))

    answer, new = with_object(0.06 + 0.84 * photo, random)
    source = answer * (1 + 0.05 * wave()) + 0.025 * wave() + random.uniform(-0.02, 0.02, 3)
    reference = resized(0.06 + 0.84 * photo, width // 2, height // 2)
    return {"source": source, "reference": reference, "answer": answer, "new": new}


def flickering(frames: list[Pixels], random: Random, wanders: bool = False) -> Case:
    """Each frame is up to a fifth of a stop darker or lighter, and a little warmer or cooler.

    Independent errors wander: their mean over some frames is not 0, and cannot be told from a real change of light.
    Otherwise each frame's error is half the difference of two, so that neighbours cancel.
    """
    errors = random.uniform(-0.14, 0.14, (len(frames) + 1, 1)) + random.uniform(-0.03, 0.03, (len(frames) + 1, 3))
    gains = np.exp(errors if wanders else np.diff(errors, axis=0) / 2)
    case = {}
    for number, frame in enumerate(frames):
        case[f"source/{number:03}"] = to_values(to_light(frame) * gains[number])
        case[f"answer/{number:03}"] = frame
    return case


def filmed(photo: Pixels, pans: bool) -> list[Pixels]:
    """Half of the photo, crossed by a dark shape and then by a pale one."""
    height, width = photo.shape[0] // 2, photo.shape[1] // 2
    y, x = np.mgrid[:height, :width]
    frames = []
    for number in range(FRAMES):
        left = width * number // FRAMES if pans else width // 2
        frame = photo[height // 2 :][:height, left : left + width].copy()
        across = (2 * number / FRAMES % 1 * 1.6 - 0.3) * width
        inside = np.hypot((x - across) / width / 0.2, (y / height - 0.6) / 0.4) < 1
        frame[inside] = (0.02, 0.02, 0.07) if 2 * number < FRAMES else (0.85, 0.85, 0.87)
        frames.append(frame)
    return frames


def cases_from(
    photo: Pixels, other: Pixels, random: Random, with_sequences: bool
) -> Iterator[tuple[str, Case]]:
    yield "gains", gains_case(photo, random)
    yield "gains-mirrored", gains_case(photo, random, mirrored=True)
    yield "camera", framed_differently(other_camera(photo, random), photo)
    yield "camera-mirrored", framed_differently(other_camera(photo, random), photo, mirrored=True)
    yield "edit", edit_case(photo, other, random)
    yield "drift", drift_case(photo, random)
    if with_sequences:
        yield "flicker-still", flickering(filmed(photo, pans=False), random)
        yield "flicker-panning", flickering(filmed(photo, pans=True), random)
        yield "flicker-wandering", flickering(filmed(photo, pans=False), random, wanders=True)


def real_cases(wrong: Pixels, right: Pixels) -> Iterator[tuple[str, Case]]:
    wrong = resized(wrong, right.shape[1], right.shape[0])
    yield "real", framed_differently(wrong, right)
    yield "real-mirrored", framed_differently(wrong, right, mirrored=True)


def save(folder: Path, name: str, cases: Iterable[tuple[str, Case]]) -> None:
    for job, case in cases:
        for role, pixels in case.items():
            path = folder / job / name / f"{role}.png"
            path.parent.mkdir(parents=True, exist_ok=True)
            as_image(pixels).save(path, compress_level=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to put the cases")
    parser.add_argument("photos", type=Path, nargs="*")
    for flag, names, meaning in (
        ("--real", ("WRONG", "RIGHT"), "one photo, developed with a wrong white balance and with the right one"),
        ("--unlike", ("SOURCE", "REFERENCE"), "two photos of unlike scenes"),
    ):
        parser.add_argument(flag, type=Path, nargs=2, action="append", default=[], metavar=names, help=meaning)
    parser.add_argument(
        "--clip", type=Path, action="append", default=[], help="a folder of frames with a steady exposure"
    )
    arguments = parser.parse_args()

    photos = [load(path) for path in arguments.photos]
    for number, path in enumerate(arguments.photos):
        cases = cases_from(photos[number], photos[number - 1], np.random.default_rng(number), number % 5 == 0)
        save(arguments.folder, path.stem, cases)
    for wrong, right in arguments.real:
        save(arguments.folder, wrong.stem, real_cases(load(wrong), load(right)))
    for source, reference in arguments.unlike:
        save(arguments.folder, source.stem, [("unlike", {"source": load(source), "reference": load(reference)})])
    for number, clip in enumerate(arguments.clip):
        frames = [load(path) for path in sorted(clip.iterdir())]
        save(arguments.folder, clip.name, [("flicker-video", flickering(frames, np.random.default_rng(number)))])


if __name__ == "__main__":
    main()
