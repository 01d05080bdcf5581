"""Times whole processes."""

import argparse
import os
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20


@dataclass(frozen=True)
class Tool:
    name: str
    command: list[str]
    output: Path


def tool_of(name: str, output: Path, *words: object) -> Tool:
    return Tool(name, [str(word) for word in words], output)


@dataclass(frozen=True)
class Run:
    milliseconds: float
    peak_mib: float
    cpu_milliseconds: float
    output_mib: float


@dataclass(frozen=True)
class Result:
    tool: str
    median_ms: float
    fastest_ms: float
    slowest_ms: float
    peak_mib: float
    output_mib: float


def run_once(tool: Tool) -> Run:
    tool.output.unlink(missing_ok=True)
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    _, status, usage = os.wait4(
        os.posix_spawnp(tool.command[0], tool.command, os.environ, file_actions=quiet), 0
    )
    elapsed = time.perf_counter() - start
    if status != 0:
        raise RuntimeError(f"{tool.name} ended with status {os.waitstatus_to_exitcode(status)}")
    size = tool.output.stat().st_size / MIB if tool.output.exists() else 0
    return Run(1000 * elapsed, usage.ru_maxrss / 1024, 1000 * (usage.ru_utime + usage.ru_stime), size)


def summarise(tool: Tool, runs: list[Run]) -> Result:
    times = [run.milliseconds for run in runs]
    peak = max(run.peak_mib for run in runs)
    return Result(tool.name, statistics.median(times), min(times), max(times), peak, runs[-1].output_mib)


def race(tools: list[Tool], runs: int) -> list[Result]:
    """The tools take turns, so that a busy spell slows all of them."""
    rounds = [[run_once(tool) for tool in tools] for _ in range(runs)]
    return [summarise(tool, [times[i] for times in rounds]) for i, tool in enumerate(tools)]


def print_table(results: list[Result]) -> None:
    print(f"{'':40} {'median ms':>10} {'fastest':>8} {'slowest':>8} {'peak MiB':>9} {'file MiB':>9}")
    for result in results:
        print(
            f"{result.tool:40} {result.median_ms:10.0f} {result.fastest_ms:8.0f} {result.slowest_ms:8.0f}"
            f" {result.peak_mib:9.0f} {result.output_mib:9.1f}"
        )


def parse_arguments(parser: argparse.ArgumentParser, runs: int) -> argparse.Namespace:
    built = Path(__file__).resolve().parent.parent / "build/bin/transfer"
    parser.add_argument("--transfer", type=Path, default=built, help="the binary to time")
    parser.add_argument("--device", default="auto", help="passed to transfer")
    parser.add_argument("--runs", type=int, default=runs, help=f"timed runs of each tool (default {runs})")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if not arguments.transfer.is_file():
        parser.error(f"{arguments.transfer} does not exist: build it, or give --transfer")
    return arguments
