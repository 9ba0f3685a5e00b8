"""Does a frozen or a published model hold on other patients? Risks for new ones."""

from importlib import import_module

from pages.components.analysis_form import next_step, open_tab

TABS = {
    "Freeze a model": "freeze",
    "Type in a published model": "published",
    "Validate": "validate",
    "Predict": "predict",
}

with open_tab(list(TABS), "step") as title:
    import_module(f"pages.components.validation.{TABS[title]}").show()
next_step("report", "write the report")
