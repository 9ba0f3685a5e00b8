"""A second kind of outcome needs a Target and a model. Splits, selectors and tests then work as they are."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
import pytest
from scipy import stats

from radiomics_core import api
from radiomics_core.base.errors import InputError
from radiomics_core.catalogue import view_of
from radiomics_core.cohort.cohort import Outcome
from radiomics_core.evaluation.performance import ROC_GRID
from radiomics_core.models import MODELS
from radiomics_core.models.design import Design
from radiomics_core.models.linear import LinearModel
from radiomics_core.selection.clearance import HalfSplits
from radiomics_core.targets import OUTCOME_KINDS
from radiomics_core.targets.binary.discrimination import auc_with_interval
from radiomics_core.targets.binary.target import Binary
from radiomics_core.targets.target import Regression, Target
from tests.made_up import make_cohort, with_columns, with_roles


@dataclass(frozen=True, eq=False)
class Amount(Target):
    """A number, such as shrinkage in per cent."""

    concordance_key, concordance_label, concordance_help = "c_index", "C-index", ""
    ratio_label, plain_model = "Ratio", "logistic"

    amounts: np.ndarray

    @classmethod
    def of(cls, outcome, table):
        return cls(outcome.events(table) == 1, table.amount.to_numpy())

    @property
    def information(self):
        return len(self)

    def residuals(self):
        return self.amounts - self.amounts.mean()

    def average_score(self):
        return float(self.amounts.mean())

    def regress(self, values, offset=None):
        columns = np.column_stack([np.ones(len(self)), values])
        amounts = self.amounts if offset is None else self.amounts - offset
        beta, _, rank, _ = np.linalg.lstsq(columns, amounts)
        deviance = len(self) * np.log(((amounts - columns @ beta) ** 2).sum())
        return Regression(beta[0], beta[1:], deviance, False, rank)

    def working(self, linear_predictors):
        return self.amounts - linear_predictors, np.ones(len(self))

    def ridge(self, columns, penalties, offset, start=None):
        hat = np.linalg.solve(columns.T @ columns + np.diag(penalties), columns.T)
        return hat @ (self.amounts - offset), np.diag(columns @ hat)

    def concordance(self, scores, groups):
        pairs = (self.amounts[:, None] > self.amounts) & (groups[:, None] == groups)
        return (np.sign(scores[:, None] - scores)[pairs].mean() + 1) / 2

    def fold_concordances(self, folds, groups):
        def mean(scores):
            each = [
                self.take(folds == f).concordance(scores[folds == f], groups[folds == f]) for f in set(folds)
            ]
            return np.mean(each)

        return partial(np.apply_along_axis, mean, 1)

    def univariable_scores(self, features, subsets, groups):
        own = [[self.take(s).concordance(row[s], groups[s]) for s in subsets] for row in features]
        return 0.5 + np.abs(np.array(own) - 0.5)

    def cutoff(self, scores, min_sensitivity):
        return 0.0

    def roc(self, scores, groups):
        return ROC_GRID

    # Only a frozen model needs these.
    risks = linear_predictors = wald_tests = appraise = concordance_estimate = concordance_gain = brier = None


class AmountOutcome(Outcome):
    kind: ClassVar[str] = "amount"


class LeastSquares(LinearModel):
    serves = (Amount,)

    def fit(self, design, target):
        self.intercept_, self.coefficients_, *_ = target.regress(design.values)
        return self


@pytest.fixture
def cohort(monkeypatch):
    """Only the amount has signal, in f03. Least squares stands in for the model called "logistic"."""
    monkeypatch.setitem(OUTCOME_KINDS._paths, "amount", f"{__name__}:Amount")
    monkeypatch.setitem(MODELS._paths, "logistic", f"{__name__}:LeastSquares")
    cohort = make_cohort(100, 6, effect=0)
    signal = cohort.table.groupby("scanner").f03.transform(stats.zscore)
    cohort = with_columns(cohort, amount=2 * signal + np.random.default_rng(1).normal(size=100))
    return with_roles(cohort, outcome=AmountOutcome(column="event", positive=("yes",)))


@pytest.mark.parametrize("selector", ["csa", "forward", "backward", "screen"])
def test_every_selector_finds_its_signal(cohort, selector):
    quick = {"population": 10, "generations": 2, "shuffles": 1, "screen_splits": 5, "outer_folds": 2}
    result = api.select(cohort, selector=selector, model="logistic", predictors="radiomic", **quick)
    assert "f03" in result.selected
    assert result.summary()["held_out_c_index"] > 0.75
    assert "gives C-index" in view_of(result).blocks[0].text


def test_a_comparison_tests_its_gain(cohort):
    result = api.compare(cohort, models="logistic", splits=10, screen_splits=5)
    assert result.gain.verdict == "adds" and result.radiomics_gain.low > 0.15
    assert "sensitivity" not in result.summary()["models"][0]
    assert "held-out C-index" in view_of(result).blocks[0].text


def test_clearance_correlates_with_its_residuals():
    rng = np.random.default_rng(0)
    values, amounts = rng.normal(size=(40, 3)), rng.normal(size=40)
    halves = HalfSplits(Design.of(values), Amount(amounts > 0, amounts), 1, 0)
    first = halves._member[0] == 1
    for found, rows in zip(halves.observed(), [first, ~first], strict=True):
        expected = stats.pearsonr(values[rows], amounts[rows, None], axis=0).statistic
        np.testing.assert_allclose(found[0], expected, atol=1e-6)


@pytest.mark.parametrize("analyse", [partial(api.compare, models="ann"), partial(api.select, model="ann")])
def test_a_model_of_another_kind_is_refused(cohort, analyse):
    with pytest.raises(
        InputError, match=r"Neural network does not suit .* Choose from: logistic, rad-score\."
    ):
        analyse(cohort)


def test_events_may_be_zeros_and_ones_and_nothing_else():
    scores, events = np.array([0.1, 0.4, 0.35, 0.8, 0.2]), np.array([0, 0, 1, 1, 0])
    assert auc_with_interval(scores, events).value == pytest.approx(5 / 6)
    assert Binary(events).concordance(scores, np.zeros(5, np.int64)) == pytest.approx(5 / 6)
    with pytest.raises(ValueError, match="Events must be"):
        Binary(events + 1)
