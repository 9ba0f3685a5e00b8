"""Refusals are tested without ever listening on another address."""

import os
import runpy
import subprocess
import sys

import pytest

from radiomics_core.base.errors import InputError
from radiomics_core.server.launch import serve
from radiomics_core.server.settings import ServerSettings
from tests.browser.dashboard import ROOT

LOGIN = f"""[auth]
redirect_uri = "http://127.0.0.1:8501/oauth2callback"
cookie_secret = "{32 * "x"}"
client_id = "workbench"
client_secret = "made up"
server_metadata_url = "http://127.0.0.1:8502/metadata"
"""


@pytest.fixture
def started(monkeypatch):
    """The commands that Streamlit would have been started with."""
    commands = []
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: commands.append(sys.argv))
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(os, "environ", dict(os.environ))
    return commands


def import_app(folder, code="", **environment):
    """What `streamlit run app.py` does before it answers any request."""
    command = [sys.executable, "-c", f"import sys, app; {code}"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example.org"])
def test_any_other_address_needs_access_control(started, host):
    with pytest.raises(InputError, match="needs access control"):
        serve(host)
    assert not started
    serve(host, access="key")
    assert f"--server.address={host}" in started[0]
    assert ServerSettings.from_environment().access == "key"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_loopback_needs_none(started, host):
    serve(host, 8600)
    assert started == [
        ["streamlit", "run", str(ROOT / "app.py"), f"--server.address={host}", "--server.port=8600"]
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"url": "https://radiomics.example.org"}, "needs access control"),
        ({"url": "radiomics.example.org", "access": "key"}, "--url takes"),
        ({"url": "https://example.org/radiomics", "access": "key"}, "no path"),
        ({"access": "password"}, "none, key, oidc"),
    ],
)
def test_unsafe_or_mistaken_settings_are_refused(started, settings, message):
    with pytest.raises(InputError, match=message):
        serve(**settings)
    assert not started


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        ({"STREAMLIT_SERVER_ADDRESS": "0.0.0.0"}, "needs access control"),
        ({"RADIOMICS_WORKBENCH_ACCESS": "oidc"}, "OpenID Connect is not set up"),
    ],
)
def test_the_app_itself_refuses_too(tmp_path, environment, message):
    outcome = import_app(tmp_path, **{"STREAMLIT_SERVER_ADDRESS": "127.0.0.1"} | environment)
    assert outcome.returncode == 1
    assert message in outcome.stderr and "Traceback" not in outcome.stderr


@pytest.mark.parametrize(
    ("secrets", "message"),
    [
        ("[auth", "Error parsing secrets file"),
        ("[other]", "lacks redirect_uri"),
        (LOGIN.replace("client_id", "client"), "lacks client_id."),
        (LOGIN.replace(32 * "x", "short"), "32 or more random characters"),
        (LOGIN.replace("cookie_secret", "[auth.default]\ncookie_secret"), "lacks cookie_secret."),
        (LOGIN, ""),
        (LOGIN.replace("client_id", "[auth.default]\nclient_id"), ""),
    ],
)
def test_the_login_settings_are_checked_at_the_start(tmp_path, secrets, message):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/secrets.toml").write_text(secrets)
    outcome = import_app(tmp_path, STREAMLIT_SERVER_ADDRESS="127.0.0.1", RADIOMICS_WORKBENCH_ACCESS="oidc")
    assert outcome.returncode == (1 if message else 0), outcome.stderr
    assert message in outcome.stderr and "Traceback" not in outcome.stderr


def test_the_app_loads_without_the_heavy_libraries(tmp_path):
    code = "print(*{'numba', 'scipy', 'sklearn', 'pandas'} & set(sys.modules))"
    outcome = import_app(tmp_path, code, STREAMLIT_SERVER_ADDRESS="127.0.0.1")
    assert (outcome.returncode, outcome.stdout.strip()) == (0, ""), outcome.stderr
