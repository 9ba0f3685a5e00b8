"""A file that the user names is written whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from radiomics_core.base.errors import InputError


def write_whole(path: Path, content: bytes) -> None:
    if _is_stream(path):
        path.write_bytes(content)
        return
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. What was there is unchanged.") from None
    finally:
        draft.unlink(missing_ok=True)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Refuse before the work is done, not after it."""
    taken = {path: f"That would overwrite the input file {path}" for path in inputs if path}
    for path in filter(None, outputs):
        try:
            if not _is_stream(path):
                _check_output(path, taken)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None
        taken[path] = f"Two outputs would both go to {path}"


def _check_output(path: Path, taken: dict[Path, str]) -> None:
    if path.is_dir() or not path.resolve().parent.is_dir():
        raise InputError(f"Cannot write {path}: give a file name in a folder that exists.")
    for other, problem in taken.items():
        if _are_one_file(path, other):
            raise InputError(f"{problem}. Choose another name.")
    TemporaryFile(dir=path.resolve().parent).close()
    if path.exists():
        path.open("ab").close()


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout, or a pipe."""
    return path.exists() and not (path.is_file() or path.is_dir())


def _are_one_file(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()
