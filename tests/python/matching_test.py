"""match_histograms against the installed scikit-image."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from pictures import disc, numbers, scene, warm_scene
from skimage import exposure

import bromide

TYPES = "bool uint8 int8 uint16 int16 uint32 int32 int64 float16 float32 float64 >u2 >f4".split()


def check(image, reference, **options):
    with np.errstate(invalid="ignore"):
        expected = exposure.match_histograms(image, reference, **options)
        actual = bromide.match_histograms(image, reference, **options)
    assert actual.dtype == expected.dtype.newbyteorder("=")
    assert actual.shape == expected.shape
    assert_array_equal(actual, expected)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("channel_axis", [None, 0, 1, -1, (2,)])
def test_each_type_and_axis(dtype, channel_axis):
    check(numbers((9, 70, 3), dtype), numbers((9, 70, 3), dtype, 1), channel_axis=channel_axis)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "int16", "int32", "float32", "float64"])
@pytest.mark.parametrize("channel_axis", [None, -1])
def test_arrays_that_are_large_enough_for_threads_and_tables(dtype, channel_axis):
    check(numbers((700, 500, 2), dtype), numbers((300, 901, 2), dtype, 1), channel_axis=channel_axis)


def test_large_arrays_of_half_floats_and_long_doubles():
    # scikit-image refuses the second, and with AVX-512 NumPy 2.4 sorts large arrays of the first wrongly.
    image, reference = numbers((700, 500), "float32"), numbers((300, 901), "float32", 1)
    for dtype in ("float16", "longdouble"):
        actual = bromide.match_histograms(image.astype(dtype), reference.astype(dtype))
        assert_array_equal(actual.astype("float32"), exposure.match_histograms(image, reference))


@pytest.mark.parametrize("shape", [(), (1,), (50,), (1, 1), (4, 5, 6, 7), (2, 3, 2, 3, 2), (6, 6, 40)])
def test_any_number_of_dimensions(shape):
    for channel_axis in [None, *range(len(shape))]:
        check(np.asarray(numbers(shape, "int16")), np.asarray(numbers(shape, "int16", 1)), channel_axis=channel_axis)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_any_strides(dtype):
    image, reference = numbers((80, 90, 3), dtype), numbers((40, 30, 3), dtype, 1)
    unaligned = np.frombuffer(b"-" + image.tobytes(), dtype, offset=1).reshape(image.shape)
    views = [image[::-1, ::2, ::-1], image[5:-5, 7:-7], np.asfortranarray(image), image.swapaxes(0, 1), unaligned]
    for view in [*views, np.broadcast_to(image[:1], image.shape)]:
        for channel_axis in (None, -1):
            check(view, reference[::-1], channel_axis=channel_axis)


@pytest.mark.parametrize(
    "types", [("uint8", "uint16"), ("uint16", "int64"), ("int16", "float64"), ("float32", "uint8")]
)
def test_the_reference_is_not_rescaled(types):
    reference = (numbers((30, 30, 3), "uint8", 1).astype(float) * (2 if types[1] == "uint8" else 9)).astype(types[1])
    for channel_axis in (None, -1):
        check(numbers((20, 20, 3), types[0]), reference, channel_axis=channel_axis)


def test_uint64_beyond_the_precision_of_doubles():
    image = np.uint64(2**63) + np.array([2, 0, 1], np.uint64)
    assert_array_equal(bromide.match_histograms(image, np.array([10, 20, 30], np.uint64)), [30, 10, 20])


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_nan_infinities_and_both_zeros(dtype):
    plain, odd = numbers(200, dtype), numbers(230, dtype, 1)
    odd[:60] = np.repeat([np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0], 10)
    for image, reference in ((plain, odd), (odd, plain), (odd, odd[::2])):
        check(image, reference)


@pytest.mark.parametrize("dtype", ["float32", "float64", "int32"])
def test_65536_distinct_values_are_exact_however_close(dtype):
    random = np.random.default_rng(0)
    bits = f"u{np.dtype(dtype).itemsize}"
    neighbours = (np.array([1], dtype).view(bits) + np.arange(60000, dtype=bits)).view(dtype)
    values = np.concatenate([neighbours, (random.standard_normal(5536) * 1e6).astype(dtype)])
    check(random.permutation(np.tile(values, 5)), random.choice(values, 100000))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_more_values_lose_only_their_lowest_bits(dtype):
    random = np.random.default_rng(0)
    image, reference = random.random(400000).astype(dtype), random.normal(5, 1, 300000).astype(dtype)

    def shortened(array):
        bits = array.view(f"u{array.itemsize}")
        return next(
            kept for shift in range(64) if np.count_nonzero(np.diff(np.sort(kept := bits >> shift << shift))) < 65600
        ).view(dtype)

    actual = bromide.match_histograms(image, reference)
    assert_array_equal(actual, exposure.match_histograms(shortened(image), shortened(reference)))
    ranks = np.searchsorted(np.sort(reference), [actual, exposure.match_histograms(image, reference)]) / reference.size
    assert np.abs(ranks[0] - ranks[1]).max() < 3e-4


@pytest.mark.parametrize(
    "image, reference, channel_axis",
    [
        (np.ones((4, 4, 3)), np.ones((4, 4)), -1),
        (np.ones((4, 4)), np.ones((4, 4, 3)), None),
        (np.ones((4, 4, 3)), np.ones((4, 4, 4)), -1),
        (np.ones((4, 4)), np.ones((4, 4)), 2),
        (np.ones((4, 4)), np.ones((4, 4)), 0.5),
        (np.ones((4, 4)), np.ones((4, 4)), (0, 1)),
        (np.ones(4), np.ones(0), None),
        (np.ones(4, np.uint8), np.ones(4), None),
        (np.ones(4, np.uint8), -np.ones(4, np.int8), None),
    ],
)
def test_the_same_kinds_of_error(image, reference, channel_axis):
    with pytest.raises(Exception) as expected:
        exposure.match_histograms(image, reference, channel_axis=channel_axis)
    with pytest.raises(expected.type):
        bromide.match_histograms(image, reference, channel_axis=channel_axis)


def test_empty_images():
    check(np.ones((0, 4)), np.ones((2, 2)))
    check(np.ones((0, 3), np.uint8), np.ones((2, 3), np.uint8), channel_axis=-1)
    check(np.ones((4, 0)), np.ones((2, 0)), channel_axis=-1)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float16"])
@pytest.mark.parametrize("planar", [False, True])
def test_masks_choose_what_is_measured(dtype, planar):
    image, reference, mask = scene(0, dtype=dtype), warm_scene(1, dtype=dtype), disc()
    expected = exposure.match_histograms(image[mask], reference[~mask], channel_axis=-1)
    if planar:
        image = np.moveaxis(np.moveaxis(image, -1, 0).copy(), 0, -1)
    actual = bromide.match_histograms(image, reference, channel_axis=-1, mask=mask, reference_mask=255 * ~mask)
    assert_array_equal(actual[mask], expected)
    # Outside the mask the same rising curve applies.
    order = np.argsort(image[..., 0], axis=None)
    assert (np.diff(actual[..., 0].ravel()[order].astype(float)) >= 0).all()


def test_wrong_masks():
    image = scene()
    for name in ("mask", "reference_mask"):
        with pytest.raises(ValueError, match="mask has the shape"):
            bromide.match_histograms(image, image, channel_axis=-1, **{name: disc()[1:]})
        with pytest.raises(ValueError, match="empty"):
            bromide.match_histograms(image, image, channel_axis=-1, **{name: np.zeros_like(disc())})


def test_out_may_be_the_image_or_overlap_it_or_have_gaps():
    reference = warm_scene(1)
    for part in (np.s_[:-1], np.s_[1:], np.s_[:0:-1]):
        whole = scene()
        image, out = whole[:-1], whole[part]
        expected = exposure.match_histograms(image, reference, channel_axis=-1)
        assert bromide.match_histograms(image, reference, channel_axis=-1, out=out) is out
        assert_array_equal(out, expected)
