import json
import subprocess
import sys

import pandas as pd
import pytest

from radiomics_core import api
from radiomics_core.cli import main
from tests.made_up import make_cohort

ROLES = ["--outcome", "event", "--positive", "yes", "--scanner", "scanner"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds cohort.csv, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    make_cohort().table.sample(frac=1, random_state=0).to_csv("cohort.csv", index=False)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["radiomics-workbench", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        if stop.value.code:
            raise stop.value
        printed = capsys.readouterr().out
        return json.loads(printed, parse_constant=pytest.fail) if "--json" in arguments else printed

    return command


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("clearance", "mean_rp relative_uncertainty p_value cleared"),
        ("screen --min-auc 0.55", "selected"),
        (
            "select --method csa --generations 1 --max-candidates 5 --search-only",
            "selected search_auc evaluations",
        ),
        ("select --method backward --model logistic", "selected search_auc evaluations held_out_auc"),
        ("selectors --population 4 --generations 1 --outer-folds 2", "models selectors"),
        ("lasso --bootstraps 3", "coefficients apparent_auc corrected_auc held_out_auc"),
        ("compare --models logistic,naive-bayes --splits 3 --as-published", "models"),
        ("outcomes --second-positive no --splits 2 --bootstraps 2", "definitions"),
    ],
)
def test_commands_print_their_documented_keys_or_readable_text(run, command, keys):
    name, *options = command.split()
    arguments = name, "cohort.csv", *ROLES, *options, "--seed", "3", "--workers", "1"
    assert set(keys.split()) <= run(*arguments, "--json").keys()
    assert "120 patients analysed" in run(*arguments)


def test_command_line_and_python_agree(run):
    printed = run("compare", "cohort.csv", *ROLES, "--folds", "4", "--seed", "5", "--json")
    assert printed == api.compare(api.load("cohort.csv", outcome="event"), folds=4, seed=5).summary()
    assert {"model", "predictors", "held_out_auc", "pooled_auc"} <= printed["models"][0].keys()


def test_harmonised_table_keeps_the_order_and_names_of_the_input(run):
    run("harmonise", "cohort.csv", "--method", "standardise", "--out", "out")
    before, after = pd.read_csv("cohort.csv"), pd.read_csv("out")
    assert list(after) == list(before)
    assert after.id.equals(before.id)
    expected = before.groupby("scanner").f03.transform(lambda column: (column - column.mean()) / column.std())
    assert after.f03.to_numpy() == pytest.approx(expected)


def test_fit_validate_register_and_predict(run):
    others = make_cohort(seed=1).table.assign(id=lambda table: "new " + table.id)
    others.assign(scanner="elsewhere").to_csv("others.csv", index=False)
    run("fit", "cohort.csv", *ROLES, "--out", "model")
    run(
        "formula",
        "--intercept",
        "-1",
        "--term",
        "age=1",
        "--term",
        "stage:II=0.5",
        "--rescale",
        "age=30..90",
        "--out",
        "paper",
    )
    validated = run(
        "validate", "model", "others.csv", "--also", "paper", "--recalibrated", "updated", "--json"
    )
    assert {"auc", "calibration_slope"} <= validated.keys()
    assert [row["model"] for row in validated["models"]] == ["model", "paper"]
    with pytest.raises(SystemExit, match="does not know the scanner elsewhere"):
        run("predict", "model", "others.csv")
    assert "elsewhere" in run("register", "model", "others.csv", "--out", "extended")
    others.assign(scanner="elsewhere").drop(columns="event")[:1].to_csv("one.csv", index=False)
    run("predict", "extended", "others.csv", "--out", "all.csv")
    run("predict", "extended", "one.csv", "--out", "single.csv")
    assert list(pd.read_csv("all.csv")) == ["id", "risk"]
    assert pd.read_csv("single.csv").risk[0] == pytest.approx(pd.read_csv("all.csv").risk[0])
    assert run("predict", "updated", "others.csv", "--json")["scored"] == 120


def test_settings_file_repeats_the_study(run, tmp_path):
    options = (
        "--splits",
        "3",
        "--bootstraps",
        "3",
        "--seed",
        "4",
        "--csa",
        "--generations",
        "1",
        "--population",
        "6",
    )
    first = run(
        "report", "cohort.csv", *ROLES, *options, "--out", "a.html", "--save-settings", "study.json", "--json"
    )
    again = run(
        "report",
        "cohort.csv",
        "--settings",
        "study.json",
        "--out",
        "b.html",
        "--workbook",
        "b.xlsx",
        "--json",
    )
    assert [part["analysis"] for part in first["analyses"]] == [
        "baseline",
        "harmonise",
        "clearance",
        "select",
        "lasso",
        "compare",
    ]
    assert again == first
    assert (tmp_path / "a.html").read_text() == (tmp_path / "b.html").read_text()
    assert len(pd.read_excel("b.xlsx", sheet_name=None, engine="calamine")) > 10


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("clearance absent.csv", "absent.csv"),
        ("clearance cohort.csv --outcome nothing", "nothing"),
        ("compare cohort.csv --models guess", "must be one of logistic"),
        ("compare cohort.csv --splits 5 --folds 5", "Choose one of"),
        ("select cohort.csv --generations 0", "generations must be between"),
        ("harmonise cohort.csv --out cohort.csv", "overwrite the input"),
        ("harmonise cohort.csv --out no/folder.csv", "folder that exists"),
        ("report cohort.csv --out same --workbook same", "Two outputs would both go to same"),
        ("predict cohort.csv cohort.csv", "not a model file"),
        ("report cohort.csv --settings cohort.csv", "not a settings file"),
        ("formula --intercept 0 --term age=old --out model", "coefficient"),
    ],
)
def test_bad_input_exits_with_one_message(run, command, message):
    with pytest.raises(SystemExit, match=message):
        run(*command.split())


def test_help_imports_nothing_heavy():
    script = "import atexit, sys, radiomics_core.cli as cli; atexit.register(lambda: print(*sys.modules)); cli.main()"
    printed = subprocess.run(
        [sys.executable, "-c", script, "select", "--help"], capture_output=True, text=True
    ).stdout
    assert "--generations" in printed
    assert not {"numpy", "pandas", "numba", "streamlit", "plotly"} & set(printed.split())


def test_a_long_run_says_so_first_and_offers_a_smaller_one(run, monkeypatch):
    notes = []
    monkeypatch.setattr("radiomics_core.cli.analyses.print_notes", notes.extend)
    monkeypatch.setattr("radiomics_core.catalogue.analysis.Analysis.estimate_seconds", lambda *_: 1200)
    run("lasso", "cohort.csv", "--bootstraps", "8", "--workers", "1")
    assert notes[-1].endswith(
        "about 20 minutes. For a smaller run, stop it with Ctrl-C and use --bootstraps 2."
    )
