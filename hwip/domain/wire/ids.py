"""The ids that a relay gives out: a prefix and a ULID, so that they sort by age."""

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_PAIRS = [first + second for first in _ALPHABET for second in _ALPHABET]


def make_id(prefix: str, now: float, entropy: bytes) -> str:
    """`entropy` is ten bytes."""
    number = max(int(now * 1000), 0) << 80 | int.from_bytes(entropy)
    return f"{prefix}_" + "".join([_PAIRS[number >> shift & 1023] for shift in range(120, -1, -10)])
