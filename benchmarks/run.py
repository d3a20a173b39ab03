"""Times symcount and its peers side by side, and prints the table of docs/performance.md.

    pip install ".[peers,test]"
    python benchmarks/run.py              every job but the opening books and the shares
    python benchmarks/run.py 5x5 fills    those that hold one of these words, and their peers
    python benchmarks/run.py --beside DIR the jobs that the checkout in DIR has too, in turns with it

Each run has a process of its own. The time is the median wall time of the call, and the memory is the
highest peak of the process. It needs Linux or macOS, and a quiet machine.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from jobs import JOBS
from sides import Job

HERE = Path(__file__).resolve().parent.parent
PEERS = ("OxiDD", "BitBully", "OpenSpiel", "Python loop", "Backtracking")
BY_NAME = {job.name: job for job in JOBS}


class Measure(NamedTuple):
    seconds: float
    peak_mib: int
    answer: Any
    forecast: tuple[float, int] | None  # seconds and MiB


def run_here(job: Job) -> Measure:
    with job.side() as (call, forecast_of, untimed):
        began = time.perf_counter()
        answer = call()
        seconds = time.perf_counter() - began - sum(untimed)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    forecast = forecast_of and forecast_of()
    told = (forecast.seconds, forecast.memory >> 20) if forecast and forecast.seconds else None
    return Measure(seconds * job.scale, peak >> (20 if sys.platform == "darwin" else 10), answer, told)


def run_in(checkout: Path, *words: str) -> Any:
    command = [sys.executable, checkout / "benchmarks" / "run.py", *words]
    return json.loads(subprocess.check_output(command, env=_using(checkout)))


def _using(checkout: Path) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(checkout)}


def summary(runs: list[Measure]) -> Measure:
    seconds = statistics.median(run.seconds for run in runs)
    return runs[0]._replace(seconds=seconds, peak_mib=max(run.peak_mib for run in runs))


def comparison(job: Job, measures: dict[str, Measure]) -> str:
    if job.peer is None:
        return ""
    own, peer = measures[job.name], measures[job.peer]
    if job.same_answer and own.answer != peer.answer:
        raise SystemExit(f"{job.name} gave {own.answer}, but {job.peer} gave {peer.answer}")
    ratio = peer.seconds / own.seconds
    other = job.peer.partition(": ")[0]
    return f"{ratio:.3g}× as fast as {other}" if ratio >= 1 else f"{1 / ratio:.3g}× the time of {other}"


def forecast_error(own: Measure) -> str:
    if own.forecast is None or own.seconds < 1:
        return ""
    seconds, mib = own.forecast
    return f"{seconds / own.seconds:.1f}, {mib / own.peak_mib:.1f}"


def _is_chosen(job: Job, words: list[str]) -> bool:
    return any(word in job.name for word in words) if words else not job.on_request


def main(words: list[str]) -> None:
    chosen = [job for job in JOBS if _is_chosen(job, words)]
    needed = {name for job in chosen for name in (job.name, job.peer)}
    measures: dict[str, Measure] = {}
    print("| Job | Seconds | Peak MiB | Forecast | Ratio |\n|---|--:|--:|---|---|")
    for job in JOBS:
        if job.name in needed:
            runs = [Measure(*run_in(HERE, "--here", job.name)) for _ in range(job.repeats)]
            own = measures[job.name] = summary(runs)
            ratio = comparison(job, measures) if job.peer in measures else ""
            print(
                f"| {job.name} | {own.seconds:.3g} | {own.peak_mib:,} | {forecast_error(own)} | {ratio} |",
                flush=True,
            )


def beside(other: Path, words: list[str]) -> None:
    listing = [sys.executable, "-c", "import jobs; print(*(job.name for job in jobs.JOBS), sep='\\n')"]
    names = subprocess.check_output(
        listing, cwd=other / "benchmarks", env=_using(other), text=True
    ).splitlines()
    print("| Job | Seconds | Peak MiB | Time over theirs | Memory over theirs |\n|---|--:|--:|--:|--:|")
    for job in JOBS:
        if job.name in names and not job.name.startswith(PEERS) and _is_chosen(job, words):
            pairs = [
                [Measure(*run_in(at, "--here", job.name)) for at in (HERE, other)] for _ in range(job.repeats)
            ]
            own, theirs = (summary(list(runs)) for runs in zip(*pairs, strict=True))
            ratios = f"{own.seconds / theirs.seconds:.2f} | {own.peak_mib / theirs.peak_mib:.2f}"
            print(f"| {job.name} | {own.seconds:.3g} | {own.peak_mib:,} | {ratios} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--here"]:
        print(json.dumps(run_here(BY_NAME[sys.argv[2]])))
    elif sys.argv[1:2] == ["--beside"]:
        beside(Path(sys.argv[2]).resolve(), sys.argv[3:])
    else:
        main(sys.argv[1:])
