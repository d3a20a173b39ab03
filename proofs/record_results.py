"""Runs the commands behind docs/results.md, and records their figures and costs.

    python proofs/record_results.py                      every command
    python proofs/record_results.py "games qubic"        just that one
    python proofs/record_results.py "* 8x8 *" "odds *"   those that match a pattern, in which * is any text

It rewrites data/results.json, the b-files, and the tables of the page. It needs Linux or macOS.
With --checkpoint DIR, a run that was stopped goes on, and its recorded cost is that of the rest.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from fnmatch import fnmatchcase
from typing import Any

from support import reference, results_page

PUBLISHED = "matches a publication"
TWO_METHODS = "two independent methods agree"
TWO_PROGRAMS = "one method, in two programs"
BY_CHECKSUM = "one method, and a checksum agrees"
BY_ESTIMATE = "one method, and an estimate agrees"
ONE_METHOD = "one method, with its checks"
ADDS_UP = "one method, and the parts add up"
_RULES = "shape", "k", "gravity", "misere", "pieces", "maker"
CONNECT = "-k 4 --gravity"


def _square_standing(n: int, k: int) -> str:
    if n == k:
        return PUBLISHED if n <= 7 else TWO_METHODS
    return TWO_METHODS if n <= 6 else BY_CHECKSUM


STANDINGS = {
    **{f"games {n}x{n} -k {k}": _square_standing(n, k) for n in range(3, 8) for k in range(3, n + 1)},
    "games 8x8 -k 3": BY_CHECKSUM,
    "games 8x8 -k 4": BY_ESTIMATE,
    "games 8x8 -k 5": BY_ESTIMATE,
    "games 8x8 -k 6": BY_ESTIMATE,
    "games 8x8 -k 7": BY_CHECKSUM,
    **{f"games {n}x{n} -k {n}": _square_standing(n, n) for n in range(8, 11)},
    "fill 8x8 -k 3": TWO_METHODS,
    "fill 8x8 -k 4": TWO_METHODS,
    "fill 8x8 -k 5": BY_ESTIMATE,
    "fill 8x8 -k 6": BY_ESTIMATE,
    "fill 8x8 -k 7": BY_CHECKSUM,
    "fill 8x8 -k 8": TWO_METHODS,
    "positions 5x5 -k 5 --up-to symmetry": TWO_METHODS,
    "positions 6x6 -k 6 --up-to symmetry": TWO_METHODS,
    "games 3x3x3": TWO_METHODS,
    "positions 3x3x3": TWO_METHODS,
    "positions 3x3x3 --up-to symmetry": TWO_METHODS,
    "odds 3x3x3": TWO_METHODS,
    f"games 5x6 {CONNECT}": PUBLISHED,
    f"positions 5x6 {CONNECT}": PUBLISHED,
    f"odds 4x4 {CONNECT}": TWO_METHODS,
    f"odds 4x5 {CONNECT}": TWO_METHODS,
    f"odds 5x5 {CONNECT}": TWO_METHODS,
    f"games 6x6 {CONNECT}": TWO_PROGRAMS,
    f"positions 6x6 {CONNECT}": PUBLISHED,
    f"games 6x8 {CONNECT}": ONE_METHOD,
    "games connect-four": TWO_PROGRAMS,
    **{f"games connect-four --drop {column}": ADDS_UP for column in range(1, 5)},
    "odds connect-four": TWO_PROGRAMS,
    "positions connect-four": PUBLISHED,
    "positions connect-four --up-to symmetry": PUBLISHED,
    "games qubic": TWO_PROGRAMS,
    "positions qubic": ONE_METHOD,
    "positions qubic --up-to symmetry": ONE_METHOD,
    "values 5x5 --up-to symmetry": ONE_METHOD,
    "games order-and-chaos": TWO_METHODS,
    **{f"games {n}x{n} --pieces same --misere": TWO_METHODS for n in range(3, 8)},
    **{f"games {n}x{n} --pieces either": TWO_METHODS for n in range(3, 7)},
}


def run(command: str, *options: str) -> dict[str, Any]:
    """One command in a process of its own, so that its peak memory is its own."""
    words = [
        sys.executable,
        "-m",
        "symcount",
        *command.split(),
        *options,
        "--memory-limit",
        "15GiB",
        "--format",
        "json",
    ]
    began = time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.PIPE)
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"symcount {command} failed")
    document = json.loads(output)
    game, result = document["game"], document["result"]
    if command.startswith("fill"):
        index, columns = "by_marks", ["x_only", "o_only", "both", "neither"]
    else:
        index, columns = "by_ply", ["total", "unfinished"]
    if command.startswith("values"):
        columns += ["x_wins", "o_wins"]
    rows = result.pop(index).values()
    return {
        "game": {name: game[name] for name in _RULES if name in ("k", "gravity") or game.get(name)},
        "standing": STANDINGS[command],
        "seconds": round(time.perf_counter() - began, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mib": usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10),
        "figures": result | {f"{name}_{index}": [row[name] for row in rows] for name in columns},
    }


def commands_matching(patterns: list[str]) -> list[str]:
    """A pattern must match the whole of a command, so "games connect-four" leaves out those with --drop."""
    for pattern in patterns:
        if not any(fnmatchcase(command, pattern) for command in STANDINGS):
            sys.exit(f'no command matches "{pattern}". Give a whole command in quotes, with * for any text')
    return [command for command in STANDINGS if any(fnmatchcase(command, pattern) for pattern in patterns)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("patterns", nargs="*", default=["*"], metavar="PATTERN")
    parser.add_argument("--checkpoint", metavar="DIR")
    arguments = parser.parse_args()
    options = ["--checkpoint", arguments.checkpoint] if arguments.checkpoint else []
    path = reference.DATA / "results.json"
    records = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    for command in commands_matching(arguments.patterns):
        records[command] = run(command, *options)
        print(f"{command}: {records[command]['seconds']} s, {records[command]['peak_mib']} MiB", flush=True)
        lines = (f"{json.dumps(name)}: {json.dumps(records[name])}" for name in STANDINGS if name in records)
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    for file, text in results_page.files().items():
        file.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
