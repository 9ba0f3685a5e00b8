"""One part of a longer run."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from radiomics_core.running.progress import Progress


class Portion(Progress):
    """Its tasks make up `share` of the whole run. Its partial results are not the run's, so none is shown."""

    def __init__(self, whole: Progress, share: float) -> None:
        super().__init__(whole.workers)
        self._whole, self._share = whole, share

    def map(
        self,
        function: Callable[[Any], Any],
        items: Sequence[Any],
        stage: str,
        share: float = 1.0,
        *,
        local: bool = False,
    ) -> Iterator[Any]:
        return self._whole.map(function, items, stage, share * self._share, local=local)
