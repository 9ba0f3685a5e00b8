"""Writes radiomics_core/api/analyses.pyi. Run `python -m tests.write_api_stub` after changing a setting."""

import inspect
import textwrap
from pathlib import Path

from radiomics_core.api import analyses
from radiomics_core.catalogue import ANALYSES

STUB = Path(analyses.__file__).with_suffix(".pyi")
HEADER = "# Written by `python -m tests.write_api_stub`.\n# fmt: off\n"


def stub_text():
    imports, functions = ["from radiomics_core.cohort.cohort import Cohort"], []
    for name in analyses.__all__:
        result = ANALYSES[name].code.result
        imports.append(f"from {result.__module__} import {result.__name__}")
        _, *keywords = inspect.signature(getattr(analyses, name)).parameters.values()
        # Tildes keep a parameter on one line.
        unbroken = [str(keyword).replace(" ", "~").replace("tuple[", "Sequence[") for keyword in keywords]
        lines = textwrap.wrap(", ".join(unbroken), 110, break_on_hyphens=False, break_long_words=False)
        parameters = textwrap.indent("\n".join(["cohort: Cohort, *,", *lines]), "    ")
        parameters = parameters.replace("~", " ").replace(", ...]", "]")
        functions.append(
            f'def {name}(\n{parameters},\n) -> {result.__name__}:\n    """{ANALYSES[name].help}"""'
        )
    parts = [HEADER + "from collections.abc import Sequence", "\n".join(sorted(imports)), *functions]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    STUB.write_text(stub_text())
