"""Runs a script's claims, prints a line for each, and exits with 1 unless all of them hold.

    proof = Proof(__doc__)

    @proof.claim("Two and two make four")
    def addition(full: bool) -> Checks:
        yield equal("2 + 2", 2 + 2, 4)

    if __name__ == "__main__":
        proof.main()

A claim that raises, or that yields no check, has not been shown, so it fails. A claim that only compares
stored figures is `recorded`: it is marked so, and never "ok".
"""

import argparse
import io
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NoReturn


@dataclass(frozen=True)
class Check:
    passed: bool
    complaint: str


Checks = Iterator[Check]
Evidence = Callable[[bool], Checks]


def equal(subject: str, found: object, expected: object) -> Check:
    if found == expected:
        return Check(True, "")
    return Check(False, f"{subject}: found {found!r}, expected {expected!r}")


def holds(statement: str, condition: bool) -> Check:
    return Check(bool(condition), f"not true: {statement}")


@dataclass(frozen=True)
class Claim:
    statement: str
    evidence: Evidence
    full_only: bool
    recorded: bool

    def check(self, full: bool) -> bool:
        began = time.perf_counter()
        checks: list[Check] = []
        try:
            checks.extend(self.evidence(full))
        except Exception:
            checks.append(Check(False, f"could not run:\n{traceback.format_exc()}"))
        complaints = [check.complaint for check in checks if not check.passed]
        if not checks:
            complaints.append("nothing was checked")
        cost = f"checks: {len(checks):,}, {time.perf_counter() - began:.1f} s"
        verdict = "FAIL" if complaints else "recorded" if self.recorded else "ok"
        print(f"{verdict:4}  {self.statement} ({cost})", flush=True)
        for complaint in complaints:
            print(f"      {complaint}", flush=True)
        return not complaints


class Proof:
    """The claims of one script. `summary` is the script's docstring, whose first line is printed."""

    def __init__(self, summary: str) -> None:
        self.summary = summary
        self.claims: list[Claim] = []

    def claim(
        self, statement: str, *, full_only: bool = False, recorded: bool = False
    ) -> Callable[[Evidence], Evidence]:
        """Registers a generator of checks, which is told whether `--full` was given."""

        def register(evidence: Evidence) -> Evidence:
            self.claims.append(Claim(statement, evidence, full_only, recorded))
            return evidence

        return register

    def run(self, in_full: Sequence[Claim] = ()) -> bool:
        """The claims that are not `in_full` get only their short checks."""
        print(self.summary.splitlines()[0], flush=True)
        verdicts = []
        recorded = 0
        for claim in self.claims:
            if claim.full_only and claim not in in_full:
                print(f"{'--':4}  {claim.statement} (needs --full)", flush=True)
            else:
                verdicts.append(claim.check(claim in in_full))
                recorded += claim.recorded
        note = f" Of the {len(verdicts)}, {recorded} only compared recorded figures." if recorded else ""
        print(f"{sum(verdicts)} of {len(verdicts)} claims hold.{note}")
        return bool(verdicts) and all(verdicts)

    def main(self) -> NoReturn:
        parser = argparse.ArgumentParser(
            description=self.summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        parser.add_argument(
            "--full",
            nargs="?",
            const="",
            metavar="TEXT",
            help="also run the long checks, of every claim or of those that hold this text",
        )
        text = parser.parse_args().full
        in_full = [claim for claim in self.claims if text is not None and text in claim.statement]
        if text and not in_full:
            parser.error(f'no claim holds "{text}"')
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # not every terminal has Σ
        sys.exit(0 if self.run(in_full) else 1)
