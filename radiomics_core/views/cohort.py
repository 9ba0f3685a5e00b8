"""Who is in the cohort, and which column is what."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.families import feature_family
from radiomics_core.cohort.levels import as_category, is_number
from radiomics_core.harmonise.harmoniser import Harmoniser
from radiomics_core.pipeline.eligibility import with_large_scanners
from radiomics_core.pipeline.patients import patient_names
from radiomics_core.pipeline.recipe import Harmonising
from radiomics_core.reading.load import Reading
from radiomics_core.views.blocks import Block, Fact, Facts, Notes, Paragraph, Table, Verdict, View

# Stated outright, since looking up the default method would load its compiled code.
_DEFAULTS = Harmonising(min_patients=Harmoniser.min_patients)
_HOW_TO_SETTLE = (
    "Would each be known when the prediction is made? If so, --role NAME=clinical or NAME=radiomic; if not, "
    "--ignore NAME. --clinical A,B names all the clinical variables, and leaves out the rest of these."
)
_GLIMPSED = 4  # values of a column


def analysed(cohort: Cohort) -> Cohort:
    """The patients whom the analyses use by default, with everyone else as an exclusion."""
    known = cohort.development().with_known_outcome()
    try:
        return with_large_scanners(known, _DEFAULTS) if len(known) else known
    except InputError:
        return known.exclude(
            np.ones(len(known), bool), f"Every scanner has under {_DEFAULTS.min_patients} patients"
        )


def headline(cohort: Cohort) -> list[Block]:
    roles, used = cohort.roles, analysed(cohort)
    start = ("Synthetic demo data, not real patients: " if cohort.synthetic else "") + _size(cohort)
    facts = [Fact("Patients", f"{_patients(cohort):,}")]
    if roles.patient:
        facts.append(Fact("Lesions", f"{len(cohort):,}"))
    if roles.outcome is None:
        verdict = Verdict(f"{start}, and no outcome yet. Choose its column, or add the file that has it.")
    else:
        events, known = _events(cohort), len(cohort.with_known_outcome())
        sentence = f"{start}. The event is that {roles.outcome}: {events:,} of {known:,} have it."
        if len(others := _no_event(cohort)) > 1 or roles.outcome.negative:
            sentence += f" No event means {' or '.join(others)}."
        if 0 < _events(used) < len(used):
            verdict = Verdict(sentence, "good")
        else:
            verdict = Verdict(f"{sentence} Analyses need patients both with and without it.", "caution")
        facts.append(Fact("Events", f"{events:,}"))
    facts += [
        Fact(
            "Will be analysed",
            f"{len(used):,}",
            f"{_rows(cohort)} after the exclusions that are listed below.",
        ),
        Fact("Scanners", str(cohort.scanners.nunique()) if roles.scanner else "Not known"),
        Fact("Radiomic features", f"{len(roles.radiomic):,}"),
        Fact("Clinical variables", f"{len(roles.clinical):,}"),
    ]
    if roles.unassigned:
        facts.append(Fact("Unassigned", f"{len(roles.unassigned):,}", "Not used until you decide."))
    return [verdict, Facts(facts)]


def unassigned_table(reading: Reading) -> Table:
    table = reading.cohort.table
    rows = [[name, _glimpse(table[name]), reading.reasons[name]] for name in reading.cohort.roles.unassigned]
    return Table(
        "Unassigned columns",
        pd.DataFrame(rows, columns=["Column", "Values", "Why it is asked"]),
        private=True,
    )


def scanner_table(cohort: Cohort) -> Table:
    used = analysed(cohort)
    kept, rows = cohort.ids.isin(used.ids), _rows(cohort)
    table = pd.DataFrame({"Scanner": cohort.scanners, rows: 1})
    if cohort.roles.outcome:
        table["Events"] = (cohort.roles.outcome.events(cohort.table) == 1).astype(int)
    table = table.assign(Analysed=kept.astype(int)).groupby("Scanner", as_index=False).sum()
    eligible = cohort.development().with_known_outcome()
    small = eligible.scanners[~eligible.ids.isin(used.ids)].unique()
    caption = (
        f"Under {_DEFAULTS.min_patients} patients, and so left out: {listed(small)}. "
        "To keep them, merge them with another scanner, or pool them when harmonising."
    )
    table = table.sort_values(rows, ascending=False, kind="stable")
    return Table(f"{rows} per scanner", table, caption if len(small) else "")


def exclusion_tables(cohort: Cohort) -> list[Table]:
    exclusions = analysed(cohort).exclusions
    counts = pd.DataFrame([(len(e.ids), e.reason) for e in exclusions], columns=[_rows(cohort), "Reason"])
    ids = pd.DataFrame([(name, e.reason) for e in exclusions for name in e.ids], columns=["Id", "Reason"])
    return [
        Table("Left out of the analyses", counts),
        Table("Who was left out", ids, folded=True, private=True),
    ]


def missing_table(cohort: Cohort) -> Table:
    counts = _missing(cohort).sort_values(ascending=False, kind="stable")
    shares = [f"{count / len(cohort):.1%}" for count in counts]
    table = pd.DataFrame({"Column": counts.index, "Missing": counts.to_numpy(), "Share": shares})
    return Table(f"Missing values, in {counted(len(table), 'column')}", table, folded=len(table) > 12)


def view(reading: Reading) -> View:
    """For the terminal."""
    cohort = reading.cohort
    roles = cohort.roles
    families = ", ".join(f"{name} {count}" for name, count in _families(cohort).items())
    columns = [
        ["Lesion id" if roles.patient else "Patient id", roles.id],
        *([["Patient", roles.patient]] if roles.patient else []),
        ["Outcome", str(roles.outcome or "none")],
        ["No event", " or ".join(_no_event(cohort)) if roles.outcome else "none"],
        ["Scanner", roles.scanner or "none"],
        ["Tumour volume", roles.volume or "none"],
        ["Clinical", ", ".join(roles.clinical) or "none"],
        ["Radiomic", f"{len(roles.radiomic):,}: {families}" if roles.radiomic else "none"],
        ["Unassigned", ", ".join(roles.unassigned) or "none"],
        ["Ignored", listed(roles.ignored, 40) or "none"],
    ]
    missing = missing_table(cohort)
    unmatched = [[label, ", ".join(ids)] for label, ids in reading.joined.unmatched.items()]
    near = [list(pair) for pair in reading.joined.proposed.items()]
    tables = [
        Table("Columns", pd.DataFrame(columns, columns=["Role", "Columns"])),
        scanner_table(cohort),
        *exclusion_tables(cohort),
        Table(missing.title + (" (the first 12)" if missing.folded else ""), missing.frame.head(12)),
        Table("Ids that another file lacks", pd.DataFrame(unmatched, columns=["File", "Ids"]), private=True),
        Table(
            "Near matches (--accept-matches)",
            pd.DataFrame(near, columns=["Id", "Probably the same as"]),
            private=True,
        ),
    ]
    blocks: list[Block] = [*headline(cohort), *(table for table in tables if len(table.frame))]
    if roles.unassigned:
        blocks += [unassigned_table(reading), Paragraph(_HOW_TO_SETTLE)]
    return View("Cohort", [*blocks, Paragraph("How the files were read"), Notes(list(cohort.notes))])


def summary(reading: Reading) -> dict[str, Any]:
    cohort = reading.cohort
    roles, used = cohort.roles, analysed(cohort)
    return {
        "patients": _patients(cohort),
        "lesions": len(cohort) if roles.patient else None,
        "with_outcome": len(cohort.with_known_outcome()) if roles.outcome else None,
        "events": _events(cohort) if roles.outcome else None,
        "analysed": len(used),
        "id": roles.id,
        "patient": roles.patient,
        "outcome": roles.outcome.column if roles.outcome else None,
        "positive": list(roles.outcome.positive) if roles.outcome else None,
        "negative": _no_event(cohort) if roles.outcome else None,
        "scanner": roles.scanner,
        "scanners": cohort.scanners.value_counts().to_dict() if roles.scanner else {},
        "volume": roles.volume,
        "radiomic": list(roles.radiomic),
        "clinical": list(roles.clinical),
        "ignored": list(roles.ignored),
        "unassigned": list(roles.unassigned),
        "outliers": list(reading.outliers),
        "families": _families(cohort),
        "missing": _missing(cohort).to_dict(),
        "exclusions": [
            {"reason": e.reason, "patients": len(e.ids), "ids": list(e.ids)} for e in used.exclusions
        ],
        "unmatched": reading.joined.unmatched,
        "near_matches": reading.joined.proposed,
        "notes": list(cohort.notes),
    }


def _patients(cohort: Cohort) -> int:
    return patient_names(cohort).nunique()


def _rows(cohort: Cohort) -> str:
    return "Lesions" if cohort.roles.patient else "Patients"


def _size(cohort: Cohort) -> str:
    patients = counted(_patients(cohort), "patient")
    return f"{counted(len(cohort), 'lesion')} of {patients}" if cohort.roles.patient else patients


def _events(cohort: Cohort) -> int:
    return int(np.nansum(cohort.roles.outcome.events(cohort.table))) if cohort.roles.outcome else 0


def _no_event(cohort: Cohort) -> list[str]:
    outcome = cohort.roles.outcome
    assert outcome
    return [level for level in cohort.table[outcome.column].cat.categories if level not in outcome.positive]


def _glimpse(column: pd.Series) -> str:
    values = column.dropna()
    if is_number(column) and values.nunique() > _GLIMPSED:
        shown = f"{values.min():.6g} to {values.max():.6g}, median {values.median():.6g}"
    else:
        counts = as_category(values).value_counts()
        shown = listed((f"{level[:30]} ({count})" for level, count in counts.items()), _GLIMPSED)
    return shown + (f"; {len(column) - len(values):,} missing" if len(values) < len(column) else "")


def _missing(cohort: Cohort) -> pd.Series:
    counts = cohort.table.isna().sum()
    return counts[counts > 0]


def _families(cohort: Cohort) -> dict[str, int]:
    return dict(Counter(feature_family(name) or "Other" for name in cohort.roles.radiomic).most_common())
