"""Small generated cohorts for tests."""

from dataclasses import replace

import numpy as np
import pandas as pd

from radiomics_core.catalogue import ANALYSES
from radiomics_core.cohort.cohort import Cohort, Outcome, Roles

QUICK = {
    "harmonise": {},
    "clearance": {"half_splits": 10, "shuffles": 20},
    "screen": {},
    "select": {"population": 10, "generations": 3, "shuffles": 2, "as_published": True},
    "selectors": {"population": 4, "generations": 1, "outer_folds": 2},
    "lasso": {"bootstraps": 4, "as_published": True},
    "compare": {"splits": 3, "as_published": True},
    "fit": {"outer_folds": 3},
    "baseline": {},
    "outcomes": {"splits": 2, "bootstraps": 2, "second_positive": ("no",)},
}


def make_cohort(patients=120, features=12, rates=(0.4, 0.4), effect=1.0, seed=0, missing=0.0):
    """One scanner per event rate. f00 rises with the event and f01 falls; the other features are noise."""
    rng = np.random.default_rng(seed)
    scanner = np.arange(patients) % len(rates)
    events = rng.random(patients) < np.array(rates)[scanner]
    values = rng.normal(size=(patients, features))
    values[:, :2] += effect * np.outer(events, [1, -1])[:, :features]
    shape = len(rates), features
    values = values * rng.uniform(0.5, 2, shape)[scanner] + rng.normal(3, 2, shape)[scanner]
    values[rng.random(values.shape) < missing] = np.nan
    names = [f"f{index:02}" for index in range(features)]
    table = pd.DataFrame(values, columns=names).assign(
        id=[f"p{index:04}" for index in range(patients)],
        scanner=pd.Categorical([f"s{code}" for code in scanner]),
        event=pd.Categorical(np.where(events, "yes", "no")),
        age=rng.normal(60, 10, patients),
        stage=pd.Categorical(rng.choice(["I", "II", "III"], patients)),
        volume=rng.lognormal(size=patients),
    )
    roles = Roles(
        id="id",
        outcome=Outcome(column="event", positive=("yes",)),
        scanner="scanner",
        volume="volume",
        clinical=("age", "stage"),
        radiomic=tuple(names),
    )
    return Cohort(table, roles)


def with_columns(cohort, **columns):
    return replace(cohort, table=cohort.table.assign(**columns))


def with_roles(cohort, **roles):
    return replace(cohort, roles=cohort.roles.model_copy(update=roles))


def with_shuffled_outcome(cohort, seed):
    """Shuffled within scanner, so that each scanner keeps its event rate."""
    rng, outcome = np.random.default_rng(seed), cohort.table[cohort.roles.outcome.column]
    rows = pd.Series(range(len(cohort))).groupby(cohort.scanners).transform(rng.permutation)
    return with_columns(cohort, **{outcome.name: outcome.array[rows.to_numpy()]})


def quick_result(name, cohort, progress=None):
    return ANALYSES[name].run(cohort, ANALYSES[name].settings(**QUICK[name]), progress)


HOSTILE = {
    "html": "<img src=//outside.invalid/a>",
    "markdown": "![x](http://outside.invalid/b.png) **bold** :red[x] $y$ www.outside.invalid",
    "link": '<a href="http://outside.invalid">%{x}</a></script>',
    "formula": "=HYPERLINK(1)",
    "array formula": "{=1+1}",
}


def hostile_cohort():
    """Column names, levels and ids that look like HTML, Markdown or spreadsheet formulas."""
    cohort = make_cohort(131, effect=1.5)
    names = {
        "f00": HOSTILE["html"],
        "f01": HOSTILE["markdown"],
        "age": HOSTILE["formula"],
        "event": "<b>event</b>",
    }
    table = cohort.table.assign(
        id="<i>" + cohort.ids,
        scanner=cohort.table.scanner.cat.rename_categories([HOSTILE["link"], HOSTILE["html"]]),
        stage=cohort.table.stage.cat.rename_categories(
            ["`I`", HOSTILE["array formula"], HOSTILE["markdown"]]
        ),
    )
    return with_roles(
        replace(cohort, table=table.rename(columns=names), name=HOSTILE["markdown"]),
        outcome=Outcome(column=names["event"], positive=("yes",)),
        clinical=(names["age"], "stage"),
        radiomic=tuple(names.get(name, name) for name in cohort.roles.radiomic),
    )
