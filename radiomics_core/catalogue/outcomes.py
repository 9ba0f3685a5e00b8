"""Two outcome definitions."""

from radiomics_core.analyses import outcomes
from radiomics_core.analyses.outcomes import OutcomesResult
from radiomics_core.catalogue import analysis_of
from radiomics_core.catalogue.analysis import Code
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.views.outcomes import view


def methods(result: OutcomesResult) -> str:
    second = result.definitions[-1]
    parts = [analysis_of(part).code.methods(part) for _, part in second if part]
    return f"The analyses were repeated with the event that {second.compare.population.outcome}. {' '.join(parts)}"


def evidence(result: OutcomesResult) -> Evidence:
    return Evidence(develops=True, reduces=result.settings.selector != "none", intervals=True)


CODE = Code(
    OutcomesResult, outcomes.run, view, methods, evidence, outcomes.estimate_seconds, outcomes.smaller
)
