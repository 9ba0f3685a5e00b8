"""What the whole server process shares: the store, the runs and the access control."""

import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from starlette.middleware import Middleware

from pages.components.login import OidcAccess, OwnFilesOnly
from radiomics_core.base.errors import InputError
from radiomics_core.server.access import Access, KeyAccess
from radiomics_core.server.gate import Gate
from radiomics_core.server.loading import Loader, load
from radiomics_core.server.logs import keep_values_out_of_logs
from radiomics_core.server.settings import ServerSettings, is_loopback
from radiomics_core.server.warm_up import WarmUp
from radiomics_core.workspace.runner import Runner
from radiomics_core.workspace.store import Store

# A page gives up the interpreter hundreds of times, and by default waits 5 ms each time that a run has it.
_THREAD_SWITCH_SECONDS = 0.0005
# Only the processes that measure scans need these, and they take 100 MB.
_FOR_SCAN_WORKERS = {"mirp", "SimpleITK", "skimage"}


class Server:
    def __init__(self) -> None:
        self.settings = ServerSettings.from_environment()
        self.address: str | None = st.get_option("server.address")
        self.settings.check(self.address)
        if st.get_option("server.baseUrlPath"):
            raise InputError("The dashboard needs a host name of its own. Remove server.baseUrlPath.")
        self.store = Store()
        self.runner = Runner(self.settings.workers, self.settings.scheduler)
        self.loader = Loader(self._load)
        self.warm_up = WarmUp(self.loader)
        self.access = Access()
        if self.settings.access == "key":
            self.access = KeyAccess(self.store.folder)
        elif self.settings.access == "oidc":
            self.access = OidcAccess()

    def middleware(self) -> list[Middleware]:
        gate = Middleware(Gate, self.settings, self.access, self.store)
        return [gate, Middleware(OwnFilesOnly)] if self.settings.access == "oidc" else [gate]

    @asynccontextmanager
    async def lifespan(self, _: st.App) -> AsyncIterator[None]:
        keep_values_out_of_logs()
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        self._announce()
        self.warm_up.start()
        try:
            yield
        finally:
            self.runner.stop()

    def _load(self) -> None:
        unused = _FOR_SCAN_WORKERS if self.settings.scheduler else {*_FOR_SCAN_WORKERS, "distributed"}
        load("radiomics_core", unused)
        load("pages.components", unused)

    def _announce(self) -> None:
        host = "localhost" if self.address in (None, "0.0.0.0", "::", "::1") else self.address
        scheme = "https" if st.get_option("server.sslCertFile") else "http"
        url = self.settings.origin or f"{scheme}://{host}:{st.get_option('server.port')}"
        print(f"Radiomics Workbench is at {url}\nIts data are in {self.store.folder}", flush=True)
        if isinstance(self.access, KeyAccess):
            print(f"The access key is in {self.access.path}", flush=True)
        has_screen = sys.platform != "linux" or "DISPLAY" in os.environ
        if (
            is_loopback(self.address)
            and self.settings.access == "none"
            and has_screen
            and sys.stdout.isatty()
        ):
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


@cache
def server() -> Server:
    try:
        return Server()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
