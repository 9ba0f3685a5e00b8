"""Feature selection."""

from radiomics_core.analyses import select
from radiomics_core.analyses.select import SelectResult
from radiomics_core.analyses.settings import SelectSettings
from radiomics_core.catalogue import prose
from radiomics_core.catalogue.analysis import Code
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.pipeline.recipe import PREDICTORS
from radiomics_core.views.select import view


def methods(result: SelectResult) -> str:
    settings = result.settings
    predictors = PREDICTORS[settings.predictors].lower()
    text = f"The {predictors} predictors went into {prose.pipeline(settings, settings.model)}."
    if result.held_out:
        text += f" The held-out AUC came from repeating this in {settings.outer_folds} outer folds."
    if result.chance_traces:
        text += f" The search was also run on {len(result.chance_traces)} shuffled outcomes."
    return text + prose.published(settings)


def evidence(result: SelectResult) -> Evidence:
    return Evidence(develops=True, reduces=result.settings.selector != "none", intervals=True)


def repeated_by(result: SelectResult) -> SelectSettings:
    """Whether the chance band was quick enough depends on the computer, so what happened is written down."""
    if result.settings.chance_band != "quick":
        return result.settings
    return result.settings.replace(chance_band="always" if result.chance_traces else "never")


CODE = Code(
    SelectResult, select.run, view, methods, evidence, select.estimate_seconds, select.smaller, repeated_by
)
