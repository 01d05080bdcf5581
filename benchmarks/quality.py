#!/usr/bin/env python3
"""Scores the methods of `transfer` against known answers, beside doing nothing, scikit-image and color-matcher.

Each case is a folder FOLDER/JOB/CASE, as quality_cases.py makes them, with these pictures:

  source.png     what is to be corrected
  reference.png  what it is matched to
  answer.png     the right result; without it, only the choice of `auto` is counted
  before.png     if there is one, the reference before its edit
  new.png        if there is one, white where the source has something that the reference lacks

A case of flicker has the folders source/ and answer/ instead, with a picture for each frame.
"""

import argparse
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage import color, exposure

Pixels = NDArray[np.uint8]
Scores = dict[str, float]

CHOICES = ("local", "light", "natural")
METHODS = ("histogram", "linear", "distribution", *CHOICES, "auto")
SEQUENCE_METHODS = ("histogram", "linear", "light")
TIE = 0.1  # A choice whose dE is this near to the best is as good.


def load(path: Path) -> Pixels:
    return np.asarray(Image.open(path).convert("RGB"))


def delta_e(result: Pixels, answer: Pixels) -> float:
    """The mean CIEDE2000 of every third pixel each way."""
    ours, theirs = (color.rgb2lab(pixels[::3, ::3]) for pixels in (result, answer))
    return float(color.deltaE_ciede2000(ours, theirs).mean())  # type: ignore[no-untyped-call, unused-ignore]


def decibels(result: Pixels, answer: Pixels) -> float:
    """The peak signal-to-noise ratio. Equal pictures get 60."""
    squared_error = float(np.mean((result.astype(np.float64) - answer) ** 2))
    return float(10 * np.log10(255**2 / max(squared_error, 255**2 / 1e6)))


def peers() -> dict[str, Callable[[Pixels, Pixels], NDArray[np.generic]]]:
    """color-matcher is left out if it is not installed."""
    found: dict[str, Callable[[Pixels, Pixels], NDArray[np.generic]]] = {
        "nothing": lambda source, _: source,
        "scikit-image": lambda source, reference: exposure.match_histograms(source, reference, channel_axis=-1),
    }
    if find_spec("color_matcher"):
        from color_matcher import ColorMatcher  # type: ignore[import-not-found, import-untyped, unused-ignore]

        found["color-matcher"] = lambda source, reference: ColorMatcher().transfer(
            src=source.copy(), ref=reference.copy(), method="hm-mkl-hm"
        )
    return found


def succeeds(*command: object) -> bool:
    """Status 1 is a refusal, as of `local` for pictures that do not line up. Any other failure is an error."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{done.args} ended with status {done.returncode}: {done.stderr}")
    return done.returncode == 0


def results_of(case: Path, transfer: Path, tools: list[str], scratch: Path) -> dict[str, Pixels]:
    """By tool. One that refuses the case has no entry."""
    source, reference = load(case / "source.png"), load(case / "reference.png")
    results = {
        name: np.rint(np.nan_to_num(peer(source, reference).astype(np.float64)).clip(0, 255)).astype(np.uint8)
        for name, peer in peers().items()
        if name in tools
    }
    flags = {method: ("--method", method) for method in METHODS}
    if (case / "before.png").exists():
        flags["--before"] = ("--before", str(case / "before.png"))
    out = scratch / "out.png"
    for name, words in flags.items():
        if name in tools and succeeds(transfer, case / "source.png", "-r", case / "reference.png", *words, "-o", out):
            results[name] = load(out)
    return results


def scores_of(result: Pixels, case: Path) -> Scores:
    answer = load(case / "answer.png")
    scores = {"dE": delta_e(result, answer), "dB": decibels(result, answer)}
    if (case / "new.png").exists():
        new = load(case / "new.png") > 127
        scores["dB on what is new"] = decibels(result[new], answer[new])
    return scores


def sequence_scores(case: Path, transfer: Path, tools: list[str], scratch: Path) -> dict[str, Scores]:
    folders = {"nothing": case / "source"}
    for method in SEQUENCE_METHODS:
        out = scratch / method
        if method in tools and succeeds(transfer, case / "source", "--sequence", "smooth", "--method", method, "-o", out):
            folders[method] = out
    answers = {path.name: load(path) for path in (case / "answer").iterdir()}
    return {
        tool: {"dB of the worst frame": min(decibels(load(folder / name), answer) for name, answer in answers.items())}
        for tool, folder in folders.items()
    }


def print_table(scores: dict[str, dict[str, Scores]]) -> None:
    """`scores` is by tool, and then by case."""
    measures = list(next(iter(next(iter(scores.values())).values())))
    print("| Tool | Cases done | " + " | ".join(f"{measure}: mean | worst" for measure in measures) + " |")
    print("|---|---|" + "---|---|" * len(measures))
    for tool, cases in scores.items():
        cells = [tool, str(len(cases))]
        for measure in measures:
            values = {case: each[measure] for case, each in cases.items()}
            worst = (max if measure == "dE" else min)(values, key=values.__getitem__)
            cells += [f"{np.mean(list(values.values())):.2f}", f"{values[worst]:.2f} ({worst})"]
        print("| " + " | ".join(cells) + " |")


def report(job: Path, transfer: Path, tools: list[str], scratch: Path) -> None:
    cases = sorted(path for path in job.iterdir() if path.is_dir())
    scores: dict[str, dict[str, Scores]] = defaultdict(dict)
    chosen: Counter[str] = Counter()
    best_choices = []
    for case in cases:
        if (case / "source").is_dir():
            found = sequence_scores(case, transfer, tools, scratch)
        else:
            results = results_of(case, transfer, tools, scratch)
            has_answer = (case / "answer.png").exists()
            found = {tool: scores_of(result, case) for tool, result in results.items() if has_answer}
            rivals = [method for method in CHOICES if method in results]
            if "auto" in results and rivals and not (case / "before.png").exists():
                chosen.update([method for method in rivals if np.array_equal(results[method], results["auto"])][:1])
                if has_answer:
                    best_choices.append(found["auto"]["dE"] <= min(found[method]["dE"] for method in rivals) + TIE)
        for tool, each in found.items():
            scores[tool][case.name] = each

    print(f"\n## {job.name}: {len(cases)} cases\n")
    if scores:
        print_table(scores)
    if chosen:
        print("\nauto chose " + ", ".join(f"{method} for {count}" for method, count in chosen.most_common()) + ".")
    if best_choices:
        print(f"That was the best of the three for {sum(best_choices)} of {len(best_choices)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("transfer", type=Path, help="the transfer program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", nargs="+", help="only these subfolders")
    parser.add_argument("--tools", nargs="+", choices=[*peers(), *METHODS], help="only these, and --before")
    arguments = parser.parse_args()
    tools = [*(arguments.tools or [*peers(), *METHODS]), "--before"]
    jobs = arguments.jobs or sorted(path.name for path in arguments.folder.iterdir() if path.is_dir())
    with tempfile.TemporaryDirectory() as scratch:
        for job in jobs:
            report(arguments.folder / job, arguments.transfer.resolve(), tools, Path(scratch))


if __name__ == "__main__":
    main()
