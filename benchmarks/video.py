#!/usr/bin/env python3
"""Times `transfer` on clips against FFmpeg's own re-encoding with the same encoder and quality, and its decoding."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from photos import make_pair, pixel_worker
from processes import parse_arguments, race, tool_of

JOBS = {
    "histogram, pooled": "-r REFERENCE",
    "light, pooled": "-r REFERENCE --method light",
    "histogram, smooth": "-r REFERENCE --sequence smooth",
    "natural, smooth": "-r REFERENCE --method natural --sequence smooth",
    "light, smooth": "-r REFERENCE --method light --sequence smooth",
    "histogram, deflicker": "",
    "light, deflicker": "--method light",
}
FFMPEG = ("ffmpeg", "-v", "error", "-nostdin", "-y")


def make_clip(photo: Path, clip: Path) -> None:
    """Five seconds of 1080p, in which the camera pans over the photo."""
    pan = "loop=119:1,crop=1920:1080:7*n:2*n,noise=alls=4:allf=t,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p"
    subprocess.run([*FFMPEG, "-i", str(photo), "-vf", pan, "-preset", "veryfast", "-colorspace", "bt709", str(clip)], check=True)


def time_clip(clip: Path, reference: Path, folder: Path, transfer: Path, runs: int) -> None:
    out, log = folder / "out.mp4", folder / "frames.txt"
    tools = [
        tool_of("decoding", log, *FFMPEG, "-i", clip, "-an", "-f", "null", "-progress", log, "-"),
        tool_of("re-encoding", out, *FFMPEG, "-i", clip, "-c:v", "libx264", "-crf", 20, "-c:a", "copy", out),
    ]
    for name, options in JOBS.items():
        words = [reference if word == "REFERENCE" else word for word in options.split()]
        tools.append(tool_of(name, out, transfer, clip, *words, "--encoder", "libx264", "-o", out))
    decoding, encoding, *ours = race(tools, runs)
    print(f"\n{clip.name}: decoding takes {decoding.median_ms:.0f} ms")
    # A look that adds contrast gives the encoder more to do, which shows in the file's size.
    print(f"{'':24} {'median ms':>10} {'file MiB':>9} {'less one decoding, x re-encoding':>34}")
    print(f"{encoding.tool:24} {encoding.median_ms:10.0f} {encoding.output_mib:9.2f}")
    for result in ours:
        ratio = (result.median_ms - decoding.median_ms) / encoding.median_ms
        print(f"{result.tool:24} {result.median_ms:10.0f} {result.output_mib:9.2f} {ratio:34.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="*", type=Path, help="MP4s; by default, a made-up one of 1080p")
    arguments = parse_arguments(parser, runs=3)
    with tempfile.TemporaryDirectory() as name, pixel_worker() as worker:
        folder = Path(name)
        photo, large_reference = make_pair(name, worker)
        reference, made_up = folder / "reference.png", folder / "1080p.mp4"
        subprocess.run([*FFMPEG, "-i", str(large_reference), "-vf", "scale=1500:-1", "-update", "1", str(reference)], check=True)
        if not arguments.clips:
            make_clip(photo, made_up)
        for clip in arguments.clips or [made_up]:
            time_clip(clip, reference, folder, arguments.transfer, arguments.runs)


if __name__ == "__main__":
    main()
