"""PyTorch, CuPy and JAX give NumPy's results, as their own kind of array on their own device."""

import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pictures import disc, numbers, scene, warm_scene

import bromide


def torch_on(device):
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    return SimpleNamespace(
        make=lambda array: torch.tensor(array, device=device), read=lambda tensor: tensor.cpu().numpy()
    )


def jax_on(device):
    jax = pytest.importorskip("jax")
    try:
        chosen = jax.devices(device)[0]
    except RuntimeError:
        pytest.skip("JAX has no GPU")
    return SimpleNamespace(make=lambda array: jax.device_put(array, chosen), read=np.asarray)


def cupy_on(_):
    cupy = pytest.importorskip("cupy")
    return SimpleNamespace(make=cupy.asarray, read=cupy.asnumpy)


@pytest.fixture(params=["torch-cpu", "jax-cpu", "torch-cuda", "jax-cuda", "cupy-cuda"])
def library(request):
    name, device = request.param.split("-")
    return {"torch": torch_on, "jax": jax_on, "cupy": cupy_on}[name](device)


def check(library, function, *arrays, tolerance=0, **options):
    tensors = [library.make(array) for array in arrays]
    result = function(*tensors, **options)
    assert type(result) is type(tensors[0]) and result.device == tensors[0].device
    assert_allclose(library.read(result).astype(float), function(*arrays, **options), rtol=0, atol=tolerance)
    for tensor, array in zip(tensors, arrays):
        assert_array_equal(library.read(tensor), array)
    return library.read(result)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "float16", "float32"])
@pytest.mark.parametrize("channel_axis", [0, -1])
def test_match_histograms(library, dtype, channel_axis):
    image, reference, mask = (
        numbers((3, 91, 77, 3), dtype),
        numbers((3, 40, 50, 3), dtype, 1),
        numbers((3, 91, 77, 3), bool),
    )
    check(library, bromide.match_histograms, image, reference, channel_axis=channel_axis)
    check(
        library, bromide.match_histograms, image, reference, channel_axis=channel_axis, mask=mask.take(0, channel_axis)
    )
    check(library, bromide.match_histograms, image, reference, tolerance=1e-5)


def test_match_histograms_of_very_many_values(library):
    check(
        library,
        bromide.match_histograms,
        scene(0, 300, 400, "float32"),
        warm_scene(1, 300, 400, "float32"),
        channel_axis=-1,
    )


@pytest.mark.parametrize("dtype, tolerance", [("uint8", 1), ("float16", 0.003), ("float32", 0.003)])
@pytest.mark.parametrize("channel_axis", [-1, 1])
@pytest.mark.parametrize("method", ["histogram", "natural"])
def test_batches(library, dtype, tolerance, channel_axis, method):
    # Levels of 8 bits leave no gaps in the tails of a distribution, where the least shift of rank would show.
    levels = np.stack([scene(seed, 90, 121) for seed in range(3)]), warm_scene(5)[None]
    batch, reference = (
        np.moveaxis(each if dtype == "uint8" else each / 255, -1, channel_axis).astype(dtype, order="C")
        for each in levels
    )
    result = check(
        library, bromide.transfer, batch, reference, method=method, channel_axis=channel_axis, tolerance=tolerance
    )
    assert result.dtype == dtype


def test_a_batch_of_hdr_floats_is_matched_by_rank(library):
    batch = np.stack([scene(seed, dtype="float32") for seed in range(2)])
    batch[:, 0, 0] = 5000
    check(library, bromide.transfer, batch, warm_scene(dtype="float32"), tolerance=1e-4)


def test_references_and_masks_may_be_numpy_arrays(library):
    batch = np.stack([scene(0), scene(1)])
    check(library, lambda image: bromide.transfer(image, warm_scene()), batch)
    check(library, lambda image: bromide.transfer(image, warm_scene(), mask=disc(), confine=True), batch, tolerance=1)
    check(library, bromide.fit(scene(), warm_scene(), "distribution"), batch, tolerance=1)


def test_primitives(library):
    image = scene(0, 61, 77)
    check(library, bromide.integral_image, image[..., 0])
    check(library, bromide.integral_image, image)
    check(library, bromide.scan, image.astype(np.int32), axis=0)
    check(library, bromide.summed_area_table, image)
    check(library, bromide.transpose, image)
    check(library, lambda image: bromide.box_blur(image[3:, 5:], 4), image)
    check(library, lambda image: bromide.guided_filter(image, image[..., 0], 4, 0.01), image, tolerance=1)
    check(library, bromide.smooth, image, sigma=3, tolerance=1)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_torch_out_and_gradients(device):
    library, torch = torch_on(device), pytest.importorskip("torch")
    image, expected = library.make(scene()), bromide.transfer(scene(), warm_scene())
    assert bromide.transfer(image, warm_scene(), out=image) is image
    assert_array_equal(library.read(image), expected)
    assert not bromide.box_blur(image.float().requires_grad_(), 1).requires_grad
    with pytest.raises(TypeError, match="float16, float32"):
        bromide.box_blur(image.to(torch.bfloat16), 1)


def test_numpy_arrays_are_not_copied():
    image = scene(0, 500, 600)
    tracemalloc.start()
    bromide.transfer(image, image[::2], out=image)
    bromide.match_histograms(image, image, channel_axis=-1, out=image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < image.nbytes / 10


def test_torch_cuda_tensors_are_not_copied_and_wait_for_their_stream():
    library, torch = torch_on("cuda"), pytest.importorskip("torch")
    source, image = library.make(scene(0, 512, 512)), library.make(np.zeros((512, 512, 3), np.uint8))
    out = torch.empty_like(image)
    with torch.cuda.stream(torch.cuda.Stream()) as _:
        bromide.box_blur(image, 2, out=out)
        torch.cuda.synchronize()
        torch.cuda.reset_peak_memory_stats()
        torch.cuda._sleep(500_000_000)
        image.copy_(source)
        bromide.box_blur(image, 2, out=out)
        assert not torch.cuda.current_stream().query()
        assert torch.cuda.max_memory_allocated() == torch.cuda.memory_allocated()
        assert_array_equal(library.read(out), bromide.box_blur(scene(0, 512, 512), 2))


def test_cupy_cuda_work_waits_for_its_stream():
    cupy = pytest.importorskip("cupy")
    wait = cupy.RawKernel(
        'extern "C" __global__ void wait() { for (long t = clock64(); clock64() - t < 500000000;) {} }', "wait"
    )
    with cupy.cuda.Stream(non_blocking=True) as stream:
        image = cupy.zeros(1000, np.int32)
        bromide.scan(image + 1)
        wait((1,), (1,), ())
        sums = bromide.scan(image + 2)
        assert not stream.done
        assert_array_equal(sums.get(), np.arange(1, 1001) * 2)
