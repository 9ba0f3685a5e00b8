"""Type in a logistic formula from a paper."""

import pandas as pd
import streamlit as st

from pages.components.validation.saved import save_button
from radiomics_core.pipeline.frozen.formula import Formula
from radiomics_core.pipeline.frozen.model import RiskModel

_COLUMNS = {
    "variable": st.column_config.TextColumn(
        "Variable", help="You match it to a column when you use the model."
    ),
    "level": st.column_config.TextColumn("Level (categories only)"),
    "coefficient": st.column_config.NumberColumn("Coefficient", format="plain", width="medium"),
    "minimum": st.column_config.NumberColumn("Minimum (if rescaled)", format="plain"),
    "maximum": st.column_config.NumberColumn("Maximum (if rescaled)", format="plain"),
}
_BLANK = pd.DataFrame(index=range(4), columns=list(_COLUMNS), dtype=float).astype(
    {"variable": "str", "level": "str"}
)


def show() -> None:
    st.write(
        "Type or paste a logistic model as its paper gives it: one row per number, and one per level of a category. "
        "Coefficients are log-odds, not odds ratios. The reference level has the coefficient 0."
    )
    rows = st.data_editor(
        _BLANK, column_config=_COLUMNS, num_rows="dynamic", hide_index=True, placeholder="", key="formula"
    )
    left, right, _ = st.columns(3)
    intercept = left.number_input("Intercept", value=None, format="%.10g", key="formula.intercept")
    cutoff = right.number_input(
        "Cut-off (optional)", value=None, format="%.10g", help="A risk between 0 and 1.", key="formula.cutoff"
    )
    cells = (
        {name: value.strip() if isinstance(value, str) else value for name, value in row.dropna().items()}
        for _, row in rows.iterrows()
    )
    terms = [
        term
        for term in ({name: value for name, value in row.items() if value != ""} for row in cells)
        if term
    ]
    if (
        intercept is None
        or not terms
        or not all({"variable", "coefficient"} <= term.keys() for term in terms)
    ):
        st.caption(
            "To save it, give the intercept, and a variable and a coefficient in each row that you use."
        )
        return
    save_button(
        RiskModel.typed_in("Published model", Formula(intercept=intercept, terms=terms), cutoff),
        "Save the model",
        "formula",
    )
