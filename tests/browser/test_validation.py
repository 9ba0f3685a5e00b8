"""From a validation on a new scanner to the same risks on the Predict tab."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from radiomics_core import api
from radiomics_core.pipeline.frozen.file import to_text
from tests.browser.dashboard import button, download, pick, settle


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=role == "tab").first.click()
    settle(page)


def test_predict_keeps_whichever_way_was_validated(server, new_page, shared):
    file = shared / "data/cohorts/head_neck_opc_hn1_ct.csv"
    cohort = api.load(file, outcome="death_3y", external={"split": "external"})
    server.open_cohort(cohort)
    server.workspace().save_model("Frozen", to_text(api.fit(cohort, outer_folds=3).model))
    page = new_page(f"{server.url}/validation")

    def validated():
        press(page, "Validate")
        expect(button(page, "Keep the model as validated")).to_be_visible()
        settle(page)
        return pd.read_csv(download(page, "Download each patient's risk").path(), index_col=0).risk

    def predicted(patients):
        expect(page.get_by_text("gives a risk for 468 of 469")).to_be_visible()
        settle(page)
        return pd.read_csv(download(page, "CSV").path(), index_col=0).Risk[patients]

    press(page, "Validate", "tab")
    pooled = validated()
    expect(page.get_by_test_id("stAlert").filter(has_text="its own baseline")).to_be_visible()
    page.get_by_text("More settings", exact=True).click()
    page.get_by_text("Register new scanners", exact=True).click()
    settle(page)
    registered = validated()
    assert not np.allclose(pooled, registered)
    press(page, "Keep the model as validated")

    press(page, "Predict", "tab")
    page.get_by_text("A table of patients").click()
    pick(page, page.get_by_role("combobox", name="Patients"), "The open cohort")
    np.testing.assert_allclose(predicted(registered.index), registered)

    pick(page, page.get_by_role("combobox", name="Model"), "Frozen", exact=True)
    press(page, "Use the pooled statistics")
    np.testing.assert_allclose(predicted(pooled.index), pooled)
