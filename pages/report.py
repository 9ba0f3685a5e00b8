"""What goes in the paper?"""

from collections.abc import Callable

import streamlit as st

from pages.components import render, session
from pages.components.analysis_form import open_tab
from pages.components.report_checklists import ask_rqs, ask_stard
from pages.components.report_contents import choose_results, extraction_settings
from pages.components.share import share_button
from radiomics_core.report import methods
from radiomics_core.report.checklists import Answers
from radiomics_core.report.document import TITLE, Report
from radiomics_core.report.study import Plan, repeatable
from radiomics_core.views.blocks import Heading, View

cohort = session.require_cohort()
results, on_other_files = choose_results(cohort)
downloads = st.container(horizontal=True)
report = Report(results, session.remembered("checklists", Answers()), extraction_settings())

with open_tab(["Summary", "Methods", "Quality score", "STARD checklist"], "part") as title:
    if title == "Summary":
        render.show(report.views[0])
    elif title == "Methods":
        render.show(methods.view(results))
    else:
        answers = (ask_rqs if title == "Quality score" else ask_stard)(report)
        session.remember("checklists", answers)
        report = Report(results, answers, report.extraction)

files: dict[str, tuple[Callable[[], str | bytes], str, str]] = {
    "Download the report": (
        report.html,
        "report.html",
        "One offline file. Each figure in it saves as SVG or 300 dpi PNG.",
    ),
    "Tables as a workbook": (report.workbook, "tables.xlsx", "Every table of the report."),
}
if sources := session.current_sources():
    steps = [repeatable(result) for result in results if not any(result is other for other in on_other_files)]
    left_out = [f"the validation on {other.population.patients} patients" for other in on_other_files]
    spec = sources[1]
    files["Settings file"] = (
        lambda: Plan.of(cohort, spec, steps, left_out, report.answers, report.extraction).to_text(),
        "study.json",
        "Repeats the analyses of this cohort's files, but no validation on other ones: radiomics-workbench report "
        "FILE... --settings study.json. It holds any ids that you matched by hand and any validated "
        "model, so keep it with the data.",
    )
for position, (label, (content, name, help)) in enumerate(files.items()):
    downloads.download_button(
        label,
        content,
        name,
        help=help,
        on_click="ignore",
        type="secondary" if position else "primary",
        icon=":material/download:",
    )
with downloads:
    whole = [block for view in report.views for block in (Heading(view.title), *view.blocks)]
    share_button(View(TITLE, whole), "report")
