"""Which variables?"""

import streamlit as st

from pages.components import session
from pages.components.analysis_form import AnalysisForm, next_step, open_tab
from radiomics_core.catalogue import view_of
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.selection import SELECTORS
from radiomics_core.selection.settings import Screening


def select(cohort: Cohort) -> None:
    form = AnalysisForm("select", cohort)
    form.ask("selector", "model", "predictors", predictors=form.predictor_options())
    if SELECTORS.settings[form.settings.selector] is Screening:
        form.share(Screening)
    with st.expander("More settings"):
        form.ask_selector_and_model_settings([form.settings.model])
        band = ["chance_band", "shuffles"] if SELECTORS[form.settings.selector].has_chance_band else []
        form.ask("outer_folds", "as_published", *band)
        form.ask_cutoff()
        form.ask_filter_and_seed()
    result = form.run_in_background("Run the selection")
    if result and result.band_skipped:
        always = {f"{form.key}.chance_band": "always"}
        st.button("Set up a run with the chance band", on_click=st.session_state.update, args=[always])


def screen(cohort: Cohort) -> None:
    form = AnalysisForm("screen", cohort, [Screening])
    form.ask("min_auc", "max_correlation", per_row=2)
    # Drawn only when open, which makes the sliders above quicker.
    if (fold := st.expander("More settings", key=f"{form.key}.more", on_change="rerun")).open:
        with fold:
            form.ask("screen_splits", "max_screened")
            form.ask_filter_and_seed()
    form.show(view_of(form.run_now()))


def compare_methods(cohort: Cohort) -> None:
    st.write(
        "Does the choice of model, or of selection method, matter here? This tries three of each, as Zhou 2016 did."
    )
    form = AnalysisForm("selectors", cohort)
    with st.expander("More settings"):
        form.ask(
            "predictors", "population", "generations", "outer_folds", predictors=form.predictor_options()
        )
        form.ask_cutoff()
        form.ask_filter_and_seed()
    form.run_in_background("Compare the methods")


sections = {"Select variables": select, "Univariable screen": screen, "Compare methods": compare_methods}
cohort = session.require_cohort()
with open_tab(list(sections), "selection") as title:
    sections[title](cohort)
next_step("lasso", "fit the LASSO")
next_step("comparison", "compare models")
