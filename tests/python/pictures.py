"""Made-up pictures for the tests."""

import numpy as np


def scene(seed=0, height=96, width=128, dtype=np.uint8):
    """Smooth colours with some grain. The seed changes the content."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width] / max(height, width)
    waves = [
        sum(np.sin(random.uniform(2, 25) * x + random.uniform(2, 25) * y + random.uniform(0, 6)) for _ in range(5))
        for _ in range(4)
    ]
    colours = (
        0.5 + 0.07 * waves[3][..., None] + 0.04 * np.dstack(waves[:3]) + random.normal(0, 0.01, (height, width, 3))
    )
    return in_type(colours.clip(0, 1), dtype)


def in_type(colours, dtype):
    return (
        colours.astype(dtype) if np.dtype(dtype).kind == "f" else np.round(colours * np.iinfo(dtype).max).astype(dtype)
    )


def warm_scene(seed=0, height=96, width=128, dtype=np.uint8):
    return in_type(scene(seed, height, width, np.float64) ** [0.7, 1.0, 1.5], dtype)


def disc(height=96, width=128):
    y, x = np.mgrid[:height, :width]
    return np.hypot(y - height / 2, x - width / 3) < height / 3


def numbers(shape, dtype, seed=0):
    """Skewed values with many ties, of both signs where the type has them."""
    values = np.random.default_rng(seed).gamma(2, 12, shape).clip(0, 120)
    kind = np.dtype(dtype).kind
    return values > 20 if kind == "b" else (np.round(values * 8) / 8 - (0 if kind == "u" else 30)).astype(dtype)
