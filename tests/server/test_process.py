"""What the server changes for its whole process, each in a process of its own."""

import subprocess
import sys

LOGGING = """
import logging
from radiomics_core.base.errors import InputError
from radiomics_core.server.logs import keep_values_out_of_logs
keep_values_out_of_logs()
value = "P-" + "017"
for kind in ValueError, InputError:
    try:
        try:
            raise KeyError(value)
        except KeyError as cause:
            raise kind(value) from cause
    except ValueError as error:
        logging.getLogger("any library").exception("It failed: %s", error)
"""

WARMING_UP = """
import sys, types
from radiomics_core.server.loading import Loader
from radiomics_core.server.warm_up import WarmUp
import kernels
sys.modules["radiomics_core.catalogue.warm_up"] = types.SimpleNamespace(warm_up=kernels.answer)
thread = WarmUp(Loader(lambda: None))
thread.first_page_drawn.set()
thread.start()
thread.join()
"""


def run(script, folder):
    return subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True, check=True
    )


def test_the_log_says_where_an_error_happened_and_quotes_no_value(tmp_path):
    log = run(LOGGING, tmp_path).stderr
    assert "P-017" not in log
    assert "KeyError" in log and "ValueError" in log and "line 12" in log
    assert log.count("It failed") == 1


def test_only_the_first_start_says_that_it_is_compiling(tmp_path):
    source = "from radiomics_core.solvers.compile import kernel\n@kernel\ndef answer():\n    return 1\n"
    (tmp_path / "kernels.py").write_text(source)
    assert "Compiling" in run(WARMING_UP, tmp_path).stdout
    assert run(WARMING_UP, tmp_path).stdout == ""
