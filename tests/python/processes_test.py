"""Threads, forks and start-up."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal
from pictures import scene, warm_scene

import bromide


def work(seed, look):
    image = scene(seed, 400, 500)
    return look(image), bromide.match_histograms(image / 255, image / 2), bromide.box_blur(image, 3)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("start", ["threads", "fork", "spawn"])
def test_workers_give_the_same_results(start):
    look = bromide.fit(scene(), warm_scene(), "distribution")
    expected = [work(seed, look) for seed in range(4)]
    with (
        ThreadPoolExecutor(4)
        if start == "threads"
        else ProcessPoolExecutor(2, multiprocessing.get_context(start)) as pool
    ):
        for actual, wanted in zip(pool.map(work, range(4), [look] * 4, timeout=120), expected):
            for pair in zip(actual, wanted):
                assert_array_equal(*pair)


def test_other_threads_run_during_a_call():
    # set_threads runs with the GIL, and refuses only while another thread is inside the library.
    image, done = scene(0, 300, 300), threading.Event()

    def keep_busy():
        while not done.is_set():
            bromide.smooth(image, 8)

    worker = threading.Thread(target=keep_busy)
    worker.start()
    try:
        with pytest.raises(RuntimeError, match="another thread is inside"):
            for _ in range(10000):
                bromide.set_threads(0)
                done.wait(0.001)
    finally:
        done.set()
        worker.join()


def test_the_host_needs_no_gpu_driver_and_no_other_library():
    program = """
import os, sys, bromide, numpy
bromide.transfer(numpy.eye(9), numpy.eye(9))
assert not {"dask", "torch", "jax", "cupy"} & sys.modules.keys()
maps = open("/proc/self/maps").read()
assert "libcuda" not in maps and "libOpenCL" not in maps
"""
    subprocess.run([sys.executable, "-c", program], check=True)
