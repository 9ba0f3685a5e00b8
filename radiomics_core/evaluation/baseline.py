"""Two groups of patients, variable by variable."""

import numpy as np
import pandas as pd
from scipy import stats

from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import UNKNOWN
from radiomics_core.evaluation.boxes import percentile_boxes

FEWEST_IN_A_LEVEL = 3


class Characteristic(Record):
    """`rows` hold a level (or what is shown of a number) and its text for each group."""

    name: str
    rows: list[tuple[str, str, str]]
    p_value: float | None
    boxes: list[list[float]] = []  # a number's percentiles in each group


def compare_groups(
    name: str,
    first: pd.Series,
    second: pd.Series,
    patients: tuple[pd.Series | None, pd.Series | None] = (None, None),
) -> Characteristic:
    """`patients` say whose each row of a group is. Every row is described, and the test takes one from each patient."""
    tested = [
        group if whose is None else group[~whose.duplicated().to_numpy()]
        for group, whose in zip((first, second), patients, strict=True)
    ]
    described = _compare(name, first, second)
    if sum(map(len, tested)) == len(first) + len(second):
        return described
    return described.model_copy(update={"p_value": _compare(name, *tested).p_value})


def _compare(name: str, first: pd.Series, second: pd.Series) -> Characteristic:
    """Mann-Whitney for a number. For a category chi-square (with Yates), or Fisher for a small 2 x 2 table."""
    if first.dtype == float:
        return _compare_numbers(name, first, second)
    groups = [group.astype("str").fillna(UNKNOWN) for group in (first, second)]
    # A level that only one or two patients have could name them.
    sizes = pd.concat(groups).value_counts()
    groups = [group.mask(group.map(sizes) < FEWEST_IN_A_LEVEL, "other (rare)") for group in groups]
    counts = pd.concat([group.value_counts() for group in groups], axis=1).fillna(0).astype(int).sort_index()
    rows = [
        (str(level), _share(one, len(first)), _share(other, len(second)))
        for level, (one, other) in counts.iterrows()
    ]
    return Characteristic(name=name, rows=rows, p_value=category_p_value(counts.to_numpy()))


def category_p_value(counts: np.ndarray) -> float | None:
    if len(counts) < 2 or not counts.sum(0).all():
        return None
    test = stats.chi2_contingency(counts)
    if counts.shape == (2, 2) and test.expected_freq.min() < 5:
        test = stats.fisher_exact(counts)
    return float(test.pvalue)


def _compare_numbers(name: str, first: pd.Series, second: pd.Series) -> Characteristic:
    known = [group.dropna().to_numpy() for group in (first, second)]
    boxes = [percentile_boxes(values[:, None])[:, 0] for values in known]
    texts = [
        "too few" if np.isnan(box[2]) else "{1} [{0}, {2}]".format(*map(_rounded, box[1:4])) for box in boxes
    ]
    rows = [("median [IQR]", texts[0], texts[1])]
    if first.isna().any() or second.isna().any():
        rows.append(
            ("missing", _share(first.isna().sum(), len(first)), _share(second.isna().sum(), len(second)))
        )
    testable = all(map(len, known)) and np.ptp(np.concatenate(known)) > 0
    p_value = float(stats.mannwhitneyu(*known).pvalue) if testable else None
    return Characteristic(name=name, rows=rows, p_value=p_value, boxes=[box.tolist() for box in boxes])


def _share(count: int, total: int) -> str:
    return f"{count} ({count / max(total, 1):.0%})"


def _rounded(value: float) -> str:
    return f"{value:.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}"
