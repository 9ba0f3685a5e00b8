"""Which model, and does radiomics add anything?"""

import streamlit as st

from pages.components import session
from pages.components.analysis_form import AnalysisForm, next_step, open_tab
from pages.components.text import plain
from radiomics_core.analyses.compare_result import VERDICT_MODEL
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.selection.settings import Screening

SCHEMES = ["Repeated splits", "k-fold", "Leave one scanner out"]


def ask_comparison(form: AnalysisForm) -> None:
    form.ask("models", per_row=1)
    with st.expander("More settings"):
        ask_scheme(form)
        form.ask("useful_gain", "selector", "as_published")
        form.ask_selector_and_model_settings([VERDICT_MODEL, *form.settings.models])
        form.ask("predictors", per_row=1)
        form.ask_cutoff()
        form.ask_filter_and_seed()


def ask_scheme(form: AnalysisForm) -> None:
    first, second, third = st.columns(3)
    current = 2 if form.settings.by_scanner else 1 if form.settings.folds else 0
    scheme = SCHEMES.index(first.selectbox("Validation", SCHEMES, current, key=f"{form.key}.scheme"))
    splits = folds = None
    if scheme == 0:
        with second:
            splits = form.widget("splits")
        with third:
            form.set(training_share=form.widget("training_share"))
    if scheme == 1:
        form.set(splits=None, by_scanner=False, folds=form.settings.folds or 10)
        with second:
            folds = form.widget("folds") or 10
    form.set(splits=splits, folds=folds, by_scanner=scheme == 2)


def compare(cohort: Cohort) -> None:
    form = AnalysisForm("compare", cohort, [Screening])
    ask_comparison(form)
    if len(cohort.roles.clinical) > 1:
        st.caption(
            "To compare with stage alone, or any fewer clinical variables, keep only those on the Upload page."
        )
    form.run_in_background("Compare the models")


def two_outcomes(cohort: Cohort) -> None:
    outcome = cohort.roles.outcome
    levels = list(cohort.table[outcome.column].cat.categories) if outcome else []
    if len(levels) < 3:
        st.info(
            "Two definitions need an outcome column with three or more levels, such as a regression grade."
        )
        return
    st.write(plain(f"First definition: {outcome}."))
    form = AnalysisForm("outcomes", cohort, [Screening])
    form.ask("second_positive", "bootstraps", per_row=2, second_positive=levels)
    ask_comparison(form)
    if form.settings.second_positive:
        form.run_in_background("Analyse both definitions")
    else:
        st.info("Choose the levels that count as the event in the second definition.")


sections = {"Compare models": compare, "Two outcome definitions": two_outcomes}
cohort = session.require_cohort()
with open_tab(list(sections), "comparison") as title:
    sections[title](cohort)
next_step("validation", "freeze and validate a model")
next_step("report", "write the report")
