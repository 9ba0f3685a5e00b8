"""Loads the compiled kernels in the background, and notices when they have to be compiled first."""

import gc
import logging
import threading

from radiomics_core.running.compiling import COMPILING, when_compiling
from radiomics_core.server.loading import Loader

_SECONDS_LEFT_TO_THE_FIRST_PAGE = 5


class WarmUp(threading.Thread):
    def __init__(self, loader: Loader) -> None:
        super().__init__(name="warm-up", daemon=True)
        self._loader = loader
        self.first_page_drawn = threading.Event()
        self._compiled = False

    @property
    def compiling(self) -> bool:
        return self._compiled and self.is_alive()

    def run(self) -> None:
        self.first_page_drawn.wait(_SECONDS_LEFT_TO_THE_FIRST_PAGE)
        self._loader.finish()
        try:
            self._run_every_kernel()
        except Exception:
            logging.getLogger(__name__).exception("Warming up failed")
        # The libraries' objects live for good, and walking them would pause pages at every full collection.
        gc.collect()
        gc.freeze()
        if self._compiled:
            print("Compiling is done.", flush=True)

    def _run_every_kernel(self) -> None:
        from radiomics_core.catalogue.warm_up import warm_up

        def announce() -> None:
            self._compiled = True
            print(COMPILING, flush=True)

        with when_compiling(announce):
            warm_up()
