"""Test models on other patients, and update one that fails."""

import streamlit as st

from pages.components import session
from pages.components.forms import settings_form
from pages.components.render import download_table, file_name
from pages.components.runs import background_result
from pages.components.text import plain
from pages.components.validation.other_patients import choose_columns, choose_patients, with_chosen_outcome
from pages.components.validation.saved import choose_models, save_button
from radiomics_core.analyses.settings import ValidateSettings, Validating
from radiomics_core.analyses.validate import MOST_SUBGROUPS, ValidateResult
from radiomics_core.catalogue import ANALYSES
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.pipeline.frozen.file import to_text
from radiomics_core.pipeline.frozen.merging import merged_sources
from radiomics_core.reading.load import load_cohort
from radiomics_core.views.validate import recalibration_sentence


def show() -> None:
    models = choose_models(several=True)
    stored = choose_patients(models, "validate", needs_outcome=True) if models else None
    if stored is None:
        return
    key = f"validate.{stored.digest[:12]}"
    cohort = with_chosen_outcome(stored, models, key)
    matching = choose_columns(models, stored, key)
    if cohort is None:
        st.info("Choose the outcome, and which of its levels the model predicts.")
    if cohort is None or matching is None:
        return
    with st.expander("More settings"):
        counts = cohort.table.drop(columns=list(cohort.roles.radiomic)).nunique()
        groups = {"subgroup": list(counts.index[counts.between(2, MOST_SUBGROUPS)])}
        chosen = settings_form(
            session.remembered("validate", Validating()),
            ["subgroup", "keep_overlap", "register_scanners"],
            key,
            groups,
        )
        session.remember("validate", chosen)
    settings = chosen.part(
        ValidateSettings, frozen_models=[to_text(model) for model in models], **dict(matching)
    )
    if result := background_result(ANALYSES["validate"], cohort, settings, "Validate"):
        _offer_risks(result, key)
        _offer_updates(result, cohort, key)


def _offer_risks(result: ValidateResult, key: str) -> None:
    """Outside the view, so that no link or report can hold them."""
    row = st.container(horizontal=True)
    for position, model in enumerate(result.models):
        whose = f": {model.name}" if len(result.models) > 1 else ""
        with row:
            download_table(
                plain(f"Download each {result.population.unit}'s risk{whose}"),
                result.table(position),
                file_name(f"risks {model.name}", "csv"),
                key=f"{key}.risks.{position}",
            )


def _offer_updates(result: ValidateResult, cohort: Cohort, key: str) -> None:
    st.subheader("Update the model", anchor=False)
    if result.overlap_was_scored:
        st.caption("Updating needs patients that the model has not seen.")
        return
    names = [model.name for model in result.models]
    name = st.selectbox("Model to update", names, key=f"{key}.update") if len(names) > 1 else names[0]
    model = result.models[names.index(name)]
    way = "scanners registered" if model.is_registered else "pooled statistics"
    if model.new_scanners and model.kept:
        other = ' "Register new scanners", under More settings, chooses the way.' if model.registered else ""
        st.write(
            f"To predict on the new scanners, keep the model as it was validated: with the {way}.{other}"
        )
        kept = model.kept.model_copy(update={"name": f"{name} ({way})"})
        save_button(kept, "Keep the model as validated", f"{key}.{name}.{way}.kept")
    st.write(plain(recalibration_sentence(model)))
    save_button(model.updated, "Save the recalibrated model", f"{key}.{name}.{way}.updated")

    current = session.current_cohort()
    if current is None or (current.ids.equals(cohort.ids) and not current.roles.external):
        return
    st.write(
        "If it does not separate the outcomes, recalibrating cannot help. Merge these patients with the open cohort "
        "and develop again: the new model gets its own held-out estimate, and needs other patients for its validation."
    )
    if st.button("Merge the cohorts", f"{key}.merge"):
        if current.ids.equals(cohort.ids):
            roles = current.roles
            mark = (
                [roles.external.column] if roles.external and roles.external.column != roles.scanner else []
            )
            session.change_roles(current, external=None, ignored=(*roles.ignored, *mark))
        else:
            files, spec = merged_sources(current, cohort, result.settings)
            session.open_cohort(load_cohort(files, spec), files, spec)
        st.switch_page("pages/upload.py")
