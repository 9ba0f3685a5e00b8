"""What the benchmarks share."""

import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from radiomics_core.cohort.cohort import Cohort
from radiomics_core.reading.demo import radiomic_demo

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SIX_CENTRES = DATA / "cohorts" / "nsclc_six_centres_ct.csv.gz"
COMMAND = str(Path(sys.executable).with_name("radiomics-workbench"))


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    value = work()
    return time.perf_counter() - start, value


def demo_250_by_100() -> Cohort:
    cohort = radiomic_demo()
    table = cohort.table[cohort.scanners != "Scanner E"][:250].reset_index(drop=True)
    roles = cohort.roles.model_copy(update={"radiomic": cohort.roles.radiomic[:100]})
    return replace(cohort, table=table, roles=roles)


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """As Markdown, each row as soon as it is measured."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def print_ratios(rows: Iterable[dict[str, Any]]) -> None:
    def cells(row: dict[str, Any]) -> list[str]:
        ours, peer = row["ours_seconds"], row["peer_seconds"]
        ratio = f"{peer / ours:.0f}x" if peer >= 10 * ours else f"{peer / ours:.2f}x"
        return [
            row["work"],
            row["size"],
            row["peer"],
            duration(ours),
            duration(peer),
            ratio,
            row["agreement"],
        ]

    print_table(["Work", "Size", "Peer", "Ours", "Peer's", "Ratio", "Agreement"], map(cells, rows))
