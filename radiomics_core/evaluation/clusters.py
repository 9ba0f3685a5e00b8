"""Several rows from one patient tell less than as many patients would. `patient` numbers each row's patient."""

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints


def count_patients(patient: Ints) -> int:
    return int(np.count_nonzero(np.bincount(patient)))


def one_row_each(patient: Ints, group: Ints | Bools) -> Bools:
    """Each patient's first row in each group: what a test between the groups may treat as independent."""
    first = np.unique(patient * (int(group.max(initial=0)) + 1) + group, return_index=True)[1]
    return np.bincount(first, minlength=len(patient)) > 0


def design_effect(influence: Floats, patient: Ints | None) -> float:
    """By how much the variance of an estimate exceeds that from independent rows; at least 1.

    `influence` is each row's part in the estimate's error. As in Korn and Graubard's effective sample size, the
    factor also makes up for a normal quantile where few patients call for Student's.
    """
    from scipy import special  # the Upload page imports this module, and must start quickly

    if patient is None:
        return 1.0
    rows, patients = len(patient), count_patients(patient)
    if patients == rows:
        return 1.0
    if patients == 1 or not influence.any():
        return rows / patients
    together = (np.bincount(patient, influence) ** 2).sum() * patients / (patients - 1)
    apart = (influence**2).sum() * rows / (rows - 1)
    quantiles = special.stdtrit(patients - 1, 0.975) / special.stdtrit(rows - 1, 0.975)
    return float(max(1.0, together / apart) * quantiles**2)
