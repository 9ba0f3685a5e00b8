"""What a finished run keeps beside its result, so that it opens whatever becomes of its method."""

import gzip
import json
import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from radiomics_core.catalogue import analysis_of, view_of
from radiomics_core.views import stored
from radiomics_core.views.blocks import Notes, View

if TYPE_CHECKING:
    from radiomics_core.analyses.result import Result


@dataclass(frozen=True)
class StoredRun:
    view: View
    models: list[str]  # the text of a model file for each model that it made or used; for its owner only

    @classmethod
    def of_file(cls, content: bytes) -> Self:
        data = json.loads(gzip.decompress(content))
        return cls(stored.from_data(data["view"]), data["models"])

    def to_file(self) -> bytes:
        data = {"view": stored.to_data(self.view), "models": self.models}
        return gzip.compress(json.dumps(data).encode(), 1)


def file_of_result(result: "Result", content: bytes) -> bytes:
    """`content` is the result's JSON."""
    models = models_in(content)
    try:
        return StoredRun(view_of(result), models).to_file()
    except Exception:  # a fault in a chart must not cost the user a long run
        logging.getLogger(__name__).exception("A run's view could not be stored")
        figures = Notes([f"{name}: {value}" for name, value in result.summary().items()], private=True)
        return StoredRun(View(analysis_of(result).title, [figures]), models).to_file()


def models_in(result: bytes, model_format: int | None = None) -> list[str]:
    """Wherever in a result's JSON they are. By default they are of today's format."""
    texts: list[str] = []

    def collect(record: dict[str, Any]) -> dict[str, Any]:
        if isinstance(record.get("scorer"), dict):
            from radiomics_core.pipeline.frozen import file  # it loads the compiled code

            if record.get("baseline"):  # it came just before, and is a part of this model
                texts.pop()
            texts.append(file.with_header(record, model_format or file.VERSION))
        if isinstance(record.get("frozen_models"), list):
            texts.extend(record["frozen_models"])
        return record

    json.loads(result, object_hook=collect)
    return list(dict.fromkeys(texts))
