"""The patient flow and the baseline table."""

from radiomics_core.analyses import baseline
from radiomics_core.analyses.baseline import BaselineResult
from radiomics_core.catalogue.analysis import Code
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.views.baseline import view


def methods(result: BaselineResult) -> str:
    left_out = "".join(
        f" Left out, {count}: {reason[0].lower()}{reason[1:]}."
        for reason, count in result.population.exclusions
    )
    return f"The development cohort had {result.population}.{left_out}"


def evidence(result: BaselineResult) -> Evidence:
    return Evidence(patient_flow=True, characteristics=bool(result.characteristics))


CODE = Code(BaselineResult, baseline.run, view, methods, evidence)
