"""Fit a pipeline on all development patients, and keep it as a model."""

import streamlit as st

from pages.components import session
from pages.components.analysis_form import AnalysisForm
from pages.components.validation.saved import save_button
from radiomics_core.selection.settings import Screening


def show() -> None:
    st.write("Freezing fits a model on all development patients, and fixes it for use on others.")
    form = AnalysisForm("fit", session.require_cohort(), [Screening])
    form.ask("model", "predictors", "selector", predictors=form.predictor_options())
    with st.expander("More settings"):
        form.ask_selector_and_model_settings([form.settings.model])
        form.ask_cutoff()
        form.ask("outer_folds")
        form.ask_filter_and_seed()
    saving = st.container()
    if result := form.run_in_background("Fit the model"):
        with saving:
            save_button(result.model, "Freeze the model", f"{form.key}.{result.model.name}")
