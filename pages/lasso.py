"""The sparse model, its coefficients and its optimism."""

import streamlit as st

from pages.components import session
from pages.components.analysis_form import AnalysisForm, next_step

form = AnalysisForm("lasso", session.require_cohort())
st.write("The LASSO builds a short formula by shrinking the weight of every unhelpful variable to zero.")
form.ask("predictors", "bootstraps", predictors=form.predictor_options())
with st.expander("More settings"):
    form.ask("lasso_correlation", "one_se", "as_published")
    form.ask_filter_and_seed()
form.run_in_background("Fit the LASSO")
next_step("comparison", "compare models")
