import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pictures import numbers, scene
from skimage import transform

import bromide


def check_integral(image, **options):
    expected, actual = transform.integral_image(image, **options), bromide.integral_image(image, **options)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if expected.dtype.kind in "fc":
        assert_allclose(actual, expected, rtol=100 * np.finfo(expected.dtype).eps)
    else:
        assert_array_equal(actual, expected)


@pytest.mark.parametrize(
    "dtype",
    "bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64 longdouble complex64".split(),
)
@pytest.mark.parametrize("shape", [(), (0,), (300,), (0, 5), (37, 41), (20, 30, 3), (3, 4, 5, 6)])
def test_integral_image(dtype, shape):
    check_integral(np.asarray(numbers(shape, dtype)))


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int16", "int32", "uint32", "int64", "float16", "float32", float])
@pytest.mark.parametrize("image_type", ["uint8", "int32", "float32"])
def test_integral_image_in_a_given_type(image_type, dtype):
    check_integral(np.abs(numbers((21, 30), image_type))[::-1, ::2], dtype=dtype)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_integral_image_passes_on_nan_and_infinity_only_forwards(dtype):
    image = np.ones((150, 200), dtype)
    image[20, 70], image[90, 30] = np.inf, np.nan
    check_integral(image)


@pytest.mark.parametrize("axis", range(-1, 3))
def test_scan(axis):
    array = numbers((7, 50, 3), "int32")
    assert_array_equal(bromide.scan(array, axis), array.cumsum(axis))
    assert_array_equal(bromide.scan(array.T, axis, exclusive=True), array.T.cumsum(axis) - array.T)
    expected = array.cumsum(axis)
    assert_array_equal(bromide.scan(array, axis, out=array), expected)


def test_tables():
    image = scene()
    padded = np.pad(image, [(1, 0), (1, 0), (0, 0)]).astype(np.uint64)
    assert_array_equal(bromide.summed_area_table(image), padded.cumsum(0).cumsum(1))
    assert_array_equal(bromide.summed_area_table(image, squares=True, dtype=np.uint32), (padded**2).cumsum(0).cumsum(1))


@pytest.mark.parametrize("dtype", ["bool", "uint8", "float16", "float64"])
def test_transpose(dtype):
    for image in (numbers((40, 50), dtype), numbers((40, 50, 7), dtype)[3:, ::-1]):
        actual = bromide.transpose(image)
        assert actual.flags.c_contiguous
        assert_array_equal(actual, image.swapaxes(0, 1))


def window_means(image, radius):
    rows, columns = image.shape[:2]
    window = lambda y, x: image[max(y - radius, 0) : y + radius + 1, max(x - radius, 0) : x + radius + 1]
    return np.array([[window(y, x).mean((0, 1), float) for x in range(columns)] for y in range(rows)])


@pytest.mark.parametrize("dtype, tolerance", [("uint8", 0.5), ("uint16", 0.5), ("float16", 1e-3), ("float64", 1e-6)])
def test_box_blur(dtype, tolerance):
    image = scene(0, 20, 30, dtype)
    actual = bromide.box_blur(image, 3)
    assert actual.dtype == dtype
    assert_allclose(actual, window_means(image, 3), atol=tolerance)


def test_transparent_pixels_lend_no_colour():
    image = np.array([[[200, 255], [9, 0]]], np.uint8)
    assert_array_equal(bromide.box_blur(image, 1, alpha=True), [[[200, 128]] * 2])


def test_guided_filter():
    image, guide = scene(0, 20, 30, "float32"), scene(1, 20, 30, "float32")[..., :1]
    mean = lambda array: window_means(array, 2)
    slope = (mean(image * guide) - mean(image) * mean(guide)) / (mean(guide**2) - mean(guide) ** 2 + 0.01)
    expected = mean(slope) * guide + mean(mean(image) - slope * mean(guide))
    assert_allclose(bromide.guided_filter(image, guide[..., 0], 2, 0.01), expected, atol=1e-4)


def test_smoothing_removes_noise_and_keeps_an_edge():
    clean = np.repeat([[0.2] * 32 + [0.8] * 32], 64, axis=0)
    noisy = clean + np.random.default_rng(0).normal(0, 0.05, clean.shape)
    assert np.abs(bromide.smooth(noisy, 6) - clean).mean() < np.abs(noisy - clean).mean() / 2
    with pytest.warns(bromide.BromideWarning, match="stopped at 1 iterations"):
        bromide.smooth(noisy, 6, max_iterations=1)


@pytest.mark.parametrize(
    "apply",
    [
        bromide.transpose,
        bromide.summed_area_table,
        lambda image, **options: bromide.box_blur(image, 4, **options),
        lambda image, **options: bromide.smooth(image, 2, **options),
        lambda image, **options: bromide.guided_filter(image, image, 4, 0.01, **options),
        lambda image, **options: bromide.guided_filter(
            image, image.take(0, options["channel_axis"]), 4, 0.01, **options
        ),
    ],
)
def test_batches_and_planes_give_what_single_pictures_do(apply):
    batch = np.stack([scene(seed, 30, 40) for seed in range(2)])
    expected = np.stack([apply(frame, channel_axis=-1) for frame in batch])
    assert_array_equal(apply(batch, channel_axis=-1), expected)
    planes = batch.transpose(0, 3, 1, 2)
    for image in (planes, planes.copy()):
        assert_array_equal(apply(image, channel_axis=1).transpose(0, 2, 3, 1), expected)
    out = np.zeros_like(expected)
    assert apply(batch, channel_axis=-1, out=out) is out
    assert_array_equal(out, expected)
