"""A thousand asks through each kind of relay while it is being broken.

The three run side by side, for about 8 minutes.
FAULTS_SEED and FAULTS_ASKS give another run. Broken promises are named on standard error.
"""

import asyncio
import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.figure import Figure
from tests.support.faults.rigs import RIGS
from tests.support.faults.trial import run_trial

_LONGEST_OUTAGE_SECONDS = 12


def figures() -> Iterator[Figure]:
    with ProcessPoolExecutor(len(RIGS)) as processes:
        for trial in processes.map(_figures_of, RIGS):
            yield from trial


def _figures_of(open_rig: Any) -> list[Figure]:
    # Every question that goes without its context would say so.
    logging.getLogger("hwip").setLevel(logging.ERROR)
    return list(_trial(open_rig))


def _trial(open_rig: Any) -> Iterator[Figure]:
    seed, asks = int(os.environ.get("FAULTS_SEED", "1")), int(os.environ.get("FAULTS_ASKS", "1000"))
    with tempfile.TemporaryDirectory() as folder, open_rig(Path(folder) / "relay") as rig:
        ledger = asyncio.run(
            run_trial(
                rig, Path(folder), asks=asks, seed=seed, longest_outage=_LONGEST_OUTAGE_SECONDS
            )
        )
    for fault, count in sorted(ledger.struck.items()):
        yield Figure(f"{rig.name}: {fault}", ledger.hit[fault], f"of {count} times met traffic")
    yield Figure(f"{rig.name}: replies lost in all", ledger.lost_replies.total(), "replies")
    for unit, questions in ("asks", True), ("notifications", False):
        for outcome, count in ledger.outcomes(questions=questions).most_common():
            yield Figure(f"{rig.name}: {outcome}", count, unit)
    breaches = ledger.breaches()
    for breach in breaches[:20]:
        print(breach, file=sys.stderr)
    yield Figure(f"{rig.name}: broken promises", len(breaches), "found", at_most=0)
