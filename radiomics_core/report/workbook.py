"""Every table of a report as one workbook."""

import io
import re
from collections.abc import Sequence

import xlsxwriter

from radiomics_core.views.blocks import Table, View

_LONGEST_SHEET_NAME = 31
# Text is never turned into a formula or a link.
_OPTIONS = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}


def render_workbook(views: Sequence[View]) -> bytes:
    tables = [
        (view.title, block) for view in views for block in view.public().blocks if isinstance(block, Table)
    ]
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, _OPTIONS) as book:
        bold = book.add_format({"bold": True})
        for number, (section, table) in enumerate(tables, 1):
            name = re.sub(r"[\[\]:*?/\\']", "", f"{number} {table.title}")[:_LONGEST_SHEET_NAME]
            sheet = book.add_worksheet(name.strip())
            # `write` takes text in braces for an array formula, whatever the options say.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, list(table.frame.columns), bold)
            cells = table.frame.astype(object).replace([float("inf"), float("-inf")], None)
            for row, values in enumerate(cells.where(cells.notna(), None).to_numpy().tolist(), 1):
                sheet.write_row(row, 0, values)
            sheet.freeze_panes(1, 0)
            sheet.autofit(400)
            sheet.write(len(cells) + 2, 0, f"{section}: {table.title}. {table.caption}")
    return content.getvalue()
