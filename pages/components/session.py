"""Who is here, and which cohort they have open. All that matters is in the store, so a reload loses nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NoReturn, TypeVar

import streamlit as st

from pages.components.server import server
from radiomics_core.base.errors import InputError
from radiomics_core.base.settings import Settings
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.server.access import User
from radiomics_core.workspace.entries import CohortEntry
from radiomics_core.workspace.store import DiskFull
from radiomics_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from radiomics_core.cohort.cohort import Cohort

Chosen = TypeVar("Chosen", bound=Settings)
_COHORT_ID = "session.cohort_id"
COHORT_PARAMETER = "cohort"


def user() -> User:
    signed_in = server().access.user(st.context.cookies)
    if signed_in is None:
        raise InputError("You have been signed out. Reload the page to sign in again.")
    return signed_in


def workspace() -> Workspace:
    signed_in = user()
    return Workspace(server().store, signed_in.owner, signed_in.seat)


def on_own_machine() -> bool:
    """Whether the user sits at the computer that serves the dashboard, and so may name its folders."""
    return server().settings.access == "none"


def current_cohort_id() -> str | None:
    """A tab keeps its cohort, whatever other tabs open. A new tab starts with the one that was opened last."""
    if st.session_state.get(_COHORT_ID) is None:
        named = workspace().entry(CohortEntry, st.query_params.get(COHORT_PARAMETER))
        st.session_state[_COHORT_ID] = named.id if named else workspace().last_opened()
    return st.session_state[_COHORT_ID]


def current_cohort() -> "Cohort | None":
    cohort = workspace().cohort(current_cohort_id())
    if cohort is None:
        st.session_state[_COHORT_ID] = None
    return cohort


def current_digest() -> str:
    """As stored, which is quicker than working it out."""
    entry = workspace().entry(CohortEntry, current_cohort_id())
    return entry.digest if entry else ""


def current_sources() -> tuple[list[SourceFile], CohortSpec] | None:
    return workspace().sources(current_cohort_id())


def require_cohort(outcome: bool = True) -> "Cohort":
    cohort = current_cohort()
    if cohort is None:
        _send_to_upload("No cohort is open yet. Upload your own, or try a demo cohort.")
    if outcome and cohort.roles.outcome is None:
        _send_to_upload("This page needs an outcome. Choose the outcome column on the Upload page.")
    return cohort


def _send_to_upload(reason: str) -> NoReturn:
    st.info(reason)
    st.page_link("pages/upload.py", label="Go to Upload", icon=":material/upload_file:")
    st.stop()


def open_cohort(cohort: "Cohort", files: Sequence[SourceFile] = (), spec: CohortSpec | None = None) -> None:
    switch_cohort(workspace().save_cohort(cohort, files, spec))


def change_roles(cohort: "Cohort", **roles: object) -> None:
    """Without reading the files again, which a later release might do differently."""
    from radiomics_core.reading.resolved import resolved

    changed = replace(cohort, roles=cohort.roles.model_copy(update=roles))
    if sources := current_sources():
        files, spec = sources
        spec = spec if changed.roles.external else spec.replace(external={})
        open_cohort(changed, files, resolved(spec, changed))
    else:
        open_cohort(changed)


def switch_cohort(cohort_id: str) -> None:
    # Stored work must still open on a full disk.
    with suppress(DiskFull):
        workspace().mark_opened(cohort_id)
    st.session_state[_COHORT_ID] = cohort_id


def remembered(key: str, default: Chosen) -> Chosen:
    if cohort_id := current_cohort_id():
        return workspace().remembered(cohort_id, key, default)
    return st.session_state.get(f"session.remembered.{key}", default)


def remember(key: str, settings: Settings) -> None:
    """Kept with the open cohort; with none, for as long as this tab stays open."""
    if cohort_id := current_cohort_id():
        try:
            workspace().remember(cohort_id, key, settings)
        except DiskFull as error:
            st.toast(str(error))
    else:
        st.session_state[f"session.remembered.{key}"] = settings
