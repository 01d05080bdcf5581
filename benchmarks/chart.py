"""Draws `bromide bench --json` results as an SVG: every case that has a peer, against its fastest peer."""

import argparse
import json
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

ROW = 15
GROUP_GAP = 7
MARGIN = 16
HEADER = 92
NAME_WIDTH = 215
PLOT_WIDTH = 300
FLOOR_WIDTH = 50
PANEL_WIDTH = NAME_WIDTH + PLOT_WIDTH + FLOOR_WIDTH + MARGIN
LABEL_ROOM = 70

STYLE = """
text { font: 11px sans-serif; fill: #1f2328 }
.title { font-size: 13px; font-weight: bold }
.note { fill: #59636e }
.ahead { fill: #2f6fb3 } .level { fill: #8c959f } .behind { fill: #d9660b }
line { stroke: #e1e4e8 } line.even { stroke: #1f2328 }
"""


@dataclass(frozen=True)
class Row:
    case: str
    peer: str
    speedup: float
    times_floor: float

    @property
    def verdict(self) -> str:
        return "ahead" if self.speedup > 1.02 else "behind" if self.speedup < 0.98 else "level"


@dataclass(frozen=True)
class Panel:
    title: str
    rows: list[Row]


@dataclass(frozen=True)
class Scale:
    """Logarithmic, so that twice as fast and half as fast are bars of one length."""

    least_power: int
    most_power: int

    def x(self, speedup: float) -> float:
        share = (math.log2(speedup) - self.least_power) / (self.most_power - self.least_power)
        return NAME_WIDTH + share * (PLOT_WIDTH - LABEL_ROOM)


def read_panel(path: Path) -> Panel:
    report = json.loads(path.read_bytes())
    rows = []
    for result in report["results"]:
        if result["peers"]:
            peer = min(result["peers"], key=lambda each: float(each["seconds"]))
            seconds = result["seconds"]
            rows.append(Row(result["case"], peer["name"], peer["seconds"] / seconds, seconds / result["floor_seconds"]))
    if not rows:
        raise ValueError("no case has a peer")
    backend = report["device"].split(":")[0]
    where = {"cuda": "CUDA", "opencl": "OpenCL"}.get(backend, f"threads: {report['host_threads']}")
    return Panel(f"{report['name']}, {where}", rows)


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{style}" text-anchor="{anchor}">{escape(words)}</text>'


def row_tops(rows: list[Row]) -> list[int]:
    """With a gap wherever the op changes."""
    ops = [row.case.split()[0] for row in rows]
    tops = [HEADER]
    for previous, op in zip(ops, ops[1:]):
        tops.append(tops[-1] + ROW + (GROUP_GAP if op != previous else 0))
    return tops


def draw_row(row: Row, top: int, scale: Scale) -> Iterator[str]:
    left, right = sorted((scale.x(1), scale.x(row.speedup)))
    baseline = top + ROW - 4
    yield text(0, baseline, row.case)
    yield f'<rect class="{row.verdict}" x="{left:.1f}" y="{top + 2}" width="{max(right - left, 1):.1f}" height="{ROW - 4}"/>'
    yield text(right + 4, baseline, f"{row.speedup:.2f} {row.peer}")
    yield text(PANEL_WIDTH - MARGIN, baseline, f"{row.times_floor:.2f}", "note", "end")


def draw_panel(panel: Panel, scale: Scale) -> Iterator[str]:
    tops = row_tops(panel.rows)
    verdicts = [row.verdict for row in panel.rows]
    counts = ", ".join(f"{verdict} in {verdicts.count(verdict)}" for verdict in ("ahead", "level", "behind"))
    yield text(0, 48, panel.title, "title")
    yield text(0, 64, f"Of {len(verdicts)} cases: {counts}", "note")
    yield text(PANEL_WIDTH - MARGIN, HEADER - 8, "× floor", "note", "end")
    for power in range(scale.least_power, scale.most_power + 1):
        x = scale.x(2.0**power)
        style = "even" if power == 0 else ""
        yield f'<line class="{style}" x1="{x:.1f}" x2="{x:.1f}" y1="{HEADER - 4}" y2="{tops[-1] + ROW}"/>'
        yield text(x, HEADER - 8, f"{2**power}×" if power >= 0 else f"1/{2**-power}", "note", "middle")
    for row, top in zip(panel.rows, tops):
        yield from draw_row(row, top, scale)


def draw_chart(panels: list[Panel]) -> Iterator[str]:
    powers = [math.log2(row.speedup) for panel in panels for row in panel.rows]
    scale = Scale(min(-1, math.floor(min(powers))), max(1, math.ceil(max(powers))))
    width = len(panels) * (PANEL_WIDTH + MARGIN) + MARGIN
    height = max(row_tops(panel.rows)[-1] for panel in panels) + ROW + MARGIN
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
    yield f"<style>{STYLE}</style>"
    yield f'<rect width="{width}" height="{height}" fill="#fff"/>'
    yield text(MARGIN, 22, "The fastest peer's time over Bromide's: right of 1× is faster. Level is within 2%.")
    for index, panel in enumerate(panels):
        yield f'<g transform="translate({MARGIN + index * (PANEL_WIDTH + MARGIN)})">'
        yield from draw_panel(panel, scale)
        yield "</g>"
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, metavar="JSON", help="one panel is drawn for each")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="SVG")
    arguments = parser.parse_args()
    panels = []
    for path in arguments.reports:
        try:
            panels.append(read_panel(path))
        except KeyError as error:
            sys.exit(f"{path}: not from `bromide bench --json`: it lacks {error}")
        except (OSError, TypeError, ValueError) as error:
            sys.exit(f"{path}: {error}")
    arguments.output.write_text("\n".join(draw_chart(panels)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
