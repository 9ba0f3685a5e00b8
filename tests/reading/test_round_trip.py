"""One cohort, written in many forms, always reads back the same."""

import csv
import gzip
import io
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
from hypothesis import given, settings
from hypothesis import strategies as st

from radiomics_core.cohort.spec import SourceFile
from tests.reading.helpers import load, workbook

FEATURES = [
    "original_shape_MeshVolume",
    "original_firstorder_Mean",
    "original_glcm_Contrast",
    "original_glcm_Idm",
]
MISSING = ["", "N/A", "NaN", "#DIV/0!", "not collected", ".", "?"]


def truth(rng):
    count = int(rng.integers(12, 40))
    table = pd.DataFrame(
        {
            "patient_id": [f"{number:03}" for number in rng.permutation(99)[:count]],
            "centre": rng.permutation(np.resize(["Zürich", "Malmö, Süd", "Köln"], count)),
            "age": rng.integers(30, 90, count).astype(float),
            "sex": rng.permutation(np.resize(["female", "male"], count)),
            "recurrence": rng.permutation(np.resize(["no", "yes"], count)),
            **{name: (rng.normal(size=count) * 10.0**power).round(4) for power, name in enumerate(FEATURES)},
        }
    )
    for name in ("age", "sex", FEATURES[1]):
        table.loc[rng.integers(count), name] = np.nan
    return table


def untidy_rows(table, draw, number):
    missing = draw(st.sampled_from(MISSING))
    pad = draw(st.sampled_from(["", " "]))
    rows = [[name + pad for name in table]]
    for record in table.itertuples(index=False):
        rows.append(
            [missing if pd.isna(v) else number(v) if isinstance(v, float) else v + pad for v in record]
        )
    layout = draw(st.sampled_from(["plain", "legend", "turned"]))
    if layout == "turned" and FEATURES[0] in table:
        rows = [list(row) for row in zip(*rows, strict=True)]
    elif layout == "legend":
        rows.insert(1, ["", *["as measured"] * (table.shape[1] - 1)])
    if draw(st.booleans()):
        rows = [["Lung study, export 3"], [], *rows]
    if draw(st.booleans()):
        rows.insert(len(rows) - 2, [])
        rows += [[], ["* measured before treatment"]]
    return [["", *row] for row in rows] if draw(st.booleans()) else rows


def written(table, name, draw):
    form = draw(st.sampled_from(["text", "text", "text", "excel", "parquet", "sav", "dta"]))
    if form == "excel":
        return workbook(name, Notes=[["Read me"]], Data=untidy_rows(table, draw, float))
    if form == "parquet":
        return SourceFile(name, table.to_parquet())
    if form != "text":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "table"
            getattr(pyreadstat, f"write_{form}")(table, str(path))
            return SourceFile(name, path.read_bytes())
    mark = draw(st.sampled_from(".,"))
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=draw(st.sampled_from(",;\t|")),
        lineterminator=draw(st.sampled_from(["\n", "\r\n", "\r"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    ).writerows(untidy_rows(table, draw, lambda value: repr(value).replace(".", mark)))
    content = text.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return SourceFile(name, gzip.compress(content) if draw(st.booleans()) else content)


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.booleans(), st.data())
def test_every_form_gives_the_same_cohort(seed, in_two_files, data):
    rng = np.random.default_rng(seed)
    table = truth(rng)
    parts = [table]
    if in_two_files:
        shuffled = table[["patient_id", *FEATURES]].sample(frac=1, random_state=seed)
        parts = [table.drop(columns=FEATURES), shuffled.rename(columns={"patient_id": "SubjectID"})]

    cohort = load(*(written(part, f"part {number}", data.draw) for number, part in enumerate(parts)))

    pd.testing.assert_frame_equal(cohort.table.astype(table.dtypes), table, check_exact=True)
    roles = cohort.roles
    assert (roles.id, roles.scanner, str(roles.outcome)) == ("patient_id", "centre", "recurrence is yes")
    assert (roles.clinical, roles.radiomic, cohort.exclusions) == (("age", "sex"), tuple(FEATURES), ())
