"""A run's settings in the words that the pages use."""

import pandas as pd

from radiomics_core.settings import Settings
from radiomics_core.views.blocks import Table


def in_words(settings: Settings) -> dict[str, str]:
    """Each setting's label and value."""
    words = {}
    for name, control in settings.controls().items():
        value = getattr(settings, name)
        if value is None:
            text = control.unset
        elif isinstance(value, bool):
            text = "Yes" if value else "No"
        else:
            items = value if isinstance(value, tuple) else [value]
            text = ", ".join((control.choices or {}).get(item, str(item)) for item in items) or "None"
        words[control.label] = text
    return words


def settings_table(settings: Settings) -> Table:
    return Table(
        "Settings", pd.DataFrame(in_words(settings).items(), columns=["Setting", "Value"]), folded=True
    )


def changed_settings(before: Settings, after: Settings) -> list[str]:
    old = in_words(before)
    return [f"{label}: {value}" for label, value in in_words(after).items() if value != old[label]]
