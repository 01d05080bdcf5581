"""Other programs, and what the tests of file formats share."""

import json
import os
import subprocess

import numpy as np
from command_case import TRANSFER
from skimage.exposure import match_histograms


def run(line):
    return subprocess.run(line, shell=True, check=True, stdout=subprocess.PIPE).stdout


def gdal_info(name, options=""):
    return json.loads(run(f"gdalinfo -json {options} {name}"))


def matched(source, reference):
    """What `histogram` must give for the last axis's channels, as floats."""
    return match_histograms(source.astype(float), reference.astype(float), channel_axis=-1)


def difference(a, b):
    assert a.shape == b.shape, (a.shape, b.shape)
    return np.abs(a.astype(float) - b.astype(float)).max()


def peak_mib(line):
    """Of `transfer` alone. A child's own count would start at this process's size, so /proc is watched."""
    process = subprocess.Popen([TRANSFER, *line.split()])
    peak = 0
    while True:
        try:
            assert process.wait(0.005) == 0
            return peak / 1024
        except subprocess.TimeoutExpired:
            with open(f"/proc/{process.pid}/status") as status:
                peak = max([peak] + [int(row.split()[1]) for row in status if row.startswith("VmHWM")])


def probe(name):
    """The streams, and the time of each frame of the video."""
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_entries", "frame=pts_time,media_type"]
    found = json.loads(subprocess.run([*command, "file:" + os.fspath(name)], check=True, stdout=subprocess.PIPE).stdout)
    return found["streams"], [float(frame["pts_time"]) for frame in found["frames"] if frame["media_type"] == "video"]


def frames_of(name, width=160, height=90):
    """Upright RGB from 0 to 255, by FFmpeg's most exact conversion."""
    flags = "-sws_flags neighbor+accurate_rnd+full_chroma_int -vsync passthrough"
    raw = run(f"ffmpeg -v error -i {name} -an {flags} -f rawvideo -pix_fmt gbrp16le -")
    planes = np.frombuffer(raw, "<u2").reshape(-1, 3, height, width)
    return planes.transpose(0, 2, 3, 1)[..., [2, 0, 1]] / 256
