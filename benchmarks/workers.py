"""Two workers against one, on the long runs, and whether the results are the same."""

from collections.abc import Iterator
from functools import partial

from benchmarks.common import SIX_CENTRES, demo_250_by_100, duration, print_table, timed
from radiomics_core import api
from radiomics_core.catalogue.warm_up import warm_up

REPEATS = 2


def rows() -> Iterator[list[str]]:
    cohort = demo_250_by_100()
    runs = {
        "CSA, 10 generations, with held-out folds and 5 shuffles": partial(
            api.select, generations=10, shuffles=5
        ),
        "LASSO with 200 bootstraps": api.lasso,
        "Model comparison over 100 splits": api.compare,
    }
    jobs = {name: partial(run, cohort) for name, run in runs.items()}
    jobs["Model comparison over 100 splits, on the six centres"] = partial(api.compare, api.load(SIX_CENTRES))
    for name, run in jobs.items():
        trials = [[timed(partial(run, workers=workers)) for workers in (1, 2)] for _ in range(REPEATS)]
        one, two = (min(trial[side][0] for trial in trials) for side in (0, 1))
        same = trials[0][0][1].model_dump_json() == trials[0][1][1].model_dump_json()
        yield [name, duration(one), duration(two), f"{one / two:.2f}x", "yes" if same else "NO"]


if __name__ == "__main__":
    warm_up()
    print_table(["Run (250 x 100 unless stated)", "One worker", "Two", "Ratio", "Identical"], rows())
