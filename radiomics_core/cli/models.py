"""The commands that make a model file, and those that use one."""

from pathlib import Path
from typing import Annotated

import typer

from radiomics_core.analyses.settings import ApplySettings, FitSettings, ValidateSettings, Validating
from radiomics_core.base.errors import InputError
from radiomics_core.base.writing import check_outputs, write_whole
from radiomics_core.catalogue import ANALYSES
from radiomics_core.cli.analyses import analyse, analyse_cohort
from radiomics_core.cli.framework import Files, command
from radiomics_core.cli.output import Running, console, print_notes, print_result
from radiomics_core.cohort.spec import NONE, CohortSpec
from radiomics_core.pipeline.recipe import Matching

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A model file.")]
NewModelFile = Annotated[Path, typer.Option("--out", help="Write the model to this file.")]


@command(ANALYSES["fit"])
def fit(files: Files, out: NewModelFile, chosen: FitSettings, spec: CohortSpec, running: Running) -> None:
    from radiomics_core import api
    from radiomics_core.views.fit import PATIENT_VALUES

    check_outputs([out], files)
    result = analyse("fit", files, spec, chosen, running)
    if result.model.holds_patient_values:
        print_notes([PATIENT_VALUES])
    api.save_model(result.model.model_copy(update={"name": out.stem}), out)
    print_result(result, running)


@command()
def formula(
    out: NewModelFile,
    intercept: Annotated[float, typer.Option(help="The constant of the formula, in log-odds.")],
    term: Annotated[
        list[str], typer.Option(help="VARIABLE=COEFFICIENT, or VARIABLE:LEVEL=COEFFICIENT. Repeat it.")
    ],
    rescale: Annotated[list[str] | None, typer.Option(help="VARIABLE=MINIMUM..MAXIMUM. Repeat it.")] = None,
    cutoff: Annotated[float | None, typer.Option(help="The risk from which the event is predicted.")] = None,
) -> None:
    """Save a published logistic formula as a model file."""
    from radiomics_core import api

    check_outputs([out])
    ranges = {
        name: limits.partition("..")[::2]
        for name, _, limits in (text.rpartition("=") for text in rescale or [])
    }
    terms = []
    for name, _, coefficient in (text.rpartition("=") for text in term):
        variable, _, level = name.partition(":")
        limits = dict(zip(["minimum", "maximum"], ranges.pop(variable, ()), strict=False))
        terms.append({"variable": variable, "level": level or None, "coefficient": coefficient} | limits)
    if ranges:
        raise InputError(f"--rescale names {next(iter(ranges))!r}, which is in no --term.")
    api.save_model(api.formula(out.stem, intercept, terms, cutoff), out)


@command(ANALYSES["validate"])
def validate(
    model: ModelFile,
    files: Files,
    chosen: Validating,
    spec: CohortSpec,
    running: Running,
    also: Annotated[
        list[Path] | None, typer.Option(help="Another model file, to validate beside it.")
    ] = None,
    recalibrated: Annotated[
        Path | None, typer.Option(help="Write the model, recalibrated here, to this file.")
    ] = None,
    kept: Annotated[
        Path | None,
        typer.Option(help="Write the model as validated, which knows the new scanners, to this file."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Write the first model's ids, outcomes, scores and risks to this CSV file."),
    ] = None,
) -> None:
    from radiomics_core import api
    from radiomics_core.base.tables import to_csv
    from radiomics_core.pipeline.frozen.file import to_text
    from radiomics_core.pipeline.frozen.reading import read_for
    from radiomics_core.views.validate import recalibration_sentence

    check_outputs([recalibrated, kept, out], [model, *files, *(also or [])])
    models = [api.load_model(path) for path in [model, *(also or [])]]
    settings = chosen.part(ValidateSettings, frozen_models=[to_text(model) for model in models])
    result = analyse_cohort("validate", read_for(models, files, spec)[0], settings, running)
    if out:
        write_whole(out, to_csv(result.table()))
    if kept:
        api.save_model(result.models[0].kept, kept)
    if recalibrated:
        api.save_model(result.models[0].updated, recalibrated)
        print_notes([recalibration_sentence(result.models[0])])
    print_result(result, running)


@command(ANALYSES["predict"])
def predict(
    model: ModelFile,
    files: Files,
    matching: Matching,
    spec: CohortSpec,
    running: Running,
    out: Annotated[Path | None, typer.Option(help="Write the ids and risks to this CSV file.")] = None,
    pooled_statistics: Annotated[
        bool,
        typer.Option(
            "--pooled-statistics",
            help="Give new scanners the pooled development statistics, as validate does.",
        ),
    ] = False,
) -> None:
    from radiomics_core import api
    from radiomics_core.base.tables import to_csv
    from radiomics_core.pipeline.frozen.file import to_text
    from radiomics_core.pipeline.frozen.reading import read_for
    from radiomics_core.pipeline.frozen.updating import with_pooled_statistics

    check_outputs([out], [model, *files])
    loaded = api.load_model(model)
    cohort = read_for([loaded], files, spec.replace(outcome=NONE))[0]
    if pooled_statistics:
        loaded = with_pooled_statistics(loaded, cohort, matching)
    result = analyse_cohort(
        "predict", cohort, matching.part(ApplySettings, frozen_models=[to_text(loaded)]), running
    )
    if not result.summary()["scored"]:
        raise InputError(" ".join(result.notes))
    if out:
        write_whole(out, to_csv(result.table()))
    print_result(result, running)


@command()
def register(model: ModelFile, files: Files, out: NewModelFile, matching: Matching, spec: CohortSpec) -> None:
    """Add new scanners to a model, each from the features of at least 30 typical patients."""
    from radiomics_core import api
    from radiomics_core.pipeline.frozen.reading import read_for

    check_outputs([out], files)
    loaded = api.load_model(model)
    extended = api.register(
        loaded, read_for([loaded], files, spec.replace(outcome=NONE))[0], **dict(matching)
    )
    api.save_model(extended, out)
    added = [name for name in extended.scanners if name not in loaded.scanners]
    console().print(f"Registered: {', '.join(added)}")
