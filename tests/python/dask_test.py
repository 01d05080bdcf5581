"""Dask arrays give exactly the result in memory, on a cluster of two worker processes."""

from pathlib import Path

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal
from pictures import disc, numbers, scene, warm_scene

import bromide


@pytest.fixture(scope="module", autouse=True)
def client():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        with Client(cluster) as client:
            yield client


def check(function, image, reference, chunks, **options):
    lazy = function(da.from_array(image, chunks), da.from_array(reference, chunks), **options)
    expected = function(image, reference, **options)
    assert isinstance(lazy, da.Array) and (lazy.dtype, lazy.shape) == (expected.dtype, expected.shape)
    assert_array_equal(lazy.compute(), expected)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
@pytest.mark.parametrize("channel_axis", [None, 0, -1])
def test_a_volume(dtype, channel_axis):
    image, reference = numbers((5, 30, 40, 3), dtype), numbers((5, 20, 20, 3), dtype, 1)
    check(bromide.match_histograms, image, reference, (3, 17, 40, 2), channel_axis=channel_axis)


def test_big_endian_chunks():
    check(bromide.match_histograms, scene().astype(">u2"), warm_scene(), 60, channel_axis=-1)


def test_chunks_that_each_have_fewer_values_than_the_whole():
    check(
        bromide.match_histograms,
        scene(0, 400, 400, "float64"),
        warm_scene(1, 300, 300, "float32"),
        150,
        channel_axis=-1,
    )


def test_masks_in_memory_and_in_chunks():
    check(bromide.match_histograms, scene(), warm_scene(1), 50, channel_axis=-1, mask=disc(), reference_mask=~disc())
    lazy = bromide.match_histograms(
        da.from_array(scene(), 50), warm_scene(), channel_axis=-1, mask=da.from_array(disc(), 30)
    )
    assert_array_equal(lazy, bromide.match_histograms(scene(), warm_scene(), channel_axis=-1, mask=disc()))


@pytest.mark.parametrize("method", ["histogram", "linear", "distribution", "light", "natural", "local", "auto"])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_a_mosaic_by_each_method(method, dtype):
    check(bromide.transfer, scene(dtype=dtype), warm_scene(dtype=dtype), (50, 70, 2), method=method)


@pytest.mark.parametrize(
    "options",
    [
        {"dither": True, "strength": 0.7},
        {"keep_detail": True},
        {"mask": disc(), "confine": True, "feather": 6, "reference_mask": ~disc()},
        {"nodata": 0, "only": "tone"},
        {"before": scene()},
    ],
)
def test_a_mosaic_with_options(options):
    check(bromide.transfer, scene(), warm_scene(), (40, 50, 3), **options)


def test_hdr_planes_grey_and_bands():
    hdr = np.moveaxis(scene(dtype="float32") ** 4 * 100, -1, 0).copy()
    check(bromide.transfer, hdr, hdr[::-1] * 2, (3, 50, 70), channel_axis=0, method="distribution", keep_detail=True)
    check(bromide.transfer, hdr[0].round(), hdr[1], 70)
    check(bromide.transfer, numbers((60, 60, 5), "int16"), numbers((60, 60, 5), "int16", 1), 40)


def test_looks_and_integral_images():
    image = da.from_array(scene(), 60)
    assert_array_equal(
        bromide.fit(image, warm_scene(), "linear")(image), bromide.transfer(scene(), warm_scene(), "linear")
    )
    assert_array_equal(bromide.integral_image(image).compute(), bromide.integral_image(scene()))
    with pytest.raises(TypeError, match="map_overlap"):
        bromide.box_blur(image, 2)


def peak_mib():
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


@pytest.mark.parametrize("function", [bromide.match_histograms, bromide.transfer])
def test_a_workers_memory_does_not_grow_with_the_array(client, function):
    def peak_after(chunks):
        """Each chunk has 12 MiB."""
        image = da.random.default_rng(0).integers(0, 256, (2048 * chunks, 2048, 3), np.uint8, chunks=(2048, 2048, 3))
        assert function(image, warm_scene(), channel_axis=-1).max().compute() == warm_scene().max()
        return max(client.run(peak_mib).values())

    small = peak_after(8)
    assert peak_after(96) < small + 80
