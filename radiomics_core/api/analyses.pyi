# Written by `python -m tests.write_api_stub`.
# fmt: off
from collections.abc import Sequence

from radiomics_core.analyses.baseline import BaselineResult
from radiomics_core.analyses.clearance import ClearanceResult
from radiomics_core.analyses.compare_result import CompareResult
from radiomics_core.analyses.fit import FitResult
from radiomics_core.analyses.harmonise import HarmoniseResult
from radiomics_core.analyses.lasso import LassoResult
from radiomics_core.analyses.outcomes import OutcomesResult
from radiomics_core.analyses.screen import ScreenResult
from radiomics_core.analyses.select import SelectResult
from radiomics_core.analyses.selectors import SelectorsResult
from radiomics_core.cohort.cohort import Cohort

def baseline(
    cohort: Cohort, *,
    harmonisation: str = 'standardise', min_patients: int | None = None, pool_small_scanners: bool = False,
    exempt: Sequence[str] = (), covariates: Sequence[str] = (), reference_scanner: str | None = None,
    workers: int | None = None, scheduler: str | None = None,
) -> BaselineResult:
    """Give the patient flow and the baseline table, for a report."""

def harmonise(
    cohort: Cohort, *,
    harmonisation: str = 'standardise', min_patients: int | None = None, pool_small_scanners: bool = False,
    exempt: Sequence[str] = (), covariates: Sequence[str] = (), reference_scanner: str | None = None,
    false_discovery_rate: float = 0.05, outcome_in_boxplots: bool = False, workers: int | None = None,
    scheduler: str | None = None,
) -> HarmoniseResult:
    """Remove scanner effects, and count the features that still differ by scanner."""

def clearance(
    cohort: Cohort, *,
    seed: int = 0, variation_filter: bool = True, min_variation: float = 0.05, max_shared: float = 0.3,
    max_missing: float = 0.2, harmonisation: str = 'standardise', min_patients: int | None = None,
    pool_small_scanners: bool = False, exempt: Sequence[str] = (), covariates: Sequence[str] = (),
    reference_scanner: str | None = None, min_correlation: float = 0.2, min_rp: float = 0.5,
    max_uncertainty: float = 1.0, significance: float = 0.05, half_splits: int = 100, shuffles: int = 199,
    workers: int | None = None, scheduler: str | None = None,
) -> ClearanceResult:
    """Test whether the features carry any reproducible signal."""

def screen(
    cohort: Cohort, *,
    seed: int = 0, max_correlation: float = 0.7, min_auc: float = 0.6, screen_splits: int = 100,
    max_screened: int | None = None, variation_filter: bool = True, min_variation: float = 0.05,
    max_shared: float = 0.3, max_missing: float = 0.2, harmonisation: str = 'standardise',
    min_patients: int | None = None, pool_small_scanners: bool = False, exempt: Sequence[str] = (),
    covariates: Sequence[str] = (), reference_scanner: str | None = None, workers: int | None = None,
    scheduler: str | None = None,
) -> ScreenResult:
    """List the features that pass the univariable screen."""

def select(
    cohort: Cohort, *,
    as_published: bool = False, outer_folds: int = 5, predictors: str = 'combined', seed: int = 0,
    cutoff: str = 'youden', sensitivity: float = 0.9, variation_filter: bool = True, min_variation: float = 0.05,
    max_shared: float = 0.3, max_missing: float = 0.2, harmonisation: str = 'standardise',
    min_patients: int | None = None, pool_small_scanners: bool = False, exempt: Sequence[str] = (),
    covariates: Sequence[str] = (), reference_scanner: str | None = None, selector: str = 'csa',
    model: str = 'svm-rbf', search_only: bool = False, chance_band: str = 'quick', shuffles: int = 19,
    max_correlation: float = 0.7, search_folds: int = 5, population: int = 100, generations: int = 100,
    mutation_rate: float = 0.5, cloned_share: float = 0.3, clone_factor: float = 1.0, max_candidates: int = 20,
    tune: bool = True, min_auc: float = 0.6, screen_splits: int = 100, max_screened: int | None = None,
    p_enter: float = 0.2, p_stay: float = 0.05, median_splits: bool = False, lasso_correlation: float = 0.9,
    one_se: bool = False, rad_score_terms: int | None = None, unordered: Sequence[str] = (),
    workers: int | None = None, scheduler: str | None = None,
) -> SelectResult:
    """Select variables, and measure the selection on held-out patients."""

def selectors(
    cohort: Cohort, *,
    outer_folds: int = 5, predictors: str = 'combined', seed: int = 0, cutoff: str = 'youden',
    sensitivity: float = 0.9, variation_filter: bool = True, min_variation: float = 0.05, max_shared: float = 0.3,
    max_missing: float = 0.2, harmonisation: str = 'standardise', min_patients: int | None = None,
    pool_small_scanners: bool = False, exempt: Sequence[str] = (), covariates: Sequence[str] = (),
    reference_scanner: str | None = None, max_correlation: float = 0.7, search_folds: int = 5,
    population: int = 100, generations: int = 100, mutation_rate: float = 0.5, cloned_share: float = 0.3,
    clone_factor: float = 1.0, max_candidates: int = 20, tune: bool = True, min_auc: float = 0.6,
    screen_splits: int = 100, max_screened: int | None = None, p_enter: float = 0.2, p_stay: float = 0.05,
    median_splits: bool = False, workers: int | None = None, scheduler: str | None = None,
) -> SelectorsResult:
    """Compare three models under CSA, and three selection methods under the SVM."""

def lasso(
    cohort: Cohort, *,
    as_published: bool = False, bootstraps: int = 200, predictors: str = 'combined', seed: int = 0,
    lasso_correlation: float = 0.9, one_se: bool = False, variation_filter: bool = True,
    min_variation: float = 0.05, max_shared: float = 0.3, max_missing: float = 0.2,
    harmonisation: str = 'standardise', min_patients: int | None = None, pool_small_scanners: bool = False,
    exempt: Sequence[str] = (), covariates: Sequence[str] = (), reference_scanner: str | None = None,
    workers: int | None = None, scheduler: str | None = None,
) -> LassoResult:
    """Fit the LASSO, and validate it by bootstrap."""

def compare(
    cohort: Cohort, *,
    as_published: bool = False, seed: int = 0, cutoff: str = 'youden', sensitivity: float = 0.9,
    variation_filter: bool = True, min_variation: float = 0.05, max_shared: float = 0.3, max_missing: float = 0.2,
    harmonisation: str = 'standardise', min_patients: int | None = None, pool_small_scanners: bool = False,
    exempt: Sequence[str] = (), covariates: Sequence[str] = (), reference_scanner: str | None = None,
    selector: str | None = None,
    models: Sequence[str] = ('rad-score', 'logistic', 'naive-bayes', 'svm-linear', 'random-forest'),
    predictors: Sequence[str] = ('scanner', 'clinical', 'volume', 'clinical+volume', 'radiomic', 'combined'),
    splits: int | None = None, training_share: float = 0.6666666666666666, folds: int | None = None,
    by_scanner: bool = False, useful_gain: float = 0.05, max_correlation: float = 0.7, search_folds: int = 5,
    population: int = 100, generations: int = 100, mutation_rate: float = 0.5, cloned_share: float = 0.3,
    clone_factor: float = 1.0, max_candidates: int = 20, tune: bool = True, min_auc: float = 0.6,
    screen_splits: int = 100, max_screened: int | None = None, p_enter: float = 0.2, p_stay: float = 0.05,
    median_splits: bool = False, lasso_correlation: float = 0.9, one_se: bool = False,
    rad_score_terms: int | None = None, unordered: Sequence[str] = (), workers: int | None = None,
    scheduler: str | None = None,
) -> CompareResult:
    """Compare models and predictors, and test whether radiomics adds anything."""

def outcomes(
    cohort: Cohort, *,
    bootstraps: int = 200, as_published: bool = False, seed: int = 0, cutoff: str = 'youden',
    sensitivity: float = 0.9, variation_filter: bool = True, min_variation: float = 0.05, max_shared: float = 0.3,
    max_missing: float = 0.2, harmonisation: str = 'standardise', min_patients: int | None = None,
    pool_small_scanners: bool = False, exempt: Sequence[str] = (), covariates: Sequence[str] = (),
    reference_scanner: str | None = None, selector: str | None = None,
    models: Sequence[str] = ('rad-score', 'logistic', 'naive-bayes', 'svm-linear', 'random-forest'),
    predictors: Sequence[str] = ('scanner', 'clinical', 'volume', 'clinical+volume', 'radiomic', 'combined'),
    splits: int | None = None, training_share: float = 0.6666666666666666, folds: int | None = None,
    by_scanner: bool = False, useful_gain: float = 0.05, second_positive: Sequence[str] = (),
    max_correlation: float = 0.7, search_folds: int = 5, population: int = 100, generations: int = 100,
    mutation_rate: float = 0.5, cloned_share: float = 0.3, clone_factor: float = 1.0, max_candidates: int = 20,
    tune: bool = True, min_auc: float = 0.6, screen_splits: int = 100, max_screened: int | None = None,
    p_enter: float = 0.2, p_stay: float = 0.05, median_splits: bool = False, lasso_correlation: float = 0.9,
    one_se: bool = False, rad_score_terms: int | None = None, unordered: Sequence[str] = (),
    workers: int | None = None, scheduler: str | None = None,
) -> OutcomesResult:
    """Analyse two definitions of the outcome side by side."""

def fit(
    cohort: Cohort, *,
    predictors: str = 'combined', seed: int = 0, cutoff: str = 'youden', sensitivity: float = 0.9,
    variation_filter: bool = True, min_variation: float = 0.05, max_shared: float = 0.3, max_missing: float = 0.2,
    harmonisation: str = 'standardise', min_patients: int | None = None, pool_small_scanners: bool = False,
    exempt: Sequence[str] = (), covariates: Sequence[str] = (), reference_scanner: str | None = None,
    selector: str | None = None, model: str = 'rad-score', outer_folds: int = 10, max_correlation: float = 0.7,
    search_folds: int = 5, population: int = 100, generations: int = 100, mutation_rate: float = 0.5,
    cloned_share: float = 0.3, clone_factor: float = 1.0, max_candidates: int = 20, tune: bool = True,
    min_auc: float = 0.6, screen_splits: int = 100, max_screened: int | None = None, p_enter: float = 0.2,
    p_stay: float = 0.05, median_splits: bool = False, lasso_correlation: float = 0.9, one_se: bool = False,
    rad_score_terms: int | None = None, unordered: Sequence[str] = (), workers: int | None = None,
    scheduler: str | None = None,
) -> FitResult:
    """Fit a pipeline on all development patients, and freeze it as a model."""
