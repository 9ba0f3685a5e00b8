import io

import openpyxl

from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.reading.load import load_cohort


def text_file(text, name="cohort.csv", encoding="utf-8"):
    return SourceFile(name, text.encode(encoding))


def workbook(name="cohort.xlsx", **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return SourceFile(name, content.getvalue())


def load(*files, **choices):
    files = [
        text_file(file, f"{number}.csv") if isinstance(file, str) else file
        for number, file in enumerate(files, 1)
    ]
    return load_cohort(files, CohortSpec(**choices))


def column(name, cells, separator=";"):
    """A file with an id and this column."""
    return f"id{separator}{name}\n" + "".join(
        f"P{number}{separator}{cell}\n" for number, cell in enumerate(cells)
    )


def values(cohort, name):
    return [None if value != value else value for value in cohort.table[name].tolist()]


def noted(cohort, *words):
    return any(all(word in note for word in words) for note in cohort.notes)
