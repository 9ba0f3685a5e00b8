"""Is there any reproducible signal?"""

import streamlit as st

from pages.components import session
from pages.components.analysis_form import AnalysisForm, next_step
from radiomics_core.views.clearance import view

cohort = session.require_cohort()
if not cohort.roles.radiomic:
    st.info("Clearance tests radiomic features, and this cohort has none.")
    next_step("selection", "select variables")
    st.stop()

st.write(
    "Before any modelling: do features that go with the outcome in half of the patients do so in the other half?"
)
form = AnalysisForm("clearance", cohort)
form.ask("min_correlation", "min_rp", "max_uncertainty")
with st.expander("More settings"):
    form.ask("significance", "half_splits", "shuffles")
    form.ask_filter_and_seed()
    split = st.columns(3)[0].number_input(
        "Split to show", 1, form.settings.half_splits, key=f"{form.key}.split"
    )

form.show(view(form.run_now(), split))
next_step("selection", "select variables")
