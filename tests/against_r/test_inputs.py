import json

import pandas as pd

from tests.against_r.draws import draws_on
from tests.against_r.files import COHORT, DRAWS


def test_r_was_given_the_splits_that_the_product_draws():
    """If the draws change on purpose, make the inputs and the answers again: see make_inputs.py."""
    given = json.loads(DRAWS.read_text())
    assert [name for name, drawn in draws_on(pd.read_csv(COHORT)).items() if drawn != given[name]] == []
