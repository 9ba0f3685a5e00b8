"""Do the scanners differ, and did the correction work?"""

import streamlit as st

from pages.components import session
from pages.components.analysis_form import AnalysisForm, next_step
from radiomics_core.base.tables import to_csv
from radiomics_core.cohort.families import is_shape_feature
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.views.harmonise import most_affected, view

cohort = session.require_cohort(outcome=False)
if not cohort.roles.radiomic:
    st.info("This cohort has no radiomic features, so there is nothing to harmonise.")
    next_step("selection", "select variables")
    st.stop()

form = AnalysisForm("harmonise", cohort)
method_column, minimum_column, feature_column = st.columns(3)
with method_column:
    method = form.widget("harmonisation")
with minimum_column:
    form.set(min_patients=form.widget("min_patients"))

with st.expander("More settings"):
    covariates, reference = (), None
    if HARMONISERS[method].takes_covariates:
        left, right = st.columns(2)
        with left:
            covariates = form.widget("covariates", cohort.roles.clinical)
        with right:
            reference = form.widget("reference_scanner", sorted(cohort.development().scanners.unique()))
    form.set(harmonisation=method, covariates=covariates, reference_scanner=reference)
    form.ask(
        "false_discovery_rate",
        "pool_small_scanners",
        *(["outcome_in_boxplots"] if cohort.roles.outcome else []),
    )
    form.ask("exempt", per_row=1, exempt=cohort.roles.radiomic)
    shape = [name for name in cohort.roles.radiomic if is_shape_feature(name)]
    if shape:
        st.button(
            f"Leave the {len(shape)} shape and size features as measured",
            on_click=st.session_state.update,
            args=[{f"{form.key}.exempt": list(dict.fromkeys([*form.settings.exempt, *shape]))}],
        )

result = form.run_now()
feature = feature_column.selectbox(
    "Feature to show",
    result.features,
    result.features.index(most_affected(result)),
    key=f"{form.key}.feature",
)
form.show(view(result, feature))
st.download_button(
    "Download the harmonised table",
    lambda: to_csv(result.table()),
    "harmonised.csv",
    "text/csv",
    help="Harmonised on all these patients. The models here redo it inside each training set, so keep using "
    "the original file for them.",
    on_click="ignore",
    icon=":material/download:",
)
next_step("clearance", "test for signal")
