"""Masking takes linear time, also on lines made to send a pattern back and forth."""

import timeit
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figure import Figure
from hwip.domain.masking import MAX_LINE_CHARS, mask

_SIZE = 256 * 1024
# Each is a line's beginning, and what fills the rest of it.
_AWKWARD = [
    *(
        ("", unit)
        for unit in ("a", " ", "secret", "token=", 'token="', "token=a.", "token: a ", "eyJaaaaa-")
    ),
    *(
        ("", unit)
        for unit in ("://", "://a:", "bearer ", "basic a", '"apiKey"', "sk-", "-----BEGIN ")
    ),
    *(("token=", unit) for unit in ("a.", "$a", " ", "\\")),
    ('token="', '\\"'),
    ("basic ", "a"),
    ("://", "a"),
]


def figures() -> Iterator[Figure]:
    source = "".join(
        path.read_text() for path in sorted(Path(__file__).parents[1].glob("hwip/**/*.py"))
    )
    yield Figure("Masking source code", len(source) / 1024**2 / _seconds(source), "MiB/s")
    yield Figure(
        "Masking 8 times the text", _seconds(source * 8) / _seconds(source), "times", at_most=12
    )
    pairs = [
        [_seconds(_lines(*shape, width)) for width in (512, MAX_LINE_CHARS)] for shape in _AWKWARD
    ]
    yield Figure("Masking the worst crafted text", _SIZE / 1024**2 / max(map(max, pairs)), "MiB/s")
    growth = max(long / short for short, long in pairs)
    yield Figure("The same text in lines 16 times as long, at worst", growth, "times", at_most=2)


def _lines(start: str, unit: str, width: int) -> str:
    return ((start + unit * width)[: width - 1] + "\n") * (_SIZE // width)


def _seconds(text: str) -> float:
    return min(timeit.repeat(lambda: mask(text), number=1, repeat=3))
