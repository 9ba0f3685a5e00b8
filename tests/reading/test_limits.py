import gzip
import io
import json
import subprocess
import sys
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest

from radiomics_core.cohort.spec import SourceFile
from radiomics_core.files.delimited import decode
from tests.reading.helpers import load

# Refusals run in a process whose memory and processor time are capped.
CAPPED = """
import json, resource, sys
from radiomics_core.reading.load import load_cohort
from radiomics_core.base.errors import InputError
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
for path in sys.argv[1:]:
    try:
        print(json.dumps(len(load_cohort([path]))))
    except InputError as error:
        print(json.dumps(str(error)))
"""


def far_cell(address):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active[address] = "id", 1
    book.save(content)
    return content.getvalue()


def swollen_workbook():
    content = io.BytesIO(far_cell("A2"))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(201 << 20))
    return content.getvalue()


def test_files_past_a_limit_are_refused_within_a_cap(tmp_path):
    repeated = pd.DataFrame({"id": pd.Categorical(["x" * 10**6]).repeat(1000)})
    cases = [
        (gzip.compress(bytes(1 << 20)) * 3000, "200 MB"),
        (swollen_workbook(), "200 MB"),
        (repeated.to_parquet(), "200 MB"),
        (b"id,f\n" + b"A,1\n" * 20_001, "20,000 rows"),
        (gzip.compress(b"\n" * 50_000_000, 1), "20,000 rows"),
        (gzip.compress(b"1,0\n" * 47_000_000, 1), "20,000 rows"),
        (gzip.compress("größe\tf\n".encode("cp1252") + b"1\t0\n" * 47_000_000, 1), "20,000 rows"),
        (far_cell("XFD1048576"), "20,000 rows"),
        (pd.DataFrame({"f": [0] * 10**6}).to_parquet(), "20,000 rows"),
        (b"f," * 20_000 + b"f\n" + b"1," * 20_000 + b"1\n", "20,000 columns"),
        (gzip.compress(b"a," * 20_000_000, 1), "20,000 columns"),
        (gzip.compress((b"1," * 9_999 + b"1\n") * 5_100, 1), "50 million cells"),
        (b"f," * 19_000 + b"\n" + b"1\n" * 19_000, "50 million cells"),
        (far_cell("XFD19000"), "50 million cells"),
    ]
    paths = [tmp_path / str(number) for number in range(len(cases))]
    for path, (content, _) in zip(paths, cases, strict=True):
        path.write_bytes(content)
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for line, (_, limit) in zip(done.stdout.splitlines(), cases, strict=True):
        assert f"the limit is {limit}" in str(json.loads(line))


@pytest.mark.parametrize("separator", ",;\t| ")
def test_decoding_takes_little_more_memory_than_the_text(separator):
    row = separator.join(["Köln", *["0.25"] * 1000]) + "\n"
    file = SourceFile("cohort.txt", row.encode() * 2000)
    decode(SourceFile("", row.encode()), None)  # the detector loads its tables once
    tracemalloc.start()
    text, _ = decode(file, None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert text == row * 2000 and peak < 6 * len(text)


def test_a_special_letter_far_down_a_file_is_found():
    text = "id,site,f\n" + "P1,Bonn,0.123456789\n" * 200_000 + "P2,Düsseldorf Süd,0.5\n"
    for encoding in ("utf-8", "cp1252", "utf-16"):
        assert decode(SourceFile("cohort.csv", text.encode(encoding)), None)[0] == text


def test_a_table_at_the_row_limit_loads_despite_a_title_and_empty_rows():
    rows = "".join(f"P{number},0.{number}\n" for number in range(20_000))
    assert len(load("My study\nid,f\n" + rows + ",\n" * 30_000)) == 20_000
