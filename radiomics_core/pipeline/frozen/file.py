"""The model file: JSON with a format version and a checksum. Opening it runs no code."""

import hashlib
import json
from typing import Any

import pandas as pd

from radiomics_core import __version__
from radiomics_core.base.errors import InputError
from radiomics_core.pipeline.frozen.model import RiskModel

FORMAT = "radiomics-workbench model"
VERSION = 2  # 2 added fields that change risks; a file of format 1 lacks them, and their defaults do nothing
LARGEST_FILE = 200_000_000


def to_text(model: RiskModel) -> str:
    return with_header(json.loads(model.model_dump_json()), VERSION)


def with_header(content: dict[str, Any], version: int) -> str:
    """`content` is a model as that version of the format has it."""
    header = {"format": FORMAT, "version": version, "made_with": __version__, "checksum": _checksum(content)}
    return json.dumps(header | {"model": content})


def from_text(text: str | bytes, source: str = "This") -> RiskModel:
    if len(text) > LARGEST_FILE:
        raise InputError(f"{source} is over {LARGEST_FILE // 10**6} MB, so it is not a model file.")
    damaged = InputError(f"{source} is not a model file, or it is damaged. Download or copy it again.")
    try:
        file = json.loads(text)
        if file["format"] != FORMAT:
            raise damaged
        if file["version"] > VERSION:
            raise InputError(
                f"{source} was saved by a newer Radiomics Workbench (model format {file['version']}; this one "
                f"reads up to {VERSION}). Upgrade to open it."
            )
        if file["checksum"] != _checksum(file["model"]):
            raise damaged
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError, KeyError, TypeError):
        raise damaged from None
    try:
        model = RiskModel.model_validate(file["model"])
        typical = pd.DataFrame({item.name: [item.typical] for item in model.inputs}, index=[0])
        model.risks(typical, pd.Series([""]))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            f"{source} holds a model that this installation cannot run. It is damaged, or it uses a method from a "
            "newer Radiomics Workbench."
        ) from None
    return model


def _checksum(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
