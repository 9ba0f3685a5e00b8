"""Starts the dashboard, from a checkout or from an installed package."""

import os
import runpy
import sys
from pathlib import Path
from typing import Any

from radiomics_core.server.settings import ServerSettings

LOOPBACK = "127.0.0.1"


def app_file() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def serve(host: str = LOOPBACK, port: int | None = None, **settings: Any) -> None:
    """Blocks until stopped. `settings` are ServerSettings. With no port, the first free one from 8501."""
    from radiomics_core.workspace.store import Store

    chosen = ServerSettings.from_environment().replace(**settings)
    chosen.check(host)
    Store()
    os.environ.update(chosen.as_environment())
    # Only Streamlit's own command reads the config.toml beside app.py.
    sys.argv = ["streamlit", "run", str(app_file()), f"--server.address={host}"]
    if port is not None:
        sys.argv.append(f"--server.port={port}")
    runpy.run_module("streamlit", run_name="__main__")
