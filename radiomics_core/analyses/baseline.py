"""Who was analysed: the baseline table, by outcome."""

from radiomics_core.analyses.result import Population, Result
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.baseline import Characteristic, compare_groups
from radiomics_core.pipeline.eligibility import for_modelling
from radiomics_core.pipeline.patients import patient_names, target_of
from radiomics_core.pipeline.recipe import Harmonising
from radiomics_core.running.progress import Progress


class BaselineResult(Result):
    settings: Harmonising
    characteristics: list[Characteristic]  # with the event, then without


def run(cohort: Cohort, settings: Harmonising, progress: Progress) -> BaselineResult:
    cohort = for_modelling(cohort, settings)
    table, roles = cohort.table, cohort.roles
    events = target_of(cohort).events
    whose = patient_names(cohort)[events], patient_names(cohort)[~events]
    names = dict.fromkeys(filter(None, [*roles.clinical, roles.volume, roles.scanner]))
    characteristics = [
        compare_groups(name, table[name][events], table[name][~events], whose) for name in names
    ]
    return BaselineResult(
        population=Population.of(cohort), settings=settings, characteristics=characteristics
    )
