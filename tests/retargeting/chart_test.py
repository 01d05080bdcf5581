"""Runs benchmarks/chart.py, whose path is the first argument."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

CHART = sys.argv.pop(1)


def result(case, seconds, **peers):
    peers = [{"name": name, "seconds": time, "error": 0} for name, time in peers.items()]
    return {"case": case, "seconds": seconds, "floor_seconds": 0.5, "peers": peers}


class Chart(unittest.TestCase):
    def draw(self, *results):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        report = {"device": "cuda:0", "name": "A & B", "host_threads": 2, "results": results}
        (folder / "bench.json").write_text(json.dumps(report))
        self.svg = folder / "chart.svg"
        return subprocess.run([sys.executable, CHART, folder / "bench.json", "-o", self.svg], capture_output=True, text=True)

    def test_a_loss_is_as_long_as_a_win_and_points_the_other_way(self):
        self.draw(result("table u8>u32", 1, Slow=9, Fast=2), result("scan u32", 2, Fast=1), result("alone", 1))
        svg = ElementTree.parse(self.svg)
        win, loss = (svg.find(f".//{{*}}rect[@class='{verdict}']").attrib for verdict in ("ahead", "behind"))
        self.assertEqual(win["width"], loss["width"])
        self.assertAlmostEqual(float(loss["x"]) + float(loss["width"]), float(win["x"]))
        words = {text.text for text in svg.iterfind(".//{*}text")}
        self.assertLessEqual({"A & B, CUDA", "table u8>u32", "2.00 Fast", "0.50 Fast", "4.00"}, words)
        self.assertIn("Of 2 cases: ahead in 1, level in 0, behind in 1", words)

    def test_a_report_without_peers_is_refused(self):
        self.assertIn("bench.json: no case has a peer", self.draw(result("alone", 1)).stderr)
        self.assertFalse(self.svg.exists())


unittest.main()
