"""The methods text, written from the settings that each result was really made with."""

import platform
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from radiomics_core import __version__
from radiomics_core.analyses.result import Result
from radiomics_core.base.settings import Seeded
from radiomics_core.catalogue import analysis_of, prose
from radiomics_core.pipeline.recipe import PreparationSettings
from radiomics_core.report.references import REFERENCES
from radiomics_core.views.blocks import Heading, Notes, Paragraph, View

_LIBRARIES = ["numpy", "scipy", "pandas", "numba", "scikit-learn", "statsmodels"]
_CITED = re.compile(rf"\[({'|'.join(REFERENCES)})\]")


def view(results: Sequence[Result]) -> View:
    """A paragraph that two analyses share stands once."""
    paragraphs = dict.fromkeys(text for result in results for text in _paragraphs(result) if text)
    seeds = sorted({result.settings.seed for result in results if isinstance(result.settings, Seeded)})
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    seeded = f", with random seed {' and '.join(map(str, seeds))}" if seeds else ""
    python = platform.python_version()
    software = f"Analyses used Radiomics Workbench {__version__} (Python {python}, {libraries}){seeded}."
    cited = list(dict.fromkeys(key for text in paragraphs for key in _CITED.findall(text)))
    numbered = [_CITED.sub(lambda found: f"[{cited.index(found[1]) + 1}]", text) for text in paragraphs]
    references = Notes([f"[{number}] {REFERENCES[key]}" for number, key in enumerate(cited, 1)])
    return View("Methods", [*map(Paragraph, [*numbered, software]), Heading("References"), references])


def _paragraphs(result: Result) -> Iterator[str]:
    code = analysis_of(result).code
    if isinstance(result.settings, PreparationSettings):
        yield prose.preparation(result.settings, result.population)
    if code.evidence(result).develops:
        yield prose.scoring(result.population)
    yield code.methods(result)
