"""An analysis's settings on a page: remembered for the cohort, and partly shared between pages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st

from pages.components import session
from pages.components.forms import Options, setting_widget, settings_form
from pages.components.render import show
from pages.components.runs import background_result, form_key
from pages.components.share import share_button
from pages.components.text import plain
from radiomics_core.base.settings import Seeded, Settings
from radiomics_core.catalogue import ANALYSES
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.models import MODELS
from radiomics_core.models.settings import RadScoring
from radiomics_core.pipeline.predictors import equivalent_sets
from radiomics_core.pipeline.recipe import PREDICTORS, Filtering, Harmonising
from radiomics_core.selection import SELECTORS
from radiomics_core.views.blocks import View
from radiomics_core.workspace.stored_settings import SHARED


class AnalysisForm:
    """Harmonisation, the feature filter and the seed hold for every page, and so do the groups in `sharing`."""

    def __init__(self, name: str, cohort: Cohort, sharing: Sequence[type[Settings]] = ()) -> None:
        self.analysis, self.cohort = ANALYSES[name], cohort
        self.key = form_key(self.analysis)
        self.settings: Any = session.remembered(name, self.analysis.settings())
        self._shared: list[type[Settings]] = []
        groups: list[type[Settings]] = [Harmonising, Filtering, Seeded, *sharing]
        for group in groups:
            self.share(group)
        self._forget_what_the_cohort_lacks()

    def _forget_what_the_cohort_lacks(self) -> None:
        """Column roles may have changed on the Upload page since the settings were made."""
        settings, roles = self.settings, self.cohort.roles
        reference = settings.reference_scanner
        self.set(
            exempt=tuple(name for name in settings.exempt if name in roles.radiomic),
            covariates=tuple(name for name in settings.covariates if name in roles.clinical),
            reference_scanner=reference if reference and reference in set(self.cohort.scanners) else None,
        )
        if settings.holds(RadScoring):
            self.set(unordered=tuple(name for name in settings["unordered"] if name in roles.clinical))

    def share(self, group: type[Settings]) -> None:
        if self.settings.holds(group):
            self._shared.append(group)
            self.set(**dict(session.remembered(SHARED[group], group())))

    def set(self, **changes: Any) -> None:
        self.settings = self.settings.replace(**changes)

    def ask(self, *names: str, per_row: int = 3, **options: Options) -> None:
        self.settings = settings_form(self.settings, names, self.key, options, per_row)

    def widget(self, name: str, options: Options | None = None) -> Any:
        """Draw one setting without taking its value yet, for settings that must change together."""
        return setting_widget(self.analysis.settings, name, self.settings[name], self.key, options)

    def ask_filter_and_seed(self) -> None:
        self.ask(*(Filtering.controls() if self.cohort.roles.radiomic else []), "seed")

    def ask_selector_and_model_settings(self, models: Sequence[str]) -> None:
        """Only those that the chosen ones read."""
        groups = [SELECTORS.settings[self.settings.selector_for(model)] for model in models]
        groups += [MODELS.settings[model] for model in models]
        self.ask(
            *dict.fromkeys(name for group in groups for name in group.controls()),
            unordered=self._categories(),
        )

    def _categories(self) -> list[str]:
        return [name for name in self.cohort.roles.clinical if self.cohort.table[name].dtype == "category"]

    def ask_cutoff(self) -> None:
        rule, level, _ = st.columns(3)
        with rule:
            self.set(cutoff=self.widget("cutoff"))
        if self.settings.cutoff == "sensitivity":
            with level:
                self.set(sensitivity=self.widget("sensitivity"))

    def predictor_options(self) -> dict[str, str]:
        """The sets that this cohort has. The fullest goes by its own name here, so the setting is changed too."""
        sets = equivalent_sets(self.cohort.roles)
        if isinstance(self.settings.predictors, str) and sets:
            self.set(predictors=sets.get(self.settings.predictors, sets["combined"]))
        return {name: PREDICTORS[name] for name in sets.values()}

    def remember(self) -> None:
        session.remember(self.analysis.name, self.settings)
        for group in self._shared:
            session.remember(SHARED[group], self.settings.part(group))

    def run_now(self) -> Any:
        self.remember()
        with st.spinner("Calculating..."):
            return self.analysis.run(self.cohort, self.settings)

    def show(self, view: View) -> None:
        show(view)
        share_button(view, self.key, self.settings)

    def run_in_background(self, button_label: str) -> Any:
        self.remember()
        if self.cohort.roles.scanner and self.cohort.roles.radiomic:
            method = HARMONISERS.labels[self.settings.harmonisation]
            st.caption(
                plain(
                    f"Scanner effects: {method}. The Harmonisation page shows whether that helps, and changes it."
                )
            )
        return background_result(self.analysis, self.cohort, self.settings, button_label)


@contextmanager
def open_tab(titles: Sequence[str], key: str) -> Iterator[str]:
    """Draws tabs and enters the open one, so that only it runs. A reload returns to it."""
    tabs = st.tabs(titles, key=key, on_change="rerun", bind="query-params")
    title, tab = next((title, tab) for title, tab in zip(titles, tabs, strict=True) if tab.open)
    with tab:
        yield title


def next_step(page: str, label: str) -> None:
    st.page_link(f"pages/{page}.py", label=f"Next: {label}", icon=":material/arrow_forward:")
