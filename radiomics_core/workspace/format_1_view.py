"""The JSON of a format-1 result as plain tables. Single figures are public; all other detail is private."""

from typing import Any

import numpy as np
import pandas as pd

from radiomics_core.evaluation.differences import resampled_mean
from radiomics_core.models import MODELS
from radiomics_core.pipeline.recipe import PREDICTORS
from radiomics_core.selection import SELECTORS
from radiomics_core.views.blocks import Block, Heading, Notes, Table, View

Named = list[tuple[str, Any]]  # values, each with the name of what it belongs to

_METRICS = ["AUC within scanner", "Overall AUC", "Sensitivity", "Specificity", "Accuracy"]
_ESTIMATES = {"auc": "AUC", "gain": "Gain in AUC", "in_the_large": "In the large", "slope": "Slope"}
# Short lists of numbers that become cells of their own.
_PARTS = {
    "apparent": ["Apparent AUC (optimistic)", "Apparent overall AUC (optimistic)"],
    "calibration": ["Score to log-odds: shift", "Score to log-odds: factor"],
    "interval": ["Coefficient: 95% from", "Coefficient: 95% to", "p"],
    **{
        key: [name, f"{name}: 95% from", f"{name}: 95% to", f"{name}: p against 0"]
        for key, name in _ESTIMATES.items()
    },
}
_COLUMNS = {
    "training": _METRICS,
    "validation": _METRICS,
    "bootstraps": [
        f"{metric} {on}" for on in ("on the sample", "on all", "out of bag") for metric in _METRICS[:2]
    ],
    "exclusions": ["Reason", "Patients"],
    "rows": ["Level", "Development", "Validation"],
    "boxes": ["5%", "25%", "Median", "75%", "95%"],
    "curve": ["Predicted", "Observed"],
    "groups": ["Predicted", "Observed"],
    "risk_counts": ["No event", "Event"],
}
_BY_COLUMN = {"curve", "groups", "risk_counts"}
# These have the user's names as keys.
_BY_NAME = {
    "selection_frequency",
    "population_share",
    "fold_share",
    "clinical",
    "tuning",
    "set_aside",
    "scanners",
    "path",
}
_PUBLIC_LISTS = {"selected", "warnings", "exclusions", "rows"}
_LEADING = "Does radiomics", "Held-out", "Performance", "Differences"
_MOST_ROWS_UNFOLDED = 50
_NAMING = "name", "model", "selector", "predictors"
_LABELS = {
    "held_out": "Held-out performance",
    "performance": "Held-out performance",
    "as_published": "As published (optimistic)",
    "published_auc": "AUC as published (optimistic)",
    "search_auc": "Search AUC (optimistic)",
    "training": "Each split, on its training patients",
    "validation": "Each split, on its held-out patients",
    "validation_ratio": "Held out per training patient",
    "contenders": "Models",
    "entrants": "Methods",
    "contrast": "Does radiomics add? The contrast fixed in advance",
    "terms": "Coefficients (log-odds)",
    "differences": "Differences between models",
    "updated": "Recalibrated on these patients",
    "development": "Held out in development",
    "selected": "Selected variables",
    "cutoff": "Cut-off (risk)",
    "frozen": "Performance",
    "registered": "Performance with new scanners registered",
    "roc": "ROC curve (sensitivity at 0%, 1%, ... false positives)",
    "net_benefit": "Net benefit (at thresholds of 1%, 2%, ...)",
    "risk_counts": "Patients by risk (in steps of 5%)",
    "clinical": "Share missing of each clinical variable",
    "rows": "By level",
    "table": "Compared among",
    "chosen_index": "Penalties before the chosen one",
}


def plain_view(title: str, result: dict[str, Any]) -> View:
    if "definitions" not in result:
        return View(title, _blocks(result))
    blocks = _blocks(result | {"definitions": None})
    for definition in result["definitions"]:
        for name, part in definition.items():
            if part:
                blocks += [Heading(f"{_label(name)}: {part['population']['outcome']}"), *_blocks(part)]
    return View(title, blocks)


def _blocks(result: dict[str, Any]) -> list[Block]:
    record = {key: value for key, value in result.items() if key not in ("settings", "notes", "population")}
    if intervals := record.pop("intervals", None):
        record["terms"] = [
            term | {"interval": own} for term, own in zip(result["terms"], intervals, strict=True)
        ]
    if "shuffled_rp" in record:
        for half in "first", "second":
            record[f"correlation_in_the_{half}_half_by_split_and_feature"] = record.pop(half)
    if differences := result.get("differences"):
        names = [_name(item) for item in result.get("contenders") or result["models"]]
        sides = "first", "second"
        rows = [
            row if isinstance(row, dict) else dict(zip([*sides, "gain"], row, strict=True))
            for row in differences
        ]
        record["differences"] = [row | {side: names[row[side]] for side in sides} for row in rows]
        record["contrast"] = record["differences"][0] if result.get("contrast") else None
    tables = [*_tables("Result", [("", record)]), *_tables("Patients", [("", result["population"])])]
    tables.sort(key=lambda table: not table.title.startswith(_LEADING))
    return [*(t for t in tables if not t.folded), Notes(result["notes"]), *(t for t in tables if t.folded)]


def _tables(title: str, records: Named) -> list[Table]:
    """One with the single figures of these records, and then those of what they contain."""
    rows: list[dict[str, Any]] = [{} for _ in records]
    within: dict[str, Named] = {}
    for row, (name, record) in zip(rows, records, strict=True):
        for key, value in _with_headlines(record).items():
            if key in _PARTS and isinstance(value, list):
                row.update(zip(_PARTS[key], value, strict=True))
            elif isinstance(value, list | dict):
                if value:
                    within.setdefault(key, []).append((name, value))
            elif value is not None and not (name and key in _NAMING):
                row[_label(key)] = ("Yes" if value else "No") if isinstance(value, bool) else value
    tables = [_figures(title, [name for name, _ in records], rows)] if any(rows) else []
    for key, values in within.items():
        first = values[0][1]
        label = _label(key) if title in ("Result", "Models", "Methods") else f"{title}: {_label(key)}"
        if isinstance(first, dict) and key not in _BY_NAME:
            tables += _tables(label, values)
        elif isinstance(first, list) and isinstance(first[0], dict):
            items = [
                (": ".join(filter(None, [name, _name(item)])), item) for name, own in values for item in own
            ]
            tables += _tables(label, items)
        else:
            frame = pd.concat([_frame(key, value, name) for name, value in values])
            tables.append(
                Table(label, frame, folded=key not in _PUBLIC_LISTS, private=key not in _PUBLIC_LISTS)
            )
    return tables


def _figures(title: str, names: list[str], rows: list[dict[str, Any]]) -> Table:
    frame = pd.DataFrame(rows, dtype=object)
    if names == [""] or (len(rows) <= 2 and frame.shape[1] > 4 and any(names)):
        frame = frame.set_axis([name or "Value" for name in names]).T.reset_index(names="Figure")
    elif any(names):
        frame.insert(0, "Of", names)
    return Table(title, frame.infer_objects(), folded=len(frame) > _MOST_ROWS_UNFOLDED)


def _frame(key: str, value: Any, name: str) -> pd.DataFrame:
    if key == "path":
        frame = pd.DataFrame(value).add_suffix(" (per SD)")
    elif isinstance(value, dict):
        frame = pd.DataFrame(value.items(), columns=["Name", "Value"])
    elif key in _COLUMNS:
        cells = np.array(value, object).T if key in _BY_COLUMN else np.array(value, object)
        frame = pd.DataFrame(cells.reshape(-1, len(_COLUMNS[key])), columns=_COLUMNS[key]).infer_objects()
    else:
        frame = pd.DataFrame(value)
        frame.columns = [_label(key)] if frame.shape[1] == 1 else [str(place + 1) for place in frame]
    frame.index += 1
    frame = frame if key in _PUBLIC_LISTS else frame.reset_index(names="Row")
    if name:
        frame.insert(0, "Of", name)
    return frame


def _with_headlines(record: dict[str, Any]) -> dict[str, Any]:
    """The release worked these out from the stored numbers whenever it showed them."""
    if "scorer" in record:  # a model, whose insides stay in its model file
        return {key: record[key] for key in ("name", "cutoff", "calibration")}
    headlines: dict[str, Any] = {}
    if "validation_ratio" in record:
        for metric, values in zip(_METRICS, np.transpose(record["validation"]), strict=True):
            mean, low, high, _ = resampled_mean(values, record["validation_ratio"])
            headlines[metric] = mean
            if "AUC" in metric:
                headlines[f"{metric}: 95% interval"] = f"{max(low, 0):.2f} to {min(high, 1):.2f}"
    if record.get("bootstraps"):
        aucs = pd.DataFrame(np.array(record["bootstraps"])[:, :, 0], columns=["sample", "all", "out of bag"])
        headlines["Held-out AUC (out of bag)"] = aucs["out of bag"].mean()
        headlines["AUC corrected for optimism"] = (
            record["apparent"][0] - (aucs["sample"] - aucs["all"]).mean()
        )
    if "shuffled_replicated" in record:
        rp, shuffled = pd.Series(record["rp"]), np.array(record["shuffled_replicated"])
        as_high = (shuffled >= record["replicated_correlation"]).sum()
        headlines["Mean Rp"] = rp.mean() if 2 * rp.count() >= len(rp) else None
        headlines["p against shuffled outcomes"] = (1 + as_high) / (1 + len(shuffled))
    return headlines | record


def _name(record: dict[str, Any]) -> str:
    labels = {"model": MODELS.labels, "selector": SELECTORS.labels, "predictors": PREDICTORS}
    return ", ".join(labels.get(key, {}).get(record[key], record[key]) for key in _NAMING if key in record)


def _label(key: str) -> str:
    words = [
        word.upper() if word in ("auc", "lasso") else word for word in key.replace("aucs", "AUCs").split("_")
    ]
    text = _LABELS.get(key, " ".join(words))
    return text if text.startswith("p ") else text[0].upper() + text[1:]
