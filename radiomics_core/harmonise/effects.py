"""How much features and outcomes differ by scanner."""

import numpy as np
from scipy import special

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.solvers.columns import average_ranks, group_moments


def kruskal_wallis(values: Floats, scanner: Ints) -> Floats:
    """Each feature's p-value, corrected for ties; 1 where there is nothing to compare.

    SciPy's takes over three times as long on a wide table with missing values.
    """
    columns = np.ascontiguousarray(values.T)
    ranks, ties = average_ranks(columns, np.argsort(columns, axis=1))
    count, mean_rank, _ = group_moments(np.ascontiguousarray(ranks.T), scanner, scanner.max() + 1)
    n = count.sum(0)
    between = np.nansum(count * (mean_rank - (n + 1) / 2) ** 2, 0)
    total = (n**3 - n - ties) / 12
    freedom = (count > 0).sum(0) - 1
    testable = (total > 0) & (freedom > 0)
    p_values = np.ones(len(n))
    p_values[testable] = special.chdtrc(
        freedom[testable], (n - 1)[testable] * between[testable] / total[testable]
    )
    return p_values


def event_rate_p_value(events: Bools, scanner: Ints) -> float:
    """Pearson's chi-square test that every scanner has the same event rate.

    SciPy's would add 0.3 s to a command, for importing scipy.stats.
    """
    patients = np.bincount(scanner)
    observed, patients = np.bincount(scanner, events)[patients > 0], patients[patients > 0]
    rate = events.mean()
    if len(patients) < 2 or rate in (0, 1):
        return 1.0
    statistic = ((observed - patients * rate) ** 2 / (patients * rate * (1 - rate))).sum()
    return float(special.chdtrc(len(patients) - 1, statistic))


def principal_components(values: Floats) -> Floats:
    """The first two, of the standardised features; a missing value counts as the mean."""
    from sklearn.preprocessing import StandardScaler
    from sklearn.utils.extmath import randomized_svd

    measured = values[:, ~np.isnan(values).all(0)]
    left, singular, _ = randomized_svd(
        np.nan_to_num(StandardScaler().fit_transform(measured)), 2, random_state=0
    )
    return np.pad(left * singular, [(0, 0), (0, 2 - len(singular))])
