"""transfer, fit and looks, against the `transfer` command."""

import base64
import os
import pickle
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pictures import disc, scene, warm_scene
from PIL import Image

import bromide

METHODS = ["histogram", "linear", "distribution", "light", "natural", "local", "auto"]
IMAGE, REFERENCE = scene(), warm_scene()


@pytest.fixture
def command(tmp_path):
    """Runs the command on IMAGE. An array among the arguments is saved, and its name is passed."""

    def run(*arguments):
        names = []
        for index, argument in enumerate([IMAGE, *arguments]):
            if isinstance(argument, np.ndarray):
                Image.fromarray(argument).save(tmp_path / f"{index}.png")
            names.append(f"{index}.png" if isinstance(argument, np.ndarray) else str(argument))
        subprocess.run([os.environ["BROMIDE_TRANSFER"], *names, "-o", "out.png"], check=True, cwd=tmp_path)
        return np.asarray(Image.open(tmp_path / "out.png"))

    return run


@pytest.mark.parametrize("method", METHODS)
def test_each_method_gives_the_commands_pixels(command, method):
    assert_array_equal(bromide.transfer(IMAGE, REFERENCE, method), command("-r", REFERENCE, "--method", method))


@pytest.mark.parametrize(
    "options, flags",
    [
        ({}, []),
        ({"strength": 0.4, "only": "tone"}, ["--strength", 0.4, "--only", "tone"]),
        ({"max_slope": 1.1, "keep_detail": True}, ["--max-slope", 1.1, "--keep-detail"]),
        ({"dither": True}, ["--dither"]),
        ({"nodata": 0, "reference_mask": disc()}, ["--nodata", 0, "--reference-mask", disc()]),
        ({"mask": disc().astype(int), "confine": True, "feather": 8}, ["--mask", disc(), "--confine", "--feather", 8]),
        ({"before": IMAGE}, ["--before", IMAGE]),
    ],
)
def test_each_option_gives_the_commands_pixels(command, options, flags):
    assert_array_equal(bromide.transfer(IMAGE, REFERENCE, **options), command("-r", REFERENCE, *flags))


def test_references_are_pooled(command):
    expected = command("-r", REFERENCE, "-r", warm_scene(2))
    assert_array_equal(bromide.transfer(IMAGE, [REFERENCE, warm_scene(2)]), expected)
    assert_array_equal(bromide.transfer(IMAGE, np.stack([REFERENCE, warm_scene(2)])), expected)


@pytest.mark.parametrize("dtype", ["uint16", "int16", "float16", "float32", "float64"])
def test_each_type_keeps_its_own_white(dtype):
    actual = bromide.transfer(scene(dtype=dtype), REFERENCE, "linear")
    assert actual.dtype == dtype
    white = 1 if actual.dtype.kind == "f" else np.iinfo(dtype).max
    assert_allclose(actual.clip(0, white) / white, bromide.transfer(IMAGE, REFERENCE, "linear") / 255, atol=0.008)


def test_layouts():
    expected = bromide.transfer(IMAGE, REFERENCE, "natural")
    assert_array_equal(
        bromide.transfer(IMAGE[..., ::-1], REFERENCE[..., ::-1], "natural", channels="bgr")[..., ::-1], expected
    )
    planes = [np.moveaxis(each, -1, 0).copy() for each in (IMAGE, REFERENCE)]
    assert_array_equal(np.moveaxis(bromide.transfer(*planes, "natural", channel_axis=0), 0, -1), expected)
    assert_array_equal(
        np.moveaxis(bromide.transfer(planes[0][None], planes[1], "natural", channel_axis=1)[0], 0, -1), expected
    )
    opaque = np.full(IMAGE.shape[:2], 255, np.uint8)
    assert_array_equal(
        bromide.transfer(np.dstack([IMAGE, opaque]), REFERENCE, "natural", alpha="straight"),
        np.dstack([expected, opaque]),
    )


def test_grey_takes_the_references_luma_and_bands_are_matched_alone():
    grey = bromide.transfer(IMAGE[..., 0], REFERENCE)
    assert abs(grey.mean() - (REFERENCE @ [0.299, 0.587, 0.114]).mean()) < 1
    bands = bromide.transfer(IMAGE[..., [0, 1, 2, 0]], REFERENCE[..., [0, 1, 2, 0]], channels="bands")
    assert_array_equal(bands, bromide.transfer(IMAGE, REFERENCE)[..., [0, 1, 2, 0]])


def test_a_batch_may_have_a_mask_for_each_frame_and_be_changed_in_place():
    batch, masks = np.stack([scene(1), scene(2)]), np.stack([disc(), ~disc()])
    expected = [bromide.transfer(frame, REFERENCE, mask=mask, confine=True) for frame, mask in zip(batch, masks)]
    assert bromide.transfer(batch, REFERENCE, mask=masks, confine=True, out=batch) is batch
    assert_array_equal(batch, expected)


@pytest.mark.parametrize(
    "sequence, reference", [("each", REFERENCE), ("pooled", REFERENCE), ("smooth", REFERENCE), ("smooth", None)]
)
def test_sequences(sequence, reference):
    frames = np.stack([(IMAGE * (0.8 + 0.1 * (index % 2))).astype(np.uint8) for index in range(10)])
    graded = bromide.transfer(frames, reference, sequence=sequence, neighbours=3)
    assert_array_equal(list(bromide.transfer_frames(iter(frames), reference, sequence=sequence, neighbours=3)), graded)
    if sequence == "pooled":
        assert_array_equal(graded, bromide.fit(frames, reference)(frames))
    elif sequence == "each" or reference is None:
        flicker = lambda batch: np.abs(np.diff(batch.mean((1, 2, 3)))).mean()
        assert flicker(graded) < flicker(frames) / 3


def test_frames_are_yielded_as_soon_as_their_neighbours_have_come():
    taken = []
    next(bromide.transfer_frames((taken.append(index) or IMAGE for index in range(100)), neighbours=3))
    assert len(taken) == 4


@pytest.mark.parametrize("method", [*METHODS[:-1], "pair"])
def test_a_look_is_called_and_pickled(method):
    look = bromide.fit(IMAGE, REFERENCE, method, 0.8)
    copy = pickle.loads(pickle.dumps(look))
    assert copy.method == method
    assert_array_equal(look(IMAGE), bromide.transfer(IMAGE, REFERENCE, method, 0.8))
    assert_array_equal(copy(scene(3)), look(scene(3)))
    assert_array_equal(look(IMAGE, 0), IMAGE)
    assert_array_equal(look(IMAGE, mask=disc()), np.where(disc()[..., None], look(IMAGE), IMAGE))


def test_a_look_that_was_pickled_in_version_1_still_opens():
    # Curves that make a negative.
    pickled = (
        "fCQBt0RR910001t2V!z>ZE0j>l#B#SZ*Oaqlawielzo&aj0bjQa&u{KZj?&_j09|NZ)=o8%m4rY0000000RI30000000IC2000000001hKL7v#"
        "000000001hKL7v#0001hKLP*%000000001hKL7v#000000001hKL7v#0001hKLP*%000000001hKL7v#000000001hKL7v#0001hKL7v#00000"
        "0000000000000000000000000000000001hKL7xLKL7xLKL7v#0000000000000000000000000000000001hKL7v#0001hKL7v#000000F;ad"
        "ZDn+5Z)B8Cj0SRLVRLV8lunEWY+-qCb##<{lyzb*"
    )
    look = pickle.loads(base64.b85decode(pickled))
    assert_array_equal(look(np.array([[[0, 100, 200]]], np.uint8)), [[[255, 155, 55]]])


def test_a_look_remembers_the_layout_that_it_was_fitted_to():
    image, reference = (np.moveaxis(each / 255, -1, 0) for each in (IMAGE, REFERENCE))
    layout = {"channel_axis": 0, "channels": "bgr", "encoding": "linear"}
    look = pickle.loads(pickle.dumps(bromide.fit(image, reference, "linear", **layout)))
    assert_array_equal(look(image[None])[0], bromide.transfer(image, reference, "linear", **layout))


def test_an_edit_of_one_frame_serves_a_batch_of_planes():
    batch = bromide.transfer(IMAGE.T[None], REFERENCE.T, before=IMAGE.T, channel_axis=1)
    assert_allclose(batch[0].T.astype(int), REFERENCE, atol=3)


def test_masks_of_wide_integers_count_as_bytes():
    look, ramp = bromide.fit(IMAGE, REFERENCE), disc() * np.arange(128) * 2
    assert_array_equal(look(IMAGE, mask=ramp), look(IMAGE, mask=ramp.astype(np.uint8)))


def test_auto_says_what_it_chose():
    look = bromide.fit(IMAGE, REFERENCE, "auto")
    assert look.method == "light" and look.reason


def test_a_saved_look_serves_python_and_the_command(command, tmp_path):
    look = bromide.fit(IMAGE, REFERENCE, "linear")
    look.save(tmp_path / "lök.cube")
    loaded = bromide.load_look(str(tmp_path / "lök.cube"))
    assert_allclose(loaded(IMAGE).astype(int), look(IMAGE), atol=2)
    assert_array_equal(loaded(IMAGE), command("--lut", "lök.cube"))


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(bromide.BromideWarning, match="one flat colour") as caught:
        bromide.transfer(IMAGE, np.zeros_like(IMAGE))
    assert caught[0].filename == __file__
