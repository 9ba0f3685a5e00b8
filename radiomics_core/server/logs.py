"""An error's message can quote a patient's values, so the log gets only its type and where it happened."""

import logging
import traceback
from typing import Any

from radiomics_core.base.errors import InputError

_ABOUT_CODE_ONLY = (AttributeError, ImportError, NameError, SyntaxError)


def keep_values_out_of_logs() -> None:
    """For every logger in the process, the libraries' too."""
    make_record = logging.getLogRecordFactory()

    def make_safe_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        if isinstance(record.args, tuple):
            record.args = tuple(
                type(arg).__name__ if isinstance(arg, Exception) else arg for arg in record.args
            )
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, InputError):
            record.msg, record.args, record.exc_info = "A user was asked to correct their input.", (), None
        elif error:
            record.exc_text, record.exc_info = _without_messages(error), None
        return record

    logging.setLogRecordFactory(make_safe_record)


def _without_messages(error: BaseException) -> str:
    cause = f"{_without_messages(error.__cause__)}\n" if error.__cause__ else ""
    frames = "".join(traceback.format_tb(error.__traceback__))
    message = f": {error}" if isinstance(error, _ABOUT_CODE_ONLY) else ""
    return f"{cause}Traceback:\n{frames}{type(error).__name__}{message}"
