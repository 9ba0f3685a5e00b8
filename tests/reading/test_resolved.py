"""A resolved spec gives the same cohort, whatever is proposed later."""

import pytest

from radiomics_core.cohort import vocabulary
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.reading import block, proposals
from radiomics_core.reading.load import load_cohort
from radiomics_core.reading.resolved import resolved
from radiomics_core.workspace.cohort_files import describe, read_cohort, to_parquet
from tests.reading.helpers import text_file

HEAD = 'scanner,death,os_days,age,"site (a, b)",a=b,glcm_[1]*,glcm_1,shape_MeshVolume,qzx'
ROWS = [
    f"S{n % 2},{n % 3 % 2},{n * 37 % 100 + 5},{50 + n * 7 % 23},{'ab'[n % 2]},{n % 4},"
    f"{n * 3 % 7}.5,{n % 5}.25,{n * 5 % 11}.5,{n % 6}"
    for n in range(24)
]
NO_IDS = "\n".join([HEAD, *ROWS])
WITH_IDS = "\n".join([f"patient_id,{HEAD}", *(f"P{n},{row}" for n, row in enumerate(ROWS))])
PATHS = "\n".join([f"Image,{HEAD}", *(f"/data/P{n}/ct.nii,{row}" for n, row in enumerate(ROWS))])
SECOND = "\n".join(["Case,sex,age", *(f"P{n},{'fm'[n % 2]},{n % 9}" for n in range(2, 30))])
LESIONS = WITH_IDS + "\nP1,S1,1,42,57,b,1,9.5,9.25,99.5,1"


@pytest.mark.parametrize(
    ("texts", "choices"),
    [
        ([WITH_IDS], {}),
        ([NO_IDS], {}),
        ([PATHS], {}),
        ([WITH_IDS, SECOND], {}),
        ([WITH_IDS], {"time": ("os_days",), "by": 50}),
        ([WITH_IDS], {"clinical": ("site (a", "b)"), "ignore": ("*Volume",), "keep": {"age": "55.."}}),
        ([WITH_IDS], {"radiomic": ("glcm*",), "external": {"scanner": "S1"}, "outcome": "none"}),
        ([WITH_IDS], {"role": {"qzx": "unassigned", "age": "unassigned"}}),
        ([LESIONS], {"patient": "patient_id"}),
        (["id,Patient,outcome,f\n" + "".join(f"L{n},P{n // 2},{n // 2 % 2},{n}.5\n" for n in range(24))], {}),
        (["id,outcome,f\nA1,0,0.5\nA2,0,1.5\n"], {"outcome": "outcome"}),
        ([LESIONS], {"repeated": "largest", "ignore": ("*Volume",)}),
    ],
)
def test_the_same_files_give_the_same_cohort(texts, choices, monkeypatch):
    files, spec = [text_file(text, f"{n}.csv") for n, text in enumerate(texts)], CohortSpec(**choices)
    cohort = load_cohort(files, spec)
    written = resolved(spec, read_cohort(to_parquet(cohort), describe(cohort), "Stored"))
    assert resolved(written, cohort) == written

    for terms in (vocabulary.SCANNER, vocabulary.OUTCOME, vocabulary.BASELINE, vocabulary.FOLLOW_UP):
        monkeypatch.setattr(terms, "rank", lambda name: None)
    for module in (block, proposals):
        monkeypatch.setattr(module, "is_known_feature", lambda name: False)
    again = load_cohort(files, CohortSpec.model_validate_json(written.model_dump_json()))
    assert (again.roles, again.digest) == (cohort.roles, cohort.digest)
