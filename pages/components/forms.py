"""Widgets made from the Control of a setting."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from radiomics_core.base.settings import Settings

Chosen = TypeVar("Chosen", bound=Settings)
Options = Sequence[str] | Mapping[str, str]


def setting_widget(
    kind: type[Settings], name: str, value: Any, key: str, options: Options | None = None
) -> Any:
    """`options` are choices that depend on the cohort. A number with a step gets a slider."""
    control = kind.controls()[name]
    optional = kind.field(name).default is None
    common: dict[str, Any] = {"label": control.label, "help": control.help, "key": f"{key}.{name}"}
    choices = control.choices if options is None else options
    if choices is not None:
        labels = dict(choices) if isinstance(choices, Mapping) else {choice: choice for choice in choices}
        common |= {"options": list(labels), "format_func": labels.__getitem__}
        if isinstance(value, tuple):
            known = [item for item in value if item in labels]
            return tuple(st.multiselect(default=known, select_all=False, **common))
        # A selectbox can be emptied only if it starts empty, so its value goes in through the session.
        if optional:
            st.session_state.setdefault(common["key"], value if value in labels else None)
            return st.selectbox(index=None, placeholder=control.unset, **common)
        return st.selectbox(index=list(labels).index(value) if value in labels else 0, **common)
    if isinstance(value, bool):
        return st.toggle(value=value, **common)
    if control.bounds is None:
        return st.text_input(value=value or "", **common) or (None if optional else "")
    common |= {"min_value": control.bounds[0], "max_value": control.bounds[1]}
    if optional:
        st.session_state.setdefault(common["key"], value)
        return st.number_input(value=None, placeholder=control.unset, **common)
    if control.step:
        return st.slider(value=value, step=control.step, **common)
    return st.number_input(value=value, **common)


def settings_form(
    settings: Chosen,
    names: Sequence[str],
    key: str,
    options: Mapping[str, Options] | None = None,
    per_row: int = 3,
) -> Chosen:
    changes = {}
    for start in range(0, len(names), per_row):
        for column, name in zip(st.columns(per_row), names[start : start + per_row], strict=False):
            with column:
                choices = (options or {}).get(name)
                changes[name] = setting_widget(type(settings), name, settings[name], key, choices)
    return settings.replace(**changes)
