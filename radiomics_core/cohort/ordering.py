"""Which categories have an order, such as a stage or a grade. One that is not recognised has none."""

import re
from functools import lru_cache

_ROMAN = {"is": 0, "i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5}
_WORDS = [
    {"low": 0, "intermediate": 1, "medium": 1, "moderate": 1, "high": 2},
    {"none": 0, "mild": 1, "moderate": 2, "severe": 3},
    {"well": 0, "moderate": 1, "moderately": 1, "poor": 2, "poorly": 2, "undifferentiated": 3},
]
_SCALES = "stage|stadium|grade|grading|ecog|who|ps|kps|karnofsky|performance|figo|ajcc|uicc|gleason|isup|asa"
_LEVEL = re.compile(
    rf"(?P<scale>(?:y?[cp])?[tnm]|g|{_SCALES})?[ _-]?(?P<step>\d{{1,3}}|iv|v|i{{1,3}}|is)"
    r"(?P<part>[a-d]?)\d?(?:\+(?P<second>\d)\b.*|[-/+:=( ].*)?"
)
_NAMES_A_SCALE = re.compile(rf"(?<![a-z])({_SCALES})(?![a-z])|stage|grade|^(y?[cp])?[tnm]$")
_FEWEST_STEPS = 3


@lru_cache(maxsize=1024)
def ranks_of(name: str, levels: tuple[str, ...]) -> tuple[int | None, ...] | None:
    """Each level's place, in equal steps, or None for one such as TX or "unknown"."""
    texts = [level.strip().casefold() for level in levels]
    for ranks in _numbered(name, texts), *(_worded(texts, words) for words in _WORDS):
        steps = sorted({rank for rank in ranks if rank is not None})
        if len(steps) >= _FEWEST_STEPS and 2 * ranks.count(None) < len(levels):
            return tuple(None if rank is None else steps.index(rank) for rank in ranks)
    return None


def _worded(texts: list[str], words: dict[str, int]) -> list[float | None]:
    return [words.get(text.partition(" ")[0]) for text in texts]


def _numbered(name: str, texts: list[str]) -> list[float | None]:
    """Bare numbers are codes, unless the column is named as a scale."""
    names_a_scale = _NAMES_A_SCALE.search(name.casefold())
    ranks: list[float | None] = []
    for match in map(_LEVEL.fullmatch, texts):
        if match and (match["scale"] or names_a_scale or match["step"].isalpha()):
            step = int(match["step"]) if match["step"].isdigit() else _ROMAN[match["step"]]
            if match["second"]:  # Gleason's 4+3 lies above 3+4
                ranks.append(step + int(match["second"]) + step / 100)
            else:
                ranks.append(step + " abcd".index(match["part"] or " ") / 10)
        else:
            ranks.append(None)
    return ranks
