#!/usr/bin/env python3
"""Times `import bromide` against scikit-image on the host, or with --gpu against a plain PyTorch loop."""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from photos import fractal_noise
from skimage import exposure, transform

import bromide

Call = Callable[[], Any]


def race(name: str, ours: Call, theirs: Call, tolerance: float, *, calls: int = 1, wait: Call = lambda: None) -> None:
    """Checks the mean difference of the results, and then times both in turns."""
    error = float(abs(1.0 * ours() - 1.0 * theirs()).mean())
    if not error <= tolerance:
        raise SystemExit(f"{name} is off by {error}, so it was not timed")
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(3):
        for call, own in zip((ours, theirs), times):
            wait()
            start = time.perf_counter()
            for _ in range(calls):
                call()
            wait()
            own.append((time.perf_counter() - start) / calls)
    own_time, peer_time = map(statistics.median, times)
    print(
        f"{name:52} {1e3 * own_time:11.3f} {1e3 * peer_time:10.3f} {peer_time / own_time:7.1f} {error:9.1e}", flush=True
    )


def photo(seed: int, mean_colour: tuple[float, float, float]) -> Any:
    """24 megapixels of floats from 0 to 1, nearly all of them distinct."""
    random = np.random.default_rng(seed)
    light = fractal_noise(random, 1) * 0.16
    return np.dstack([(mean + light + fractal_noise(random, 8) * 0.05).clip(0, 1) for mean in mean_colour])


def in_levels(floats: Any, white: int) -> Any:
    return (floats * white).round().astype(np.min_scalar_type(white))


def race_match(name: str, image: Any, reference: Any, tolerance: float = 0, calls: int = 1) -> None:
    ours, theirs = (
        partial(match, image, reference, channel_axis=-1)
        for match in (bromide.match_histograms, exposure.match_histograms)
    )
    race(f"match_histograms, {name}", ours, theirs, tolerance, calls=calls)


def race_on_host(image: Any, reference: Any) -> None:
    print(f"The peer is scikit-image. Bromide has {bromide.threads()} threads.")
    levels = in_levels(image, 255), in_levels(reference, 255)
    race_match("24 MP uint8", *levels)
    race_match("24 MP uint16", in_levels(image, 65535), in_levels(reference, 65535))
    race_match("24 MP float32", image, reference, 1e-4)
    race_match("24 MP float32 of 256 values", levels[0] / np.float32(255), levels[1] / np.float32(255))
    race_match("8 x 8 x 3 uint8", levels[0][:8, :8].copy(), levels[1][:8, :8].copy(), calls=1000)
    race_match("8 x 8 x 3 float32", image[:8, :8].copy(), reference[:8, :8].copy(), calls=1000)
    grey = levels[0][..., 0].copy()
    race(
        "integral_image, 24 MP uint8 grey",
        partial(bromide.integral_image, grey),
        partial(transform.integral_image, grey),
        0,
    )


def match_by_sorting(frames: Any, reference: Any) -> Any:
    """Each channel of each frame takes the reference's value at its own rank. The reference is sorted only once."""
    import torch

    out = torch.empty_like(frames)
    for c in range(frames.shape[-1]):
        wanted = reference[..., c].flatten().sort().values
        for frame, result in zip(frames[..., c], out[..., c]):
            values = frame.contiguous().flatten()
            ranks = torch.searchsorted(values.sort().values, values, right=True)
            result.copy_(wanted[ranks * len(wanted) // len(values) - 1].view_as(frame))
    return out


def race_on_gpu(image: Any, reference: Any) -> None:
    import torch

    print(f"The peer is a loop in PyTorch {torch.__version__}, on an {torch.cuda.get_device_name()}.")
    # A camera that pans over the photo.
    frames = torch.tensor(
        np.stack([image[9 * i : 9 * i + 2160 : 3, 20 * i : 20 * i + 3840 : 3] for i in range(81)])
    ).cuda()
    wanted = torch.tensor(reference[:2160:3, :3840:3].copy()).cuda()
    planes = frames.permute(0, 3, 1, 2).contiguous().permute(0, 2, 3, 1)
    for name, batch in (("float32", frames), ("float32 planes", planes), ("float16", frames.half())):
        ours, theirs = (partial(match, batch, wanted) for match in (bromide.transfer, match_by_sorting))
        race(f"transfer, 81 frames of 720p, {name}", ours, theirs, 2e-3, calls=3, wait=torch.cuda.synchronize)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="needs PyTorch with CUDA")
    run = race_on_gpu if parser.parse_args().gpu else race_on_host
    print(f"{'':52} {'Bromide, ms':>11} {'peer, ms':>10} {'ratio':>7} {'off by':>9}")
    run(photo(1, (0.43, 0.51, 0.57)), photo(2, (0.63, 0.43, 0.33)))


if __name__ == "__main__":
    main()
