"""Seeded tables whose rows fall into groups: a patient's lesions, or a centre's patients."""

import numpy as np
import pandas as pd


def grouped_table(seed, sizes, name="P{group}_{number}", alike=0.8, facts=None, features=40, factors=5):
    """`alike` is the correlation within a group. Features share a few factors, as real ones do.

    `facts` says who has an age, a sex and an outcome: each "group" or each "row". With None there is no age or sex.
    """
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(len(sizes)), sizes)
    numbers = np.concatenate([np.arange(size) for size in sizes])
    loadings = rng.normal(size=(factors, features)) / np.sqrt(factors)

    def draw(count):
        return rng.normal(size=(count, factors)) @ loadings + 0.5 * rng.normal(size=(count, features))

    values = np.sqrt(alike) * draw(len(sizes))[groups] + np.sqrt(1 - alike) * draw(len(groups))
    ids = [
        name.format(group=group + 1, number=number + 1, letter=chr(97 + number), row=row + 1)
        for row, (group, number) in enumerate(zip(groups, numbers, strict=True))
    ]
    whose = groups if facts == "group" else np.arange(len(groups))
    known = {"id": ids, "outcome": rng.integers(2, size=len(groups))[whose]}
    if facts:
        known["age"] = rng.integers(40, 85, len(groups))[whose]
        known["sex"] = rng.choice(["f", "m"], len(groups))[whose]
    return pd.concat(
        [pd.DataFrame(known), pd.DataFrame(values).add_prefix("original_glcm_F")], axis=1
    ), groups


def same_groups(cohort, groups):
    if cohort.roles.patient is None:
        return False
    return (pd.factorize(cohort.table[cohort.roles.patient])[0] == pd.factorize(groups)[0]).all()
