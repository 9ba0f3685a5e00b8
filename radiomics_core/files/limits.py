"""How large a table may be. Sizes are checked before memory is spent on them."""

from radiomics_core.base.errors import InputError

MOST_BYTES = 200 * 2**20
MOST_ROWS = 20_000
MOST_COLUMNS = 20_000
MOST_CELLS = 50_000_000
MARGIN = 100  # rows and columns of titles and footnotes, allowed until the table inside them is found


def too_large(name: str, limit: str) -> InputError:
    return InputError(
        f"{name} is too large: the limit is {limit}. Leave out what the analysis does not need."
    )


def check_bytes(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise too_large(name, f"{MOST_BYTES // 2**20} MB, also after unpacking")


def check_shape(name: str, rows: int, columns: int, margin: int = 0) -> None:
    rows, columns = max(rows - margin, 0), max(columns - margin, 0)
    if rows > MOST_ROWS:
        raise too_large(name, f"{MOST_ROWS:,} rows")
    if columns > MOST_COLUMNS:
        raise too_large(name, f"{MOST_COLUMNS:,} columns")
    check_cells(name, rows * columns)


def check_cells(name: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise too_large(name, f"{MOST_CELLS // 10**6} million cells")
