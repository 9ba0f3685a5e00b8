"""Unpacks a zip of scans into a folder of its own, within stated limits."""

import lzma
import shutil
import zlib
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from radiomics_core.base.errors import InputError

MAX_FILES = 100_000
MAX_UNPACKED_GB = 20
LIMITS = f"{MAX_FILES:,} files and {MAX_UNPACKED_GB} GB unpacked"
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, OSError, UnicodeDecodeError, lzma.LZMAError, zlib.error)


def unpack(archive: Path | IO[bytes], folder: Path) -> None:
    """`folder` must not exist yet, and does not exist afterwards unless the whole zip was unpacked."""
    folder.mkdir(mode=0o700, parents=True)
    try:
        with ZipFile(archive) as zipped:
            _check(zipped.infolist(), shutil.disk_usage(folder).free)
            # This drops drives and ".." from names, makes no links, and stops a file at its declared size.
            zipped.extractall(folder)
    except BaseException as error:
        shutil.rmtree(folder)
        if isinstance(error, _DAMAGE):
            raise InputError(
                "The zip cannot be unpacked: it is damaged, or not an ordinary zip. Zip the scans again."
            ) from None
        raise


def _check(entries: list[ZipInfo], free_bytes: int) -> None:
    size = sum(entry.file_size for entry in entries)
    if len(entries) > MAX_FILES or size > MAX_UNPACKED_GB * 1e9:
        raise InputError(
            f"The zip holds {len(entries):,} files and {size / 1e9:.1f} GB; the limit is {LIMITS}. "
            "Split it, or read the scans from a folder."
        )
    if size > free_bytes:
        raise InputError(f"The zip needs {size / 1e9:.1f} GB once unpacked, and the disk has less free.")
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError("The zip has a password. Zip the scans again without one.")
