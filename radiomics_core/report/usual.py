"""What a report holds unless the user says otherwise, on the page and on the command line."""

from radiomics_core.analyses.settings import ReportSettings
from radiomics_core.base.settings import Settings
from radiomics_core.catalogue import ANALYSES
from radiomics_core.catalogue.analysis import Analysis
from radiomics_core.cohort.cohort import Cohort


def usual_analyses(cohort: Cohort) -> list[Analysis]:
    return [analysis for analysis in ANALYSES.values() if analysis.usual and analysis.suits(cohort)]


def usual_steps(cohort: Cohort, settings: ReportSettings) -> list[tuple[str, Settings]]:
    """Each analysis takes those of `settings` that it has."""
    steps = {analysis.name: settings.part(analysis.settings) for analysis in usual_analyses(cohort)}
    if settings.csa:
        steps["select"] = settings.part(ANALYSES["select"].settings, selector="csa")
    return [(name, steps[name]) for name in ANALYSES if name in steps]
