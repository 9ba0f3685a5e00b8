"""Settings that outlast the release that wrote them: as values, and in words."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypedDict, TypeVar

from radiomics_core.base.errors import InputError
from radiomics_core.base.settings import Control, Seeded, Settings
from radiomics_core.pipeline.recipe import Filtering, Harmonising
from radiomics_core.selection.settings import Screening

Chosen = TypeVar("Chosen", bound=Settings)

# The groups that pages share, and the keys that they are remembered under. A key is never changed.
SHARED: dict[type[Settings], str] = {
    Harmonising: "shared.harmonisation",
    Filtering: "shared.filter",
    Screening: "shared.screen",
    Seeded: "shared.seed",
}


class Word(TypedDict):
    label: str
    value: str
    is_default: bool


Words = dict[str, Word]  # by the setting's name


def restored(kind: type[Chosen], values: Mapping[str, Any]) -> tuple[Chosen, list[str]]:
    """With as many of `values` as are still valid, and the names of the rest."""
    with suppress(InputError):
        return kind(**values), []
    kept: dict[str, Any] = {}
    # Some are valid only beside others, so those that were refused are tried again.
    while _add_valid(kind, kept, values):
        pass
    return kind(**kept), [name for name in values if name not in kept]


def _add_valid(kind: type[Settings], kept: dict[str, Any], values: Mapping[str, Any]) -> bool:
    before = len(kept)
    for name, value in values.items():
        if name not in kept:
            with suppress(InputError):
                kind(**kept, **{name: value})
                kept[name] = value
    return len(kept) > before


def in_words(settings: Settings) -> Words:
    """Those that a user can set."""
    values = dict(settings)
    return values_in_words(type(settings), {name: values[name] for name in settings.controls()})


def values_in_words(kind: type[Settings], values: Mapping[str, Any]) -> Words:
    """A setting that `kind` no longer has goes by its name."""
    controls = kind.controls()
    uses = Counter(control.label for control in controls.values())
    words: Words = {}
    for name, value in values.items():
        control = controls.get(name, Control("", ""))
        words[name] = {
            "label": control.label if uses[control.label] == 1 else name.replace("_", " ").capitalize(),
            "value": _text(control, value),
            "is_default": name in controls
            and _text(control, value) == _text(control, kind.field(name).default),
        }
    return words


def _text(control: Control, value: Any) -> str:
    if value is None:
        return control.unset
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, dict):
        return ", ".join(f"{key}: {item}" for key, item in value.items()) or "None"
    items = value if isinstance(value, tuple | list) else [value]
    return ", ".join((control.choices or {}).get(item, str(item)) for item in items) or "None"
