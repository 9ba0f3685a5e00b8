import json
import subprocess
import sys

import pandas as pd


def inspect(*arguments):
    command = [
        sys.executable,
        "-c",
        "from radiomics_core.cli import main; main()",
        "inspect",
        *map(str, arguments),
    ]
    return subprocess.run(command, capture_output=True, text=True)


def test_json_and_the_tidy_table(shared, tmp_path):
    source, out = shared / "data" / "cohorts" / "nsclc_radiogenomics_ct.csv", tmp_path / "tidy.csv"
    summary = json.loads(inspect(source, "--json", "--out", out, "--clinical", "age,sex").stdout)
    assert [summary[key] for key in ("patients", "events", "with_outcome", "analysed")] == [204, 52, 203, 191]
    assert (summary["id"], summary["outcome"], summary["clinical"]) == (
        "patient_id",
        "recurrence",
        ["age", "sex"],
    )
    assert [exclusion["patients"] for exclusion in summary["exclusions"]] == [1, 12]
    pd.testing.assert_frame_equal(pd.read_csv(out), pd.read_csv(source), check_dtype=False)


def test_no_outcome_is_fine_and_a_question_is_one_line(tmp_path):
    (path := tmp_path / "a.csv").write_text("id;volume\n007;1,234\n008;2,500\n")
    asked = inspect(path)
    assert asked.returncode and asked.stderr.count("\n") == 1 and "--decimal" in asked.stderr
    assert "2 patients, and no outcome" in inspect(path, "--decimal", "comma").stdout


def test_unassigned_columns_are_listed_with_their_options(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,age,qqz\nA1,61,left\nA2,72,right\nA3,55,left\n")
    text = inspect(path).stdout
    assert "left (2), right (1)" in text and "--role" in text
    assert json.loads(inspect(path, "--json").stdout)["unassigned"] == ["qqz"]


def test_the_upload_page_needs_no_heavy_library():
    code = """
import sys
from pages.components.upload.review import overview
from radiomics_core.reading.demo import radiomic_demo
overview.headline(radiomic_demo())
print({'numba', 'scipy', 'sklearn'} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
