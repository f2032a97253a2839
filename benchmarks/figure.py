"""One measured figure, and the little that every benchmark needs to take one."""

import re
import statistics
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen


@frozen
class Figure:
    work: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    def row(self) -> str:
        target, met = "", ""
        if self.at_most is not None:
            target, met = f"at most {self.at_most:,g}", _yes(self.value <= self.at_most)
        if self.at_least is not None:
            target, met = f"at least {self.at_least:,g}", _yes(self.value >= self.at_least)
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"| {self.work} | {value} {self.unit} | {target} | {met} |"


def percentile_ms(seconds: Sequence[float], percent: int = 50) -> float:
    return statistics.quantiles(seconds, n=100, method="inclusive")[percent - 1] * 1000


def memory_mib(pid: int, *, peak: bool = False) -> float:
    """A process's resident memory, now or at its highest. Linux only."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s+(\d+)", status)[0]) / 1024


def _yes(met: bool) -> str:
    return "yes" if met else "**no**"
