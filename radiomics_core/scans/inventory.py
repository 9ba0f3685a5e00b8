"""What a folder of scans holds. Paths are relative to that folder."""

from collections import Counter

from radiomics_core.base.records import Record


class Image(Record):
    """One NIfTI or NRRD file, or the slices of one DICOM series."""

    name: str
    files: tuple[str, ...]
    modality: str | None
    scanner: str | None = None
    series: str | None = None
    frame: str | None = None  # DICOM's frame of reference


class Structure(Record):
    """A mask file, or one named contour of an RTSTRUCT."""

    name: str
    file: str
    is_dicom: bool = False
    modality: str | None = None
    drawn_on: tuple[str, ...] = ()  # series
    frame: str | None = None


class Patient(Record):
    id: str
    images: list[Image]
    structures: list[Structure]


class Inventory(Record):
    patients: list[Patient]
    other_files: int

    def structure_names(self) -> dict[str, int]:
        """How many patients have each name, commonest first."""
        names = (name for patient in self.patients for name in sorted({s.name for s in patient.structures}))
        return dict(Counter(names).most_common())

    def likely_preset(self) -> str:
        """PET comes with a CT, so PET wins a tie."""
        counts = Counter(kind for patient in self.patients for kind in {i.modality for i in patient.images})
        return max(("pet", "ct", "mr"), key=counts.__getitem__)
