"""A patient's risk from a downloaded equation, as docs/equations.md says to work it out. No product code."""

import csv
import io
import json
import math


def read(content):
    rows = csv.DictReader(io.StringIO(content.decode()))
    return [{column: cell for column, cell in row.items() if cell} for row in rows]


def is_missing(value):
    return value is None or value != value


def between(value, knots, scores):
    knots, scores = json.loads(knots), json.loads(scores)
    if value <= knots[0]:
        return scores[0]
    for low, high, below, above in zip(knots, knots[1:], scores, scores[1:], strict=False):
        if value <= high:
            return below + (above - below) * (value - low) / (high - low)
    return scores[-1]


def level_of(value):
    return "unknown" if is_missing(value) else value


def covariates_of(rows, patient):
    numbers = {}
    for row in rows:
        if row["Part"] == "Covariate":
            name, value = row["Variable"], patient[row["Variable"]]
            if "Level" in row:
                numbers[f"{name}: {row['Level']}"] = row["Level"] == level_of(value)
            else:
                numbers[name] = float(row["If missing"]) if is_missing(value) else value
                numbers[f"{name}: missing"] = is_missing(value)
    return numbers


def harmonised(row, value, scanner, covariates):
    for on in f" ({scanner})", " (any other scanner)", "":
        if f"Measured knots{on}" in row:
            return between(value, row[f"Measured knots{on}"], row[f"Harmonised scores{on}"])
        if f"Subtract{on}" in row:
            added = sum(float(row.get(f"Add per {name}{on}", 0)) * own for name, own in covariates.items())
            return (value - float(row[f"Subtract{on}"])) / float(row[f"Divide by{on}"]) + added
    return value


def term(row, value, scanner, covariates):
    if is_missing(value):
        number, extra = float(row["If missing"]), float(row.get("Add if missing", 0))
    else:
        number, extra = harmonised(row, value, scanner, covariates), 0
    if "1 if above" in row:
        number = number > float(row["1 if above"])
    if "Log shift" in row:
        number = math.log(max(number, 0) + float(row["Log shift"]))
    if "Knots" in row:
        number = between(number, row["Knots"], row["Scores"])
    return float(row["Coefficient"]) * number + extra


def risk(rows, patient, scanner):
    scanner = {row["Level"]: row["Counts as"] for row in rows if "Counts as" in row}.get(scanner, scanner)
    covariates, total = covariates_of(rows, patient), 0.0
    for row in rows:
        if row["Part"] == "Intercept":
            total += float(row["Coefficient"])
        elif row["Part"] in ("Variable", "Rad-score"):
            value = patient[row["Variable"]]
            if "Level" not in row:
                total += term(row, value, scanner, covariates)
            elif row["Level"] == level_of(value) or (
                row["Level"] == "any other"
                and not any(
                    (other.get("Variable"), other.get("Level")) == (row["Variable"], value) for other in rows
                )
            ):
                total += float(row["Coefficient"])
    return 1 / (1 + math.exp(-total))


def example(rows):
    """The patient, their scanner and their risk."""
    given = [row for row in rows if "Example value" in row]
    patient = {
        row["Variable"]: row.get("Level") or float(row["Example value"]) for row in given if "Variable" in row
    }
    scanner = next((row["Example value"] for row in given if row["Part"] == "Scanner"), "")
    return patient, scanner, float(rows[-1]["Example adds"])
