"""Damage to one place in a JSON document, for property tests of whatever reads it."""

from attrs import frozen
from hypothesis import strategies as st

_AWKWARD = [
    "",
    "\0",
    "\ud800",
    "../..",
    "A" * 300,
    "0001-01-01T00:00:00+23:59",
    "9999-12-31",
    2**53,
    1e308,
]
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8) | st.sampled_from(_AWKWARD),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=3,
)


@frozen
class Damage:
    place: int
    junk: object
    removes: bool

    def __call__(self, document):
        """A copy with one of its values, at any depth, replaced or left out."""
        paths = list(_paths(document))
        return self._at(document, paths[self.place % len(paths)]) if paths else self.junk

    def _at(self, value, path):
        copy, (step, *rest) = value.copy(), path
        if rest:
            copy[step] = self._at(value[step], rest)
        elif self.removes:
            del copy[step]
        else:
            copy[step] = self.junk
        return copy


DAMAGE = st.builds(Damage, st.integers(0, 9999), JUNK, st.sampled_from([False, False, True]))


def _paths(value):
    steps = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for step in steps:
        yield (step,)
        yield from ((step, *path) for path in _paths(value[step]))
