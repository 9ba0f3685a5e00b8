"""Do the features tell anything that the baseline does not? A test on all patients, which scores no model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.evaluation.clusters import count_patients
from radiomics_core.evaluation.splits import random_stream
from radiomics_core.pipeline.clinical import ClinicalCoder
from radiomics_core.pipeline.patients import Patients
from radiomics_core.running.progress import checkpoint
from radiomics_core.solvers.columns import average_ranks
from radiomics_core.targets.target import Target

DRAWS = 1999
_DRAWS_AT_A_TIME = 500
_VOLUME_KNOTS = 5
_MOST_STEPS = 6  # a number with no more values than this is taken as a category
_NULL_PENALTY = 4.0  # mild: it only keeps the null model's risks away from 0 and 1
# A feature that the baseline nearly explains is left with the baseline's misfit, which must not be scaled up.
_LEAST_VARIANCE = 0.25
_VARIANCE_SEARCHED = 0.99
_TAIL = 0.025  # above the upper end of a 95% interval


@dataclass(frozen=True, eq=False)
class Unexplained:
    """What a flexible baseline leaves of the outcome and of each feature's normal score, in weighted units."""

    residuals: Floats
    features: Floats
    leverage: Floats
    information: float  # the sum of the weights
    patient: Ints

    @classmethod
    def of(cls, covariates: Floats, features: Floats, target: Target, patient: Ints) -> Self:
        penalties = np.append(1e-6, np.full(covariates.shape[1] - 1, _NULL_PENALTY))
        beta, _ = target.ridge(covariates, penalties, np.zeros(len(target)))
        residuals, variances = target.working(covariates @ beta)
        root = np.sqrt(variances)
        axes, lengths, _ = np.linalg.svd(covariates * root[:, None], full_matrices=False)
        axes = axes[:, lengths > 1e-8 * lengths[0]]
        outcome, weighted = residuals / root, features * root[:, None]
        outcome, weighted = outcome - axes @ (outcome @ axes), weighted - axes @ (axes.T @ weighted)
        return cls(outcome, weighted, (axes**2).sum(1), float(variances.sum()), patient)

    def p_value(self, seed: int, draws: int = DRAWS) -> float:
        """The largest and the summed squared score statistics, against flips of each patient's residuals.

        Flipping assumes nothing of the residuals' variances, and keeps a patient's lesions together.
        """
        variances = np.maximum((self.features**2).sum(0), _LEAST_VARIANCE * self.information)
        parts = []
        for residuals in self._observed_and_flipped(seed, draws):
            checkpoint()
            squares = (residuals @ self.features) ** 2 / variances
            parts.append(np.array([squares.max(1), squares.sum(1)]))
        # Rounded, so that statistics tie where nothing is left to explain.
        ranks = np.sort([np.searchsorted(np.sort(own), own) for own in np.hstack(parts).round(9)], axis=0)
        extremity = ranks[1] + ranks[0] / (draws + 1)
        return float((extremity >= extremity[0]).mean())

    def bound(self) -> "Bound":
        """From how much of the residuals the features' principal axes explain together, whatever the signal's shape."""
        features, residuals = self.features, self.residuals
        if features.shape[1] <= len(features):
            strengths, vectors = np.linalg.eigh(features.T @ features)
            scores = (residuals @ features @ vectors) / np.sqrt(np.maximum(strengths, 1e-12))
        else:
            strengths, vectors = np.linalg.eigh(features @ features.T)
            scores = residuals @ vectors
        axes = 1 + int(np.searchsorted(strengths[::-1].cumsum(), _VARIANCE_SEARCHED * strengths.sum()))
        explained, spare = (scores[-axes:] ** 2).sum(), len(residuals) - self.leverage.sum() - axes
        highest = np.inf
        if spare > axes:
            ratio = explained / axes / (max(residuals @ residuals - explained, 1e-12) / spare)
            too_small = special.fdtr(axes, spare, ratio) <= _TAIL
            highest = 0.0 if too_small else special.ncfdtrinc(axes, spare, _TAIL, ratio)
        usual = special.chndtrinc(special.chdtri(axes, 0.2), axes, _TAIL)
        return Bound(highest / self.information, usual / self.information * count_patients(self.patient))

    def _observed_and_flipped(self, seed: int, draws: int) -> Iterator[Floats]:
        yield self.residuals[None]
        rng, patient = random_stream(seed, "added value"), self.patient
        # Fitting the baseline has shrunk each residual, and the flipped ones are projected again.
        restored = self.residuals / np.sqrt(
            np.maximum(1 - np.bincount(patient, self.leverage)[patient], 0.05)
        )
        for start in range(0, draws, _DRAWS_AT_A_TIME):
            flips = rng.integers(
                2, size=(min(_DRAWS_AT_A_TIME, draws - start), patient.max() + 1), dtype=bool
            )
            yield np.where(flips[:, patient], restored, -restored)


@dataclass(frozen=True)
class Bound:
    """On the variance that features could add to the linear predictor."""

    highest: float  # the upper end of its 95% interval
    usual_times_patients: (
        float  # what 80% of cohorts with no signal stay under, times their number of patients
    )

    def gain_over(self, baseline: float) -> float:
        return float(special.ndtr(np.sqrt(_separation(baseline) + self.highest) / np.sqrt(2))) - max(
            baseline, 0.5
        )

    def patients_to_rule_out(self, gain: float, baseline: float) -> float:
        return self.usual_times_patients / (_separation(max(baseline, 0.5) + gain) - _separation(baseline))


def _separation(concordance: float) -> float:
    """The squared distance between two normal distributions with this AUC."""
    return float(2 * special.ndtri(np.clip(concordance, 0.5, 1 - 1e-9)) ** 2) + 1e-12 * concordance


def normal_scores(values: Floats, scanner: Ints) -> Floats:
    """Within each scanner. A missing value is 0."""
    scores = np.empty(values.shape)
    for code in np.unique(scanner):
        columns = np.ascontiguousarray(values[scanner == code].T)
        ranks = average_ranks(columns, np.argsort(columns, axis=1))[0].T
        scores[scanner == code] = special.ndtri((ranks - 0.5) / (~np.isnan(ranks)).sum(0))
    return np.nan_to_num(scores)


def covariates_of(patients: Patients) -> Floats:
    """A constant, the scanner, every level apart, a bend in every number, and a curve in the volume."""
    scanner = patients.scanner
    parts = [_dummies(scanner)]
    for name, columns in ClinicalCoder().fit(patients).transform(patients).items():
        parts.append(columns)
        first = columns[:, :1]
        if len(np.unique(first)) <= _MOST_STEPS:
            parts.append(_dummies(first[:, 0])[:, 2:])
            continue
        parts.append(normal_scores(first, scanner))
        if name == patients.volume:
            place = special.ndtr(normal_scores(first, np.zeros_like(scanner))) * (_VOLUME_KNOTS - 1)
            parts.append(np.maximum(0, 1 - np.abs(place - np.arange(_VOLUME_KNOTS))))
            parts.append(np.log(first) if first.min() > 0 else first[:, :0])
    columns = np.hstack(parts)
    columns = columns[:, np.ptp(columns, axis=0) > 0]
    return np.column_stack([np.ones(len(scanner)), (columns - columns.mean(0)) / columns.std(0)])


def _dummies(values: Floats | Ints) -> Floats:
    return (values[:, None] == np.unique(values)).astype(float)
