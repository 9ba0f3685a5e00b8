"""Typed values that are stored as JSON. Nothing is pickled."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

Array = Annotated[np.ndarray, PlainValidator(np.asarray), PlainSerializer(lambda array: array.tolist())]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants", defer_build=True)
