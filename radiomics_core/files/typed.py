"""Formats that name and type their own columns: SPSS, Stata, Parquet and data frames."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from radiomics_core.base.phrases import listed
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.files.grid import TEXT, Sheet, trimmed
from radiomics_core.files.layout import unique_names
from radiomics_core.files.limits import MOST_CELLS, MOST_ROWS, check_bytes, check_shape
from radiomics_core.files.missing import CODES, is_missing, numbers_for
from radiomics_core.files.totals import without_totals

_MOST_CODES = 12


def read_frame(name: str, frame: pd.DataFrame) -> Sheet:
    check_shape(name, *frame.shape)
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.rename_axis([level or "" for level in frame.index.names]).reset_index(
            allow_duplicates=True
        )
    names = unique_names([str(name) for name in frame.columns])
    columns, levels = {}, {}
    for column_name, (_, column) in zip(names, frame.items(), strict=True):
        if column.dtype == "category":
            levels[column_name] = _texts(column.cat.categories.to_series()).drop_null().to_pylist()
            column = column.astype(object)
        columns[column_name] = _texts(column)
    return without_totals(Sheet(name, columns, levels=levels), np.arange(1, len(frame) + 1))


def read_parquet(file: SourceFile) -> Sheet:
    from pyarrow import parquet

    source = parquet.ParquetFile(io.BytesIO(file.content))
    layout, schema = source.metadata, source.schema_arrow
    check_shape(file.name, layout.num_rows, layout.num_columns)
    size = sum(layout.row_group(index).total_byte_size for index in range(layout.num_row_groups))
    check_bytes(file.name, size)
    # A text is stored once however often it occurs, so it is measured before it is spelt out.
    texts = [
        field.name for field in schema if field.type in (pa.string(), TEXT, pa.binary(), pa.large_binary())
    ]
    table = parquet.ParquetFile(io.BytesIO(file.content), read_dictionary=texts).read()
    coded = [
        chunk for column in table.columns for chunk in column.chunks if pa.types.is_dictionary(chunk.type)
    ]
    lengths = (pc.binary_length(chunk.dictionary.cast(TEXT)).take(chunk.indices) for chunk in coded)
    check_bytes(file.name, sum(pc.sum(length).as_py() or 0 for length in lengths))
    sheet = read_frame(file.name, table.to_pandas())
    plain = set(unique_names(texts))
    return replace(sheet, levels={name: order for name, order in sheet.levels.items() if name not in plain})


def read_statistical(file: SourceFile, spss: bool, spec: CohortSpec) -> Sheet:
    import pyreadstat

    read = pyreadstat.read_sav if spss else pyreadstat.read_dta
    _, layout = read(io.BytesIO(file.content), metadataonly=True, encoding=spec.encoding)
    rows, columns = layout.number_rows or 0, layout.number_columns or 1
    check_shape(file.name, rows, columns)
    check_bytes(file.name, rows * sum(layout.variable_storage_width.values()))
    most = min(MOST_ROWS, MOST_CELLS // columns) + 1  # not every file states its length
    frame, _ = read(io.BytesIO(file.content), row_limit=most, encoding=spec.encoding)
    missing = []
    for name, labels in layout.variable_value_labels.items():
        codes = sorted(frame[name].dropna().unique())
        reasons = _reasons_for_no_value(codes, labels) if frame[name].dtype.kind in "fiu" else []
        gone = [code for code in reasons if code not in numbers_for(name, spec.not_missing)]
        missing += [f"{name} {code:.10g} '{labels[code]}'" for code in gone]
        frame[name] = frame[name].mask(frame[name].isin(gone))
        codes = [code for code in codes if code not in gone]
        named = [code in labels and code not in reasons for code in codes]
        if any(named) and (len(codes) <= _MOST_CODES or all(named)):
            levels = {code: str(labels.get(code, code)).removesuffix(".0") for code in codes}
            frame[name] = pd.Categorical(frame[name].map(levels), list(dict.fromkeys(levels.values())))
    sheet = read_frame(file.name, frame)
    if missing:
        return sheet.noting(f"labelled codes among numbers are missing (--not-missing): {listed(missing)}.")
    return sheet


def _reasons_for_no_value(values: list[float], labels: dict[float, str]) -> list[float]:
    """The labelled values that are no amounts. Labels such as 0 'never smoked' and 90 '90 or over' are."""
    amounts = [value for value in values if value not in labels]
    if len(amounts) < 2:
        return []
    low, high = amounts[0], amounts[-1]

    def is_apart(code: float) -> bool:
        far = code > high + (high - low) or code < 0 <= low
        return (far or (code in CODES and abs(code) > 9)) and f"{abs(code):.10g}" not in labels[code]

    return [code for code in values if code in labels and (is_missing(labels[code]) or is_apart(code))]


def _texts(column: pd.Series) -> pa.Array:
    if column.dtype.kind == "f":
        whole = column.abs().lt(2**53) & column.mod(1).eq(0)
        if whole.sum() == column.count():  # 12345678901 may be an id, and must not get an exponent
            column = column.astype("Int64")
    if column.dtype.kind in "fiu":
        cells = pa.array(column, from_pandas=True)
        return (cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells).cast(TEXT)
    return trimmed(pa.array(column.astype("str").to_numpy(object, na_value=None), TEXT))
