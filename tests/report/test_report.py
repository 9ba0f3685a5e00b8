import io
import json
import re
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

from radiomics_core import api
from radiomics_core.base.tables import to_csv
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.report import methods, rqs
from radiomics_core.report.checklists import Answers
from radiomics_core.report.document import Report
from radiomics_core.views.blocks import Chart, Paragraph, Table
from tests.made_up import HOSTILE, QUICK, hostile_cohort, make_cohort, quick_result, with_columns


@pytest.fixture(scope="module")
def report():
    cohort = hostile_cohort()
    results = [quick_result(name, cohort) for name in QUICK]
    model = api.fit(cohort, model="svm-rbf").model
    return Report([*results, api.validate(model, cohort), api.predict(model, cohort)])


def test_report_and_workbook_hold_no_id_and_no_patients_value(report):
    book = openpyxl.load_workbook(io.BytesIO(report.workbook()))
    cells = json.dumps([cell.value for sheet in book for row in sheet.iter_rows() for cell in row])
    html, table = report.html().partition("<footer>")[0], hostile_cohort().table
    assert not any(id in html or id in cells for id in table.id.str.removeprefix("<i>"))
    for view in report.views:
        for block in view.public().blocks:
            if isinstance(block, Table):
                assert len(block.frame) < len(table), block.title
            if isinstance(block, Chart):
                sizes = [len(trace.x) for trace in block.draw().data if trace.x is not None]
                assert not {len(table), *table.scanner.value_counts()} & set(sizes), block.title


def test_users_text_stays_text(report):
    html = report.html().partition("<footer>")[0]
    assert "<img" not in html
    assert "&lt;img" in html
    book = openpyxl.load_workbook(io.BytesIO(report.workbook()))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert {HOSTILE["formula"], HOSTILE["array formula"]} <= {cell.value for cell in cells}


def test_csv_defuses_formulas_and_keeps_signs():
    frame = pd.DataFrame({"=a": ["=1+1", "@x", " +cmd", "-", "-3.5"], "b": [-1.0] * 5})
    assert to_csv(frame).decode().replace(",-1.0", "").splitlines() == [
        "'=a,b",
        "'=1+1",
        "'@x",
        "' +cmd",
        "-",
        "-3.5",
    ]


def test_methods_state_the_settings_that_were_used():
    settings = {
        "harmonisation": "combat",
        "covariates": "age",
        "min_auc": 0.65,
        "seed": 7,
        "cutoff": "sensitivity",
    }
    view = methods.view([api.compare(make_cohort(), folds=4, models="random-forest", **settings)])
    text = " ".join(block.text for block in view.blocks if isinstance(block, Paragraph))
    for phrase in (
        "ComBat [1], keeping the effects of age",
        "4-fold",
        "above 0.65",
        "seed 7",
        "90% sensitivity",
        "under 20",
    ):
        assert phrase in text
    assert "Bayes" not in text
    assert view.blocks[-1].items[0].startswith("[1] Johnson")
    assert not re.search(r"\[[a-z]+\]|[{}]", text)


def test_valkemas_ticks_give_21_of_36():
    ticked = "protocol public_protocol segmentations reduction clinical cutoff discrimination discrimination_resampled"
    ticked += " calibration calibration_resampled gold_standard utility open_code"
    answers = (
        rqs.prefilled(Evidence())
        | dict.fromkeys(ticked.split(), rqs.YES)
        | {"validation": "It is a published signature"}
    )
    assert rqs.view(answers).blocks[0].text == "As stated so far: 21 of 36 points (58%)."


def test_checklists_are_prefilled_only_with_what_was_shown_and_the_user_has_the_last_word(report):
    assert report.prefilled.rqs["validation"] == rqs.NO  # it was applied to its own patients
    cohort = make_cohort()
    others = with_columns(make_cohort(seed=1), id="x" + cohort.ids)
    validated = Report([api.validate(api.fit(cohort).model, others)])
    assert (validated.prefilled.rqs["calibration"], validated.prefilled.rqs["phantom"]) == (rqs.YES, rqs.NO)
    answered = replace(validated, answers=Answers(rqs={"prospective": rqs.YES}, stard={"30": "No funding."}))
    assert "No funding." in answered.html()
    assert rqs.score(answered.prefilled.rqs | answered.answers.rqs) == rqs.score(validated.prefilled.rqs) + 7


def test_a_validated_formula_is_stated_with_its_columns():
    model = api.formula("Paper", -1.5, [{"variable": "Years", "coefficient": 0.02}], 0.4)
    result = api.validate([model, model], make_cohort(), column={"Years": "age"})
    tables = {block.title: block.frame for block in api.view_of(result).blocks if isinstance(block, Table)}
    assert tables["Formula: Paper 1"].to_numpy().tolist() == [
        ["Intercept", "", "", "-1.5"],
        ["Years", "age", "", "0.02"],
    ]
    assert "compared by DeLong" in Report([result]).html()
