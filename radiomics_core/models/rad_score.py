"""The "Rad-score plus clinical" model: a shrunken baseline, and a score learnt from what that leaves unexplained."""

from statistics import median
from typing import Self

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.evaluation.clusters import count_patients
from radiomics_core.models.baseline_coding import coding_of
from radiomics_core.models.design import Design
from radiomics_core.models.linear import LinearModel
from radiomics_core.models.model import Transform
from radiomics_core.models.settings import RadScoring
from radiomics_core.models.shrinkage import Ridge, posterior_mean
from radiomics_core.solvers.columns import group_moments
from radiomics_core.solvers.normal_scores import Knots
from radiomics_core.targets.target import Target


class RadScore(LinearModel[Target]):
    """Linear in log volume and the features' normal scores. Fitted within scanner, so it learns no hospital."""

    serves = (Target,)
    description = (
        "a Rad-score model: ridge logistic regression within scanner on the clinical variables (ordered levels as "
        "trends) and log(volume + its median), plus a Rad-score learnt from the features' normal scores after those "
        "variables were regressed out, with all shrinkage weighed by marginal likelihood"
    )
    selects_variables = True
    is_calibrated = True
    settings: RadScoring = RadScoring()

    def fit(self, design: Design, target: Target) -> Self:
        self._fit_transforms(design)
        columns = self.transformed(design.values)
        centred = _within_scanner(columns, design.scanner)
        offset, share = _scanner_scores(target, design.scanner), count_patients(design.patient) / len(target)

        known = centred[:, ~self.is_feature_]
        variables = [variable for variable in design.variables if variable.kind != "radiomic"]
        coding = coding_of(variables, known, columns[:, ~self.is_feature_].mean(0), self.settings.unordered)
        baseline = np.column_stack([np.ones(len(target)), known @ coding])
        penalties = np.full(baseline.shape[1], _baseline_penalty(baseline[:, 1:], target, offset, share))
        penalties[0] = 1e-6
        beta, leverage = target.ridge(baseline, penalties, offset)
        fitted = offset + baseline @ beta

        self.coefficients_ = np.zeros(len(self.is_feature_))
        if self.is_feature_.any():
            features = centred.compress(self.is_feature_, axis=1)
            weights, explained, penalty, freedom = self._rad_score(features, baseline, target, fitted, share)
            both = np.column_stack([baseline, features @ weights - baseline @ explained])
            beta, _ = target.ridge(both, np.append(penalties, penalty), offset, np.append(beta, 1.0))
            fitted, leverage = offset + both @ beta, leverage + freedom / len(target)
            self.coefficients_[self.is_feature_] = beta[-1] * weights
            beta = beta[:-1] - beta[-1] * explained
        self.coefficients_[~self.is_feature_] = coding @ beta[1:]

        rad_scores = columns @ (self.coefficients_ * self.is_feature_)
        self.rad_score_range_ = [float(rad_scores.min()), float(rad_scores.max())]
        scores = columns @ self.coefficients_
        self.intercept_ = float(target.regress(np.empty((len(target), 0)), scores).intercept)
        residuals, variances = target.working(fitted)
        leverage = leverage.clip(0, 0.9)
        self._left_out = self.intercept_ + scores - residuals / variances * leverage / (1 - leverage)
        return self

    def transformed(self, values: Floats) -> Floats:
        columns = Knots(self.knots_, self.knot_scores_).apply(values, self.is_ranked_.nonzero()[0])
        for column in self.is_logged_.nonzero()[0]:
            columns[:, column] = np.log(np.maximum(values[:, column], 0) + self.volume_shift_)
        return columns

    def transform_of(self, column: int) -> Transform:
        if not self.is_ranked_[column]:
            return Transform(self.volume_shift_ if self.is_logged_[column] else None)
        row = self.is_ranked_[:column].sum()
        at, first = np.unique(self.knots_[row], return_index=True)
        return Transform(knots=(tuple(at.tolist()), tuple(self.knot_scores_[row, first].tolist())))

    def rad_score_range(self) -> tuple[float, float] | None:
        low, high = self.rad_score_range_
        return (low, high) if self.is_feature_.any() else None

    def columns_used(self) -> Bools:
        return self.coefficients_ != 0

    def unseen_scores(self, design: Design, target: Target) -> Floats:
        """One Newton step without each patient, from the leverages. That cannot leave out several rows at once."""
        if count_patients(design.patient) < len(target):
            return super().unseen_scores(design, target)
        return self._left_out

    def _fit_transforms(self, design: Design) -> None:
        owners = design.variable_of_column
        kinds = design.kinds[owners]
        self.is_feature_ = kinds == "radiomic"
        is_volume = (kinds == "volume") & (owners != np.append(-1, owners[:-1]))
        volumes = design.values[:, is_volume]
        self.is_logged_ = is_volume & (volumes > 0).all()
        # Without a shift, the log would set a few tiny tumours further apart than all the large ones.
        self.volume_shift_ = (
            float(f"{median(volumes.ravel().tolist()):.2g}") if self.is_logged_.any() else 0.0
        )
        self.is_ranked_ = self.is_feature_ | (is_volume & ~self.is_logged_)
        each_once = np.unique(design.patient, return_index=True)[1]
        self.knots_, self.knot_scores_ = Knots.of(design.values.T[self.is_ranked_].take(each_once, axis=1).T)

    def _rad_score(
        self, features: Floats, baseline: Floats, target: Target, fitted: Floats, share: float
    ) -> tuple[Floats, Floats, float, float]:
        """The features' weights; the baseline's part of their sum; the penalty that keeps it as shrunk; its freedom."""
        residuals, variances = target.working(fitted)
        root = np.sqrt(variances * share)[:, None]
        known, new, residuals = baseline * root, features * root, residuals * share / root[:, 0]
        slopes = np.linalg.solve(known.T @ known + 1e-8 * np.eye(known.shape[1]), known.T @ new)
        new -= known @ slopes
        total_variance = max(float(np.vdot(new, new) / np.vdot(root, root)), 1.0)
        weights, freedom = posterior_mean(new, residuals, total_variance)
        if self.settings.rad_score_terms:
            weights = _shortened(new, weights, self.settings.rad_score_terms)
        score = new @ weights
        return weights, slopes @ weights, max(float(score @ (residuals - score)), 1e-12) / share, freedom


def _within_scanner(columns: Floats, scanner: Ints) -> Floats:
    _, means, squares = group_moments(columns, scanner, scanner.max() + 1)
    return np.where(squares.any(0), columns - means[scanner], 0.0)


def _scanner_scores(target: Target, scanner: Ints) -> Floats:
    scores = np.empty(len(target))
    for code in np.bincount(scanner).nonzero()[0]:
        own = scanner == code
        scores[own] = target.take(own).average_score()
    return scores


def _baseline_penalty(columns: Floats, target: Target, offset: Floats, share: float) -> float:
    """`share` is patients per row: a patient's lesions or copies weigh as much as one patient."""
    if not columns.any():
        return 1.0
    residuals, variances = target.working(offset)
    root = np.sqrt(variances * share)
    ridge = Ridge(columns * root[:, None], residuals * share / root, np.vdot(columns, columns) / len(columns))
    return 1 / (ridge.likeliest_variance() * share)


def _shortened(columns: Floats, weights: Floats, most: int) -> Floats:
    """The few columns that best rebuild the score, one at a time. They inherit its shrinkage."""
    score, left, chosen = columns @ weights, columns.copy(), []
    # The floor keeps out a column of which little is left, and whose weight would be huge.
    floor = 0.05 * np.einsum("ij,ij->j", columns, columns).max() + 1e-12
    for _ in range(min(most, len(weights))):
        gains = (score @ left) ** 2 / (np.einsum("ij,ij->j", left, left) + floor)
        if gains.max() <= 1e-6 * (score @ score):
            break
        chosen.append(gains.argmax())
        direction = left[:, chosen[-1]] / np.linalg.norm(left[:, chosen[-1]])
        left -= np.outer(direction, direction @ left)
    short = np.zeros_like(weights)
    short[chosen] = np.linalg.lstsq(columns[:, chosen], score)[0]
    return short
