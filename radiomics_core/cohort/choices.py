"""Matches the names that the user typed with those in the table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import folded, listed


def distinct(names: list[str]) -> list[str]:
    """A repeated name gets a number."""
    taken, seen, unique = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return unique


def natural_key(text: str) -> list[tuple[float, str]]:
    """Sorts T2 before T10, and -1 before 0."""
    parts = re.findall(r"(^-?\d+\.?\d*|\d+)|(\D+)", text.casefold())
    return [(float(number) if number else float("inf"), word) for number, word in parts]


class Choices:
    """`what` completes 'There is no ...'."""

    def __init__(self, known: Iterable[str], what: str = "column") -> None:
        self._known = dict.fromkeys(known)
        self._loose = {folded(name): name for name in reversed(self._known)}
        self._what = what

    def find(self, name: str) -> str | None:
        return name if name in self._known else self._loose.get(folded(name))

    def one(self, name: str) -> str:
        found = self.find(name)
        if found is None:
            close = get_close_matches(name, self._known, n=3)
            hint = (
                f"Did you mean {' or '.join(close)}?" if close else f"There are: {listed(self._known, 12)}."
            )
            raise InputError(f"There is no {self._what} called '{name}'. {hint}")
        return found

    def several(self, parts: Sequence[str], separator: str = ",", patterns: bool = False) -> list[str]:
        """A name that holds the separator arrives in pieces, and is put together again."""
        found: list[str] = []
        start = 0
        while start < len(parts):
            ends = range(min(start + 8, len(parts)), start, -1)
            end = next((end for end in ends if self.find(separator.join(parts[start:end]))), start + 1)
            name = separator.join(parts[start:end])
            matching = patterns and not self.find(name) and [k for k in self._known if fnmatchcase(k, name)]
            found += matching or [self.one(name)]
            start = end
        return list(dict.fromkeys(found))

    def split(self, text: str, separator: str) -> tuple[str, str]:
        """'COLUMN=rest' as (column, rest), also where either holds the separator."""
        pieces = text.split(separator)
        ends = range(len(pieces) - 1, 0, -1)
        end = next((end for end in ends if self.find(separator.join(pieces[:end]))), 1)
        return self.one(separator.join(pieces[:end])), separator.join(pieces[end:])

    def pairs(self, given: dict[str, str]) -> dict[str, str]:
        return dict(self.split(f"{key}={value}", "=") for key, value in given.items())
