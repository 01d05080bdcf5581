"""The examples in the docstrings and in the manual work."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest
from pictures import disc, scene, warm_scene

import bromide

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", [name for name in bromide.__all__ if name != "BromideWarning"])
def test_docstrings(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(
        getattr(bromide, name), module=False, globs={"bromide": bromide, "np": np}
    ):
        runner.run(test)
    assert runner.tries > 0 and runner.failures == 0


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_pages(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)
    assert examples
    names = {"photo": scene(), "reference": warm_scene(), "sky": disc(), "frames": np.stack([scene()] * 3)}
    for example in examples:
        exec(example, names)
    assert names["graded"].shape == scene().shape
