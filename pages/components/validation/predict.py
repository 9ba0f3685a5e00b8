"""Risks for one patient, or for a table of them."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.components import render
from pages.components.text import plain
from pages.components.validation.other_patients import choose_columns, choose_patients
from pages.components.validation.saved import choose_models, save
from radiomics_core.analyses.settings import ApplySettings
from radiomics_core.catalogue import ANALYSES, view_of
from radiomics_core.cohort.cohort import Cohort, Roles
from radiomics_core.figures.explanation import contribution_bars
from radiomics_core.pipeline.frozen.equation import Equation, Patient, Value
from radiomics_core.pipeline.frozen.explaining import contributions
from radiomics_core.pipeline.frozen.file import to_text
from radiomics_core.pipeline.frozen.matching import match
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.pipeline.frozen.stating import equation_of
from radiomics_core.pipeline.frozen.updating import (
    FEWEST_TO_REGISTER,
    register_scanners,
    with_pooled_statistics,
)
from radiomics_core.pipeline.recipe import Matching
from radiomics_core.views.blocks import Block, Chart, Fact, Facts, Verdict, View
from radiomics_core.views.equation import equation_blocks, nomogram_blocks
from radiomics_core.views.wording import RESEARCH_ONLY

_MOST_FIELDS = 40
_TOO_MANY_TO_TYPE = (
    "This model takes {count:,} values per patient, which is too many to type. Give it a table: one row is enough. "
    'For a form to fill in, freeze a Rad-score with "Most features in the Rad-score" set to 5, under More settings.'
)


def show() -> None:
    st.caption(RESEARCH_ONLY)
    for model in choose_models(several=False):
        equation = equation_of(model)
        ways = {"One patient": _one_patient, "A table of patients": _table}
        if not 0 < len(model.inputs) <= _MOST_FIELDS:
            del ways["One patient"]
        if len(model.inputs) > _MOST_FIELDS:
            st.info(_TOO_MANY_TO_TYPE.format(count=len(model.inputs)))
        way = st.radio("Predict for", ways, horizontal=True, key="predict.way")
        scanner = ways[way](model, equation) or next(iter(model.scanners), "")
        blocks = [*nomogram_blocks(equation, model.inputs, scanner), *equation_blocks(equation, scanner)]
        render.show(View("The model", blocks))


def _one_patient(model: RiskModel, equation: Equation | None) -> str | None:
    """Returns the patient's scanner."""
    places, key = st.columns(3), f"predict.{model.name}"
    scanner = (
        places[0].selectbox("Scanner", model.scanners, key=f"{key}.scanner") if model.scanner_column else ""
    )
    patient: dict[str, Value] = {}
    for position, item in enumerate(model.inputs, bool(model.scanner_column)):
        place, label, own = places[position % 3], plain(item.name), f"{key}.input.{item.name}"
        if item.levels:
            patient[item.name] = place.selectbox(label, item.levels, None, key=own)
        else:
            hint = f"Typically {item.typical:.4g}" if item.percentiles else None
            patient[item.name] = place.number_input(
                label, value=None, format="%.10g", placeholder=hint, key=own
            )
    blocks: list[Block] = [Verdict("Fill in the patient's values to see the risk.")]
    if None not in patient.values() or st.toggle("The empty fields are unknown", key=f"{key}.unknown"):
        blocks = _risk(model, equation, patient, scanner)
    render.show(View("One patient", blocks))
    return scanner


def _risk(model: RiskModel, equation: Equation | None, patient: Patient, scanner: str) -> list[Block]:
    cohort = Cohort(pd.DataFrame([{"": "patient", **patient}]), Roles(id=""))
    result = ANALYSES["predict"].run(
        cohort, ApplySettings(frozen_models=[to_text(model)], scanner_name=scanner or None)
    )
    risk, remarks = result.risks[0], [Verdict(text, "caution") for text in result.remarks if text]
    if pd.isna(risk):
        return [*remarks]
    event = f" that {model.outcome}" if model.outcome else ""
    side = (
        ""
        if model.cutoff is None
        else f", {'below' if risk < model.cutoff else 'at or above'} the cut-off of {model.cutoff:.1%}"
    )
    blocks: list[Block] = [Verdict(f"The predicted risk{event}: {risk:.1%}{side}."), *remarks]
    return [*blocks, *_explanation(equation, patient, scanner)] if equation else blocks


def _explanation(equation: Equation, patient: Patient, scanner: str) -> list[Block]:
    draw = partial(contribution_bars, contributions(equation, patient, scanner))
    caption = "Against the typical patient of the worked example."
    chart = Chart("What each variable contributes", draw, caption, private=True)
    if not equation.rad_score:
        return [chart]
    score = sum(equation.working(one, patient, scanner).adds for one in equation.rad_score)
    return [
        Facts([Fact("Rad-score", f"{score:.3f}", "The sum of the features' terms in the equation.")]),
        chart,
    ]


def _table(model: RiskModel, equation: Equation | None) -> str | None:
    """Returns the scanner of the patient who is explained, if one is."""
    cohort = choose_patients([model], "predict", needs_outcome=False)
    matching = choose_columns([model], cohort, f"predict.{cohort.digest[:12]}") if cohort else None
    if cohort is None or matching is None:
        return None
    result = ANALYSES["predict"].run(cohort, matching.part(ApplySettings, frozen_models=[to_text(model)]))
    if result.new_scanners:
        _offer_new_scanners(model, cohort, matching, result.new_scanners)
    render.show(view_of(result))
    if equation is None:
        return None
    scored = {name: row for row, name in enumerate(cohort.ids) if pd.notna(result.risks[row])}
    chosen = st.selectbox(
        "Explain one risk", scored, None, key="predict.explained", placeholder="Choose an id"
    )
    if chosen is None:
        return None
    matched, row = match(model, cohort, matching), scored[chosen]
    scanner = matched.scanners.iloc[row]
    explanation = _explanation(equation, matched.values.iloc[row].to_dict(), scanner)
    render.show(View("One risk", [Verdict(f"The predicted risk: {result.risks[row]:.1%}."), *explanation]))
    return scanner


def _offer_new_scanners(model: RiskModel, cohort: Cohort, matching: Matching, counts: dict[str, int]) -> None:
    st.info(
        plain(
            f"New to this model: {', '.join(counts)}. Keep the way that you validated: the pooled development "
            f"statistics, or the scanner's own, registered from at least {FEWEST_TO_REGISTER} typical patients. Either "
            "saves a copy of the model which can score this scanner from now on."
        )
    )
    large = [name for name, count in counts.items() if count >= FEWEST_TO_REGISTER]
    row = st.container(horizontal=True)
    if row.button("Use the pooled statistics"):
        extended, name = with_pooled_statistics(model, cohort, matching), f"{model.name} (pooled statistics)"
    elif row.button("Register the scanner", disabled=not large):
        extended, name = register_scanners(model, cohort, matching), f"{model.name} + {', '.join(large)}"
    else:
        return
    save(extended.model_copy(update={"name": name[:200]}))
    st.rerun()
