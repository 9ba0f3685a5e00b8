"""The STARD 2015 checklist (Bossuyt 2015), in our own words and with its numbers."""

from collections.abc import Mapping

import pandas as pd

from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.views.blocks import Table, Verdict, View

ITEMS = {
    "1": "Does the title or abstract show that accuracy was measured?",
    "2": "Does the abstract cover design, methods, results and conclusions?",
    "3": "Why is the model needed, and where in care would it be used?",
    "4": "What did the study set out to show?",
    "5": "Was it planned before the data existed, or afterwards?",
    "6": "Who could take part?",
    "7": "How were possible participants found?",
    "8": "In which places and years?",
    "9": "Were they taken in sequence, at random, or as available?",
    "10a": "Could a reader rebuild the model from the description?",
    "10b": "Could a reader repeat how the true outcome was established?",
    "11": "Why was the outcome established in that way?",
    "12a": "How was the model's cut-off set, and was that decided in advance?",
    "12b": "Which outcomes count as the event, and was that decided in advance?",
    "13a": "Did those who contoured and scored know the outcome or the clinical data?",
    "13b": "Did those who judged the outcome know the model's result or the clinical data?",
    "14": "How was accuracy estimated and compared?",
    "15": "What was done with results that were unclear?",
    "16": "What was done with missing values and missing outcomes?",
    "17": "Was accuracy examined in subgroups, and were they chosen in advance?",
    "18": "How many patients were aimed for, and why?",
    "19": "Is there a diagram of who was included and who was left out?",
    "20": "Are the patients described?",
    "21a": "How severe was the disease in those with the event?",
    "21b": "What other diagnoses did those without the event have?",
    "22": "How much time, and what treatment, lay between scan and outcome?",
    "23": "Are the model's results tabulated against the outcome?",
    "24": "Is accuracy given with its uncertainty?",
    "25": "Did the scan or the outcome assessment cause any harm?",
    "26": "What could bias the results, and to whom do they apply?",
    "27": "What do the results mean for practice?",
    "28": "Where, and under which number, is the study registered?",
    "29": "Where can the protocol be read?",
    "30": "Who paid, and what part did they play?",
}


def prefilled(evidence: Evidence, outcome: str | None) -> dict[str, str]:
    shown = [
        ("10a", evidence.develops, "See Methods; the settings file repeats the development."),
        ("12a", evidence.training_cutoff, "Set on training patients only; see Methods."),
        ("12b", outcome, f"The event is that {outcome}."),
        ("14", evidence.develops or evidence.applies, "See Methods."),
        (
            "16",
            evidence.develops,
            "Patients without an outcome were left out; other values were filled in. See Methods.",
        ),
        ("17", evidence.subgroups, f"By {evidence.subgroups}; see Validation."),
        ("19", evidence.patient_flow, "The numbers for it are under Patient flow."),
        ("20", evidence.characteristics, "See Baseline characteristics."),
        ("23", evidence.cross_table, "See the cross-table under Validation."),
        ("24", evidence.intervals, "AUCs are given with 95% intervals."),
    ]
    return dict.fromkeys(ITEMS, "") | {number: text for number, holds, text in shown if holds}


def view(answers: Mapping[str, str]) -> View:
    rows = [[number, question, answers[number]] for number, question in ITEMS.items()]
    return View(
        "STARD 2015 checklist",
        [
            Verdict(f"{sum(bool(answer) for *_, answer in rows)} of {len(rows)} items have an answer."),
            Table(
                "STARD items", pd.DataFrame(rows, columns=["Item", "Question", "Answer, or where to find it"])
            ),
        ],
    )
