"""What the direct test is given of a cohort: the features, and all else that could pass for them."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import special

from radiomics_core.analyses.study import Study
from radiomics_core.cohort import vocabulary
from radiomics_core.evaluation.clusters import count_patients, one_row_each
from radiomics_core.pipeline.added_value import Bound, Unexplained, covariates_of, normal_scores
from radiomics_core.pipeline.patients import Column, Patients, id_order

_MOST_LEVELS = 50
_MAY_CONFOUND = 0.01  # a chance link costs power if it is allowed for
_BEND_P, _BEND_DRAWS = 0.02, 199


class DirectTest(NamedTuple):
    p_value: float
    bound: Bound
    allowed_for: list[str]  # other hospital and acquisition columns
    bends: bool  # both high and low values of some features go with the outcome, which the bound cannot see

    @classmethod
    def of(cls, study: Study, seed: int) -> Self:
        """The bound takes one row from each patient, since it assumes that rows are independent."""
        patients, confounders = _with_known_volumes(study.patients), _confounders(study)
        kept = [name not in study.set_aside and name != patients.volume for name in patients.features]
        if not any(kept):
            return cls(1.0, Bound(0.0, 0.0), [], False)
        patients = replace(patients, clinical=patients.clinical | confounders)

        def unexplained(own: Patients) -> tuple[Unexplained, Unexplained]:
            scores = normal_scores(own.radiomic[:, kept], own.scanner)
            distances = normal_scores(np.abs(scores).round(12), own.scanner)
            both = Unexplained.of(covariates_of(own), np.hstack([scores, distances]), own.target, own.patient)
            straight, folded = np.hsplit(both.features, 2)
            return replace(both, features=straight), replace(both, features=folded)

        everyone, folded = unexplained(patients)
        independent = everyone
        if count_patients(patients.patient) < len(patients):
            independent = unexplained(
                patients.take(one_row_each(patients.patient, np.zeros_like(patients.patient)))
            )[0]
        bends = folded.p_value(seed, _BEND_DRAWS) <= _BEND_P
        return cls(everyone.p_value(seed), independent.bound(), list(confounders), bends)


def _with_known_volumes(patients: Patients) -> Patients:
    """A missing volume follows the feature that ranks most like it, or that feature would be credited with it."""
    volume = patients.clinical[patients.volume].values if patients.volume else np.empty(0)
    missing = np.isnan(volume)
    if patients.volume is None or missing.all() or not missing.any():
        return patients
    scores = normal_scores(np.column_stack([volume, patients.radiomic]), np.zeros_like(patients.scanner))
    own, features = scores[~missing, 0], scores[:, 1:]
    usable = np.flatnonzero(~np.isnan(patients.radiomic[missing]).all(0) & features[~missing].any(0))
    if not len(usable):
        return patients
    slopes = own @ features[~missing][:, usable] / (features[~missing][:, usable] ** 2).sum(0)
    best = np.abs(slopes * features[~missing][:, usable].std(0)).argmax()
    filled = volume.copy()
    filled[missing] = np.quantile(
        volume[~missing], special.ndtr(slopes[best] * features[missing, usable[best]])
    )
    columns = {
        patients.volume: Column(filled, None),
        f"{patients.volume}: missing": Column(missing * 1.0, None),
    }
    return replace(patients, clinical=patients.clinical | columns)


def _confounders(study: Study) -> dict[str, Column]:
    """Unused columns such as the centre or the protocol, where they go with the outcome within scanner."""
    cohort, patients = study.cohort, study.patients
    names = [
        name for name in cohort.roles.ignored if name in vocabulary.SCANNER or name in vocabulary.ACQUISITION
    ]
    scanners, found = pd.get_dummies(patients.scanner).to_numpy(float), {}
    for name in sorted(names):
        levels = cohort.table[name].iloc[id_order(cohort)].astype("str").fillna("").astype("category")
        if not 1 < len(levels.cat.categories) <= min(_MOST_LEVELS, len(levels) / 4):
            continue
        without = patients.target.regress(scanners)
        full = patients.target.regress(np.hstack([scanners, pd.get_dummies(levels).to_numpy(float)]))
        freedom = full.rank - without.rank
        if freedom > 0 and special.chdtrc(freedom, max(without.deviance - full.deviance, 0)) < _MAY_CONFOUND:
            found[name] = Column.of(levels)
    return found
