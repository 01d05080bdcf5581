"""Calls the example node as ComfyUI does."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from pictures import disc, scene, warm_scene

import bromide

torch = pytest.importorskip("torch")
NODE = runpy.run_path(str(Path(__file__).parents[2] / "examples/comfyui/__init__.py"))["NODE_CLASS_MAPPINGS"][
    "BromideTransfer"
]
IMAGES = torch.tensor(np.stack([scene(seed, dtype="float32") for seed in range(3)]))
REFERENCES = torch.tensor(np.stack([warm_scene(seed, dtype="float32") for seed in range(3)]))
MASK = torch.tensor(disc()).float()


def call(**inputs):
    declared = NODE.INPUT_TYPES()
    inputs = {
        "image": IMAGES,
        "reference": REFERENCES[:1],
        "method": "histogram",
        "strength": 1.0,
        "sequence": "each",
    } | inputs
    assert declared["required"].keys() <= inputs.keys() <= declared["required"].keys() | declared["optional"].keys()
    before = IMAGES.clone()
    (result,) = getattr(NODE(), NODE.FUNCTION)(**inputs)
    assert torch.equal(IMAGES, before)
    assert (result.shape, result.dtype) == (IMAGES.shape, IMAGES.dtype) and 0 <= result.min() and result.max() <= 1
    return result


@pytest.mark.parametrize("method", NODE.INPUT_TYPES()["required"]["method"][0])
def test_torch_frames_go_with_their_own_references(method):
    error = lambda images: (images - REFERENCES).abs().mean()
    assert error(call(reference=REFERENCES, method=method)) < error(IMAGES) * (0.8 if method == "natural" else 0.2)


@pytest.mark.parametrize("sequence", NODE.INPUT_TYPES()["required"]["sequence"][0])
def test_torch_batches(sequence):
    assert torch.equal(call(sequence=sequence), bromide.transfer(IMAGES, REFERENCES[0], sequence=sequence).clip(0, 1))
    changed = (call(sequence=sequence, mask=MASK) != IMAGES).any(-1)
    assert changed[:, MASK > 0].all() and not changed[:, MASK == 0].any()


def test_torch_masks_for_each_frame():
    masks = torch.stack([MASK, 0 * MASK, 1 - MASK])
    changed = (call(mask=masks, reference_mask=MASK[None]) - IMAGES).abs().amax(-1) > 1e-6
    assert torch.equal(changed, masks > 0)


def test_torch_the_loaders_blank_mask_counts_as_none():
    assert torch.equal(call(mask=torch.zeros(1, 64, 64), reference_mask=torch.zeros(64, 64)), call())
    with pytest.raises(ValueError, match="mask is 64 x 64"):
        call(mask=torch.ones(1, 64, 64))
