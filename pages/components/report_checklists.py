"""The checklists as forms. Only answers that differ from the prefilled ones are the user's, and are saved."""

import streamlit as st

from pages.components import render, session
from pages.components.text import plain
from radiomics_core.report import rqs, stard
from radiomics_core.report.checklists import Answers
from radiomics_core.report.document import Report
from radiomics_core.views.blocks import View

_SAVED = "What the analyses show is filled in. Your answers are saved as you go."


def ask_rqs(report: Report) -> Answers:
    prefilled, total = report.prefilled.rqs, st.container()
    st.caption(_SAVED)
    answers = prefilled | report.answers.rqs
    for name, item in rqs.ITEMS.items():
        key, options = f"rqs.{session.current_cohort_id()}.{name}.{prefilled[name]}", list(item.points)
        if options == [rqs.NO, rqs.YES]:
            answers[name] = options[st.checkbox(item.question, answers[name] == rqs.YES, key)]
        else:
            answers[name] = st.selectbox(
                item.question, options, options.index(answers[name]), key=key, width=420
            )
    with total:
        render.show(View("Total", rqs.view(answers).blocks[:1]))
    return report.answers.replace(rqs=_own(answers, prefilled))


def ask_stard(report: Report) -> Answers:
    prefilled = report.prefilled.stard
    st.caption(_SAVED)
    answers = prefilled | report.answers.stard
    for number, question in stard.ITEMS.items():
        key = f"stard.{session.current_cohort_id()}.{number}.{prefilled[number]}"
        answers[number] = st.text_input(plain(f"{number}. {question}"), answers[number], key=key)
    return report.answers.replace(stard=_own(answers, prefilled))


def _own(answers: dict[str, str], prefilled: dict[str, str]) -> dict[str, str]:
    return {key: answer for key, answer in answers.items() if answer != prefilled[key]}
