"""Each way of installing serves the whole dashboard. The libraries come from this environment."""

import shutil
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, faults, new_page  # noqa: F401
from tests.browser.dashboard import ROOT, Dashboard, button, go_to

pytestmark = pytest.mark.browser

TITLES = ["Scans", "Harmonisation", "Clearance", "Feature selection", "LASSO", "Model comparison"]
TITLES += ["Validation", "Report", "My work"]


def run(*command, folder=ROOT):
    outcome = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    return outcome.stdout


def install(source, folder):
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        folder,
        source,
    )
    return folder


def files_in(folder):
    return {
        path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"
    }


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as a new git repository, with a secret lying about that must not ship."""
    folder = tmp_path_factory.mktemp("repository")
    left_out = shutil.ignore_patterns(
        ".git", "*venv", "dist", "tests", "*_cache", "__pycache__", ".hypothesis"
    )
    shutil.copytree(ROOT, folder, ignore=left_out, dirs_exist_ok=True)
    (folder / ".streamlit/secrets.toml").write_text("secret = 1")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in ["init"], ["add", "."], [*identity, "commit", "-m", "Everything"]:
        run("git", *arguments, folder=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", folder=repository)
    return next(repository.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("from_wheel"))


def test_the_wheel_has_one_top_level_package_and_no_secrets(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"radiomics_core"}
    assert "radiomics_core/_app/.streamlit/config.toml" in names
    assert not [name for name in names if "secrets" in name or "__pycache__" in name]


def test_a_git_url_installs_the_same_files_as_the_wheel(repository, from_wheel, tmp_path):
    from_git = install(f"git+{repository.as_uri()}", tmp_path / "from_git")
    assert files_in(from_git / "radiomics_core") == files_in(from_wheel / "radiomics_core")
    assert files_in(from_git / "bin") == files_in(from_wheel / "bin")


def test_the_installed_command_serves_every_page(from_wheel, tmp_path, new_page):  # noqa: F811
    command, environment = [from_wheel / "bin/radiomics-workbench"], {"PYTHONPATH": str(from_wheel)}
    where = "from radiomics_core.server.launch import app_file; print(app_file())"
    assert run(sys.executable, "-c", where, folder=from_wheel).startswith(str(from_wheel))
    with Dashboard(tmp_path, command=command, environment=environment) as server:
        page = new_page(server.url)
        button(page, "Synthetic radiomics demo").click()
        expect(page.get_by_test_id("stSidebar").get_by_text("Synthetic", exact=True)).to_be_visible()
        for title in TITLES:
            go_to(page, title)
        # Its own config.toml is in force.
        assert page.request.get(f"{server.url}/_stcore/host-config").json()["allowedOrigins"] == []
        assert "Traceback" not in server.log, server.log


def test_streamlit_run_serves_a_deep_link_through_the_gate(tmp_path, new_page):  # noqa: F811
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py"]
    # The address is given so that this test stays on loopback even if config.toml were not read.
    options = {"command": command, "port_option": "--server.port"}
    with Dashboard(tmp_path, "--server.address=127.0.0.1", **options) as server:
        page = new_page(f"{server.url}/clearance")
        expect(page.get_by_text("No cohort is open yet")).to_be_visible()
        assert page.request.get(f"{server.url}/_stcore/metrics").status == 404
        assert page.request.get(f"{server.url}/_stcore/host-config").json()["allowedOrigins"] == []
