import contextlib
import itertools
import warnings

import numpy as np
import pytest
from pictures import disc, scene

import bromide

IMAGE = scene()


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda: bromide.transfer(IMAGE, IMAGE, "best"), ValueError, "method must be one of histogram"),
        (lambda: bromide.transfer(IMAGE, IMAGE, strength=2), ValueError, "strength"),
        (lambda: bromide.transfer(IMAGE, IMAGE, strength="1"), TypeError, "strength must be a number"),
        (lambda: bromide.transfer(IMAGE, IMAGE, strenght=1), TypeError, "unexpected keyword argument 'strenght'"),
        (lambda: bromide.transfer(IMAGE), TypeError, "reference is needed"),
        (lambda: bromide.transfer(IMAGE, []), ValueError, "reference"),
        (lambda: bromide.transfer("photo.jpg", IMAGE), TypeError, "load the file first"),
        (lambda: bromide.transfer(IMAGE.astype(int), IMAGE), TypeError, "int64, and must be one of uint8"),
        (lambda: bromide.transfer(IMAGE.ravel(), IMAGE), ValueError, "not that of a picture"),
        (lambda: bromide.transfer(IMAGE, IMAGE[:0]), ValueError, "reference"),
        (lambda: bromide.transfer(IMAGE, IMAGE, mask=disc()[1:]), ValueError, "its mask is"),
        (lambda: bromide.transfer(IMAGE, IMAGE, confine=True), ValueError, "confine needs a mask"),
        (lambda: bromide.transfer(IMAGE, scene(5), "local"), ValueError, "line up"),
        (lambda: bromide.transfer(IMAGE, IMAGE, out=IMAGE[1:].copy()), ValueError, "out has the shape"),
        (lambda: bromide.transfer(IMAGE, IMAGE, out=IMAGE.astype(float)), TypeError, "out is float64"),
        (lambda: bromide.transfer(IMAGE, IMAGE, out=np.broadcast_to(IMAGE, IMAGE.shape)), TypeError, "writable"),
        (lambda: bromide.fit(IMAGE, IMAGE, dither=True), TypeError, "'dither'"),
        (lambda: bromide.fit(IMAGE, IMAGE)(IMAGE, 1.5), ValueError, "strength"),
        (lambda: bromide.fit(IMAGE, IMAGE).save("look.png"), ValueError, ".cube"),
        (lambda: bromide.fit(IMAGE, IMAGE).save("/no/such/look.cube"), OSError, "look.cube"),
        (lambda: bromide.load_look("/no/such/look.cube"), FileNotFoundError, "look.cube"),
        (lambda: bromide.load_look(__file__), ValueError, "wrong_input_test.py"),
        (lambda: bromide.box_blur(IMAGE, -1), ValueError, "radius"),
        (lambda: bromide.box_blur(IMAGE, 1.5), TypeError, "radius must be an integer"),
        (lambda: bromide.guided_filter(IMAGE, IMAGE[1:], 2, 0.1), ValueError, "guide"),
        (lambda: bromide.scan(IMAGE), TypeError, "uint8"),
        (lambda: bromide.summed_area_table(IMAGE, dtype=float), TypeError, "not as float64"),
        (lambda: bromide.match_histograms(IMAGE * 1j, IMAGE), ValueError, "real numbers"),
        (lambda: bromide.transfer_frames(IMAGE), ValueError, "one picture"),
    ],
)
def test_errors_name_their_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize(
    "image, reference, words",
    [
        (IMAGE, IMAGE.astype(np.float32), "above white"),
        (IMAGE.T, IMAGE.T, "give channel_axis"),
        (np.ma.masked_greater(IMAGE, 200), IMAGE, "masked array"),
    ],
)
def test_likely_mistakes_get_a_warning(image, reference, words):
    with pytest.warns(bromide.BromideWarning, match=words):
        bromide.transfer(image, reference)


def test_odd_arrays_give_a_result_or_an_ordinary_error():
    shapes = [
        (),
        (0,),
        (3,),
        (0, 0),
        (1, 1),
        (5, 0, 3),
        (5, 4, 0),
        (1, 1, 3),
        (5, 4, 2),
        (5, 4, 6),
        (0, 5, 4, 3),
        (2, 1, 1, 4),
    ]
    arrays = [
        np.full(shape, value, dtype) for shape in shapes for value, dtype in ((7, np.uint8), (np.nan, np.float32))
    ]
    arrays += [None, "a", [[1, 2], [3]], np.broadcast_to(np.float32(1), (4, 4, 3))]
    look = bromide.fit(IMAGE, IMAGE // 2, "linear")
    calls = [
        lambda a, b: bromide.match_histograms(a, b, channel_axis=-1),
        lambda a, b: bromide.match_histograms(a, a, mask=b),
        lambda a, b: bromide.transfer(a, b, "auto", keep_detail=True),
        lambda a, b: bromide.transfer(a, b, sequence="smooth"),
        lambda a, b: bromide.fit(a, b, "linear"),
        lambda a, b: look(a, mask=b),
        lambda a, b: bromide.guided_filter(a, b, 2, 0.1),
        lambda a, b: bromide.transpose(a, out=b),
        lambda a, b: bromide.summed_area_table(a),
        lambda a, b: bromide.smooth(a, 2),
        lambda a, b: bromide.integral_image(a),
    ]
    results = 0
    for call, a, b in itertools.product(calls, arrays, arrays):
        with warnings.catch_warnings(), contextlib.suppress(TypeError, ValueError):
            warnings.simplefilter("ignore")
            call(a, b)
            results += 1
    assert results > 100
