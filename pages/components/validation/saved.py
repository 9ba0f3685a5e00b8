"""The user's saved models: choosing, opening from a file, and downloading."""

from collections.abc import Sequence

import streamlit as st

from pages.components import session
from pages.components.render import file_name
from pages.components.text import plain
from radiomics_core.base.settings import Settings
from radiomics_core.pipeline.frozen.file import from_text, to_text
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.views.fit import PATIENT_VALUES
from radiomics_core.workspace.entries import ModelEntry


class Chosen(Settings):
    ids: tuple[str, ...] = ()


def load(entry: ModelEntry) -> RiskModel:
    """Under the name that it has in My work."""
    return from_text(session.workspace().model_text(entry.id), entry.name).model_copy(
        update={"name": entry.name}
    )


def save(model: RiskModel) -> None:
    """It becomes the chosen model on the other tabs."""
    choose_only(session.workspace().save_model(model.name, to_text(model)))


def choose_only(model_id: str) -> None:
    session.remember("models", Chosen(ids=(model_id,)))
    for key in "models.several", "models.one":
        st.session_state.pop(key, None)


def save_button(model: RiskModel, label: str, key: str) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    name = row.text_input("Name of the model", model.name, key=f"{key}.name")
    model = model.model_copy(update={"name": " ".join(name.split()) or model.name})
    if row.button(label, f"{key}.save", type="primary"):
        save(model)
        st.success(plain(f"{model.name} is saved. You can now use it on the Validate and Predict tabs."))
    with row:
        download_button(model, key)


def download_button(model: RiskModel, key: str) -> None:
    place = (
        st.popover("Download", key=f"{key}.warning")
        if model.holds_patient_values
        else st.container(width="content")
    )
    if model.holds_patient_values:
        place.warning(PATIENT_VALUES)
    place.download_button(
        "Download the model file",
        lambda: to_text(model),
        file_name(model.name, "json"),
        "application/json",
        f"{key}.download",
        on_click="ignore",
        icon=":material/download:",
    )


def choose_models(several: bool) -> list[RiskModel]:
    chooser, opener = st.columns([3, 1], vertical_alignment="bottom")
    with opener.popover("Open a model file", icon=":material/upload:", width="stretch"):
        file = st.file_uploader(
            "A model file from Radiomics Workbench", "json", key="models.file", max_upload_size=200
        )
    if file and file.file_id != st.session_state.get("models.opened"):
        save(from_text(file.getvalue(), file.name))
        st.session_state["models.opened"] = file.file_id
    entries = {entry.id: entry for entry in session.workspace().models()}
    if not entries:
        chooser.info("There is no model yet. Freeze one, type in a published one, or open a model file.")
        return []
    before = [id for id in session.remembered("models", Chosen()).ids if id in entries] or list(entries)[:1]
    names = {id: entry.name for id, entry in entries.items()}
    ids: Sequence[str]
    if several:
        ids = chooser.multiselect("Models", names, before, names.__getitem__, "models.several")
        session.remember("models", Chosen(ids=ids))
    else:
        ids = [
            chooser.selectbox("Model", names, list(names).index(before[0]), names.__getitem__, "models.one")
        ]
    return [load(entries[id]) for id in ids]
