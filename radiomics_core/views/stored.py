"""A View as JSON values, which need neither its result nor the code that made it.

Stored runs hold these names and each block's fields, so add to them and never rename one.
"""

import json
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from plotly import graph_objects as go

from radiomics_core.views.blocks import (
    Block,
    Chart,
    Fact,
    Facts,
    Heading,
    Notes,
    Paragraph,
    Table,
    Verdict,
    View,
)

KINDS: dict[str, type[Block]] = {
    "verdict": Verdict,
    "facts": Facts,
    "chart": Chart,
    "table": Table,
    "heading": Heading,
    "paragraph": Paragraph,
    "notes": Notes,
}
_NAMES = {kind: name for name, kind in KINDS.items()}


def to_data(view: View) -> dict[str, Any]:
    """It draws every chart."""
    return {"title": view.title, "blocks": [[_NAMES[type(block)], _fields(block)] for block in view.blocks]}


def from_data(data: dict[str, Any]) -> View:
    return View(data["title"], [_block(name, dict(fields)) for name, fields in data["blocks"]])


def _fields(block: Block) -> dict[str, Any]:
    fields = dict(vars(block))
    match block:
        case Facts():
            fields["items"] = [vars(fact) for fact in block.items]
        case Chart():
            fields["draw"] = block.draw().to_json()
        case Table():
            fields["frame"] = [_column_data(name, column) for name, column in block.frame.items()]
    return fields


def _block(name: str, fields: dict[str, Any]) -> Block:
    match name:
        case "facts":
            fields["items"] = [Fact(**fact) for fact in fields["items"]]
        case "chart":
            fields["draw"] = partial(_figure, fields["draw"])
        case "table":
            columns = [_column(**column) for column in fields["frame"]]
            fields["frame"] = pd.concat(columns, axis=1) if columns else pd.DataFrame()
    return KINDS[name](**fields)


def _figure(text: str) -> go.Figure:
    # A later Plotly may have dropped a property.
    return go.Figure(json.loads(text), skip_invalid=True)


def _column_data(name: Any, column: pd.Series) -> dict[str, Any]:
    data = {
        "name": _cell(name),
        "dtype": str(column.dtype),
        "cells": [_cell(cell) for cell in column.tolist()],
    }
    if column.dtype == "category":
        data["levels"] = column.cat.categories.tolist()
    return data


def _column(name: Any, dtype: str, cells: list[Any], levels: list[Any] | None = None) -> pd.Series:
    return pd.Series(cells, name=name, dtype=dtype if levels is None else pd.CategoricalDtype(levels))


def _cell(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, np.number | np.bool_):
        return value.item()
    return None if value is pd.NA or value is pd.NaT else str(value)
