"""Typed values that are stored as JSON. Nothing is pickled."""

from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator


def _as_frame(value: Any) -> pd.DataFrame:
    return value if isinstance(value, pd.DataFrame) else pd.DataFrame(value)


def _frame_columns(frame: pd.DataFrame) -> dict[str, list[Any]]:
    return {name: column.tolist() for name, column in frame.items()}


Array = Annotated[np.ndarray, PlainValidator(np.asarray), PlainSerializer(lambda array: array.tolist())]
# The index is not stored; cells are numbers, booleans or text.
Frame = Annotated[pd.DataFrame, PlainValidator(_as_frame), PlainSerializer(_frame_columns)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants", defer_build=True)
