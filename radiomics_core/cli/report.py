"""The `report` command."""

from pathlib import Path
from typing import Annotated

import typer

from radiomics_core.analyses.settings import ReportSettings
from radiomics_core.base.errors import InputError
from radiomics_core.base.writing import check_outputs, write_whole
from radiomics_core.catalogue import analysis_of
from radiomics_core.cli.framework import Files, command
from radiomics_core.cli.output import (
    Running,
    print_json,
    print_notes,
    print_view,
    progress_bar,
)
from radiomics_core.cohort.spec import CohortSpec


@command()
def report(
    files: Files,
    chosen: ReportSettings,
    spec: CohortSpec,
    running: Running,
    out: Annotated[Path, typer.Option(help="Write the report to this HTML file.")] = Path("report.html"),
    workbook: Annotated[Path | None, typer.Option(help="Also write every table to this Excel file.")] = None,
    settings: Annotated[
        Path | None, typer.Option(help="Repeat the study that this settings file describes.")
    ] = None,
    save_settings: Annotated[
        Path | None, typer.Option(help="Write a settings file that repeats this study.")
    ] = None,
) -> None:
    """Run harmonisation, clearance, the LASSO and the comparison, and write them up as one offline file."""
    from radiomics_core.reading.load import load_cohort
    from radiomics_core.report.study import Plan, repeatable
    from radiomics_core.report.usual import usual_steps

    check_outputs([out, workbook, save_settings], [*files, settings])
    if settings and (chosen != ReportSettings() or spec != CohortSpec()):
        raise InputError("The settings file holds every setting of the study, so give no others beside it.")
    plan = Plan.from_text(settings.read_bytes(), str(settings)) if settings else None
    spec = plan.spec if plan else spec
    cohort = load_cohort(files, spec)
    print_notes([*cohort.notes, *(plan.changes(cohort) if plan else [])])
    plan = plan or Plan.of(cohort, spec, usual_steps(cohort, chosen))
    print_notes(f"Not repeated, because it used other files: {what}." for what in plan.left_out)
    with progress_bar(running) as progress:
        study = plan.run(cohort, progress)
    write_whole(out, study.html().encode())
    if workbook:
        write_whole(workbook, study.workbook())
    if save_settings:
        steps = [repeatable(result) for result in study.results]
        repeated = Plan.of(cohort, spec, steps, plan.left_out, study.answers, study.extraction)
        write_whole(save_settings, repeated.to_text().encode())
    if running.as_json:
        print_json(
            {
                "analyses": [
                    {"analysis": analysis_of(result).name} | result.summary() for result in study.results
                ]
            }
        )
    else:
        print_view(study.views[0])
