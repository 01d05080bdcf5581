"""Makes 24-megapixel JPEGs to time."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

WIDTH, HEIGHT = 6000, 4000
INPUT_QUALITY = 92


def fractal_noise(random: np.random.Generator, finest_cell: int) -> NDArray[np.float32]:
    """Detail at every scale, weaker as it gets finer, as in a photo. The deviation is 1."""
    field = np.zeros((1, 1), np.float32)
    cell = 1024
    while cell >= finest_cell:
        size = (WIDTH // cell, HEIGHT // cell)
        field = np.asarray(Image.fromarray(field).resize(size, Image.Resampling.BICUBIC))
        field = field + random.standard_normal(field.shape, dtype=np.float32) * np.float32(cell**0.3)
        cell //= 2
    field = np.asarray(Image.fromarray(field).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))
    return np.asarray((field - field.mean()) / field.std(), np.float32)


def make_photo(path: Path, seed: int, mean_colour: tuple[int, int, int], contrast: int) -> None:
    """A baseline 4:2:0 file without restart markers, about as large as a camera's."""
    random = np.random.default_rng(seed)
    light = fractal_noise(random, 1) * contrast
    channels = [np.clip(mean + light + fractal_noise(random, 8) * 14, 0, 255) for mean in mean_colour]
    pixels = np.dstack([channel.astype(np.uint8) for channel in channels])
    Image.fromarray(pixels).save(path, quality=INPUT_QUALITY, subsampling="4:2:0")


def pixel_worker() -> ProcessPoolExecutor:
    """A child's peak memory starts from its parent's, so pixels are handled in another process."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def make_pair(folder: str, worker: ProcessPoolExecutor) -> tuple[Path, Path]:
    """A source and a reference."""
    source, reference = Path(folder, "source.jpg"), Path(folder, "reference.jpg")
    worker.submit(make_photo, source, 1, (110, 130, 145), 40).result()
    worker.submit(make_photo, reference, 2, (160, 110, 85), 48).result()
    return source, reference
