"""Which column names the patients, and which ids in two files are probably the same patient."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from radiomics_core.cohort import vocabulary
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.families import feature_family, volume_rank
from radiomics_core.cohort.spec import NONE, CohortSpec
from radiomics_core.files.grid import TEXT, Sheet, matches
from radiomics_core.files.layout import unique_names

DATE = r"^\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}\b"
_PATH = r"(?i)[/\\].*[/\\]|\.(nii|gz|nrrd|mh[ad]|dcm|mat)$"
_FRACTION = r"^-?\d*[.,]\d*[1-9]\d*([eE].*)?$"
_LEADING_ZEROS = re.compile(r"(?<![\d.,])0+(?=\d)")
_SEARCHED = 50  # columns at either end of a table among which an id with no telling name is looked for
OTHER_ROLES = (vocabulary.CLINICAL, vocabulary.FOLLOW_UP, vocabulary.OUTCOME, vocabulary.ACQUISITION)


def ids_of(sheet: Sheet) -> set[str]:
    return set(sheet.columns[sheet.id].drop_null().to_pylist()) if sheet.id else set()


def unpadded(name: str) -> str:
    """Without the leading zeros that a spreadsheet takes off."""
    return _LEADING_ZEROS.sub("", name)


def with_zeros(tables: list[pd.Series]) -> dict[str, str]:
    """The fuller spelling of ids that differ between tables only by leading zeros, and match one to one."""
    spellings: defaultdict[str, set[str]] = defaultdict(set)
    ambiguous = set()
    for ids in tables:
        own = {name: unpadded(name) for name in ids.unique().tolist()}
        ambiguous |= {key for key, count in Counter(own.values()).items() if count > 1}
        for name, key in own.items():
            spellings[key].add(name)
    return {
        name: fullest
        for key, names in spellings.items()
        if key not in ambiguous
        for fullest in [max(sorted(names), key=len)]
        for name in names - {fullest}
    }


def with_id(sheet: Sheet, spec: CohortSpec, known: set[str]) -> Sheet:
    """The sheet with its id column named, if it has one. `known` are the ids in the other files."""
    columns = Choices(sheet.columns, f"column of {sheet.label}")
    if given := spec.file_id.get(sheet.label, spec.file_id.get(sheet.file)):
        return _using(sheet, columns.one(given))
    if spec.id == NONE:
        return sheet
    if spec.id and (name := next(filter(None, map(columns.find, [spec.id, *spec.id.split(",")])), None)):
        return _using(sheet, name)
    candidates = [_using(sheet, name) for name in _candidates(sheet)]
    if patient := columns.find(spec.patient or ""):
        whose = _using(sheet, patient)
        own = [] if _is_unique(whose) else [c for c in candidates if _is_unique(c) and c.id in sheet.columns]
        return own[0] if own else whose
    if not candidates:
        return sheet
    best = candidates[0]
    known = set(map(unpadded, known))
    if known and known.isdisjoint(map(unpadded, ids_of(best))):
        shared = max(candidates, key=lambda one: len(known.intersection(map(unpadded, ids_of(one)))))
        # Lesions keep their own ids, and are joined to their patients later.
        best = best if _is_unique(best) and len(ids_of(shared)) < 0.9 * len(sheet) else shared
    if vocabulary.ID.rank(best.id or "") == 0:
        return best
    return best.noting(f"the patient id is taken from {best.id}.")


def _is_unique(sheet: Sheet) -> bool:
    return len(ids_of(sheet)) == len(sheet)


def numbered(sheet: Sheet) -> Sheet:
    """For a lone table with no id."""
    name = unique_names([*sheet.columns, "Row"])[-1]
    rows = pa.array(range(1, len(sheet) + 1)).cast(TEXT)
    note = "no column looks like a patient id, so each row is one patient, numbered from 1 (--id)."
    return sheet.noting(note, columns={name: rows, **sheet.columns}, id=name)


def _candidates(sheet: Sheet) -> list[str]:
    """The likeliest first."""
    names = [name for name in sheet.columns if not feature_family(name) and volume_rank(name) is None]
    ends = dict.fromkeys(names[:_SEARCHED] + names[-_SEARCHED:])
    named = vocabulary.ID.ranked(names)
    found = []
    for name in dict.fromkeys([*named, *ends]):
        cells = sheet.columns[name].drop_null()
        distinct = len(cells.unique())
        first = name == next(iter(sheet.columns))
        fractions = (
            matches(cells[:100], _FRACTION).sum() > len(cells[:100]) / 2
        )  # 'Id' is also a texture feature
        if len(cells) < len(sheet) / 2 or (fractions and not (first and name in named)):
            continue
        if name in named and vocabulary.ID.rank(name) != 2:
            usable = distinct > 1 or len(cells) == 1 or len(named) == 1
        elif name in vocabulary.SCANNER or any(name in terms for terms in OTHER_ROLES if name not in named):
            usable = False
        elif name in named:
            usable = distinct > len(cells) / 5
        else:
            usable = _looks_like_ids(name, cells, first)
        if usable:
            found.append(name)
    return found


def _looks_like_ids(name: str, cells: pa.Array, first: bool) -> bool:
    distinct = len(cells.unique())
    unnamed = re.fullmatch(r"Column \d+|Unnamed: \d+|X|index", name)
    if matches(cells, r"^-?[\d.,]+$").all():
        in_order = cells.to_pylist() in ([str(n + start) for n in range(len(cells))] for start in (0, 1))
        if unnamed:
            return distinct == len(cells) and not in_order  # to join on row numbers is to join by row order
        marked = name in vocabulary.IDENTIFIER or in_order or matches(cells, r"^0\d").any()
        return bool(distinct == len(cells) and marked)
    if matches(cells, DATE).any():
        return False
    if matches(cells, _PATH).all():
        return True
    coded = matches(cells, r"^[^\[(]*\pL.*\d|^\d.*\pL{2}").all() and distinct > max(
        _SEARCHED // 5, len(cells) / 5
    )
    return bool(first and (coded or distinct == len(cells))) or bool(coded and distinct == len(cells))


def _using(sheet: Sheet, name: str) -> Sheet:
    cells = sheet.columns[name]
    if len(cells.drop_null()) and matches(cells.drop_null(), _PATH).all():
        derived = unique_names([*sheet.columns, "patient_id"])[-1]
        ids = pa.array(_from_paths(cells.to_pylist()), TEXT)
        note = f"the patient id is cut from the file paths in {name}."
        return sheet.noting(note, columns={derived: ids, **sheet.columns}, id=derived)
    # A spreadsheet or a script may have taken the ids for numbers.
    cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFC"), r"^(\d+)\.0$", r"\1")
    cells = pc.if_else(pc.match_substring_regex(cells, r"^(NA|(?i:n/a|nan|null)|#N/A|#REF!)$"), None, cells)
    return replace(sheet, columns={**sheet.columns, name: cells}, id=name)


def _from_paths(paths: list[str | None]) -> list[str | None]:
    """The first folder or file name that differs between rows, without an ending that they all share."""
    parts = {path: re.split(r"[/\\]", re.sub(r"(\.[A-Za-z]{2,4})+$", "", path)) for path in paths if path}
    depth = min(map(len, parts.values()))
    spread = [len({pieces[place] for pieces in parts.values()}) for place in range(depth)]
    telling = (place for place in range(depth) if spread[place] > max(1, max(spread) / 5))
    place = next((place for place in telling if all(re.search(r"\d", p[place]) for p in parts.values())), -1)
    place = spread.index(max(spread)) if place == -1 and max(spread) > 1 else place
    names = {path: pieces[place] for path, pieces in parts.items()}
    endings = re.findall(r"(?=([-_. ].*))", next(iter(names.values()))) if max(spread) > 1 else []
    shared = next((ending for ending in endings if all(name.endswith(ending) for name in names.values())), "")
    return [names[path].removesuffix(shared) if path else None for path in paths]


def near_matches(strays: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """Pairs that differ in case, punctuation, leading zeros, or a prefix or suffix. Never in a digit."""
    whole: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    shortened: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for name in known:
        whole[_tokens(name)].add(name)
        for stem in _stems(name):
            shortened[stem].add(name)
    pairs: defaultdict[str, list[str]] = defaultdict(list)
    for stray in strays:
        tokens = _tokens(stray)
        found = whole.get(tokens) or shortened.get(tokens, set()).union(
            *(whole.get(s, ()) for s in _stems(stray))
        )
        if len(found) == 1:
            pairs[next(iter(found))].append(stray)
    return {claims[0]: name for name, claims in pairs.items() if len(claims) == 1}


def _tokens(name: str) -> tuple[str, ...]:
    return tuple(token.lstrip("0") or "0" for token in re.findall(r"\d+|[^\W\d_]+", name.casefold())[:12])


def _stems(name: str) -> list[tuple[str, ...]]:
    """The id without a suffix, or without a prefix of letters."""
    tokens = _tokens(name)
    stems = [tokens[:end] for end in range(1, len(tokens))]
    stems += [tokens[start:] for start in range(1, len(tokens)) if not any(map(str.isdigit, tokens[:start]))]
    return [stem for stem in stems if any(map(str.isdigit, stem))]
