"""Clearance."""

from radiomics_core.analyses import clearance
from radiomics_core.analyses.clearance import ClearanceResult
from radiomics_core.catalogue.analysis import Code
from radiomics_core.views.clearance import view


def methods(result: ClearanceResult) -> str:
    settings = result.settings
    return (
        f"For clearance [chatterjee], patients were split into stratified halves {settings.half_splits} times. Rp was "
        f"the correlation, across features with |r| > {settings.min_correlation:g} with the outcome in the first half, "
        f"between their r in the two halves. Clearance took a mean Rp above {settings.min_rp:g}, a relative "
        f"uncertainty below {settings.max_uncertainty:g}, and p < {settings.significance:g} for the replicated "
        f"correlation against {settings.shuffles} outcomes shuffled within scanner."
    )


CODE = Code(ClearanceResult, clearance.run, view, methods)
