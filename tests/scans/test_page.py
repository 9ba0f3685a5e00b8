import sys
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from pages.components import second_reading

PAGE = Path(__file__).resolve().parents[2] / "pages/scans.py"


@pytest.fixture
def app(monkeypatch):
    # Its link to Upload needs the navigation; the browser tests cover that tab.
    monkeypatch.setattr(second_reading, "compare_with_second_reading", lambda: None)
    return AppTest.from_string(PAGE.read_text(), default_timeout=300)


def test_without_the_extra_the_page_says_how_to_install_it(app, monkeypatch):
    monkeypatch.setitem(sys.modules, "mirp", None)
    assert app.run().code[0].value == 'pip install ".[scans]"'


def test_a_preset_resets_the_settings_and_impossible_ones_are_explained(app, scans):
    def widget(label):
        return next(one for one in [*app.selectbox, *app.number_input, *app.button] if one.label == label)

    app.run().text_input[0].set_value(str(scans))
    widget("Read folder").click().run()
    assert "4 of 4" in app.success[0].value
    widget("Kind of scan").set_value("ct").run()
    assert (widget("Bin width").value, widget("Highest intensity").value) == (25, 400)
    widget("Kind of scan").set_value("mr").run()
    widget("Grey levels").set_value("width").run()
    assert "no natural zero" in app.error[0].value
    widget("Grey levels").set_value("count").run()
    assert (widget("Number of bins").value, len(app.error)) == (32, 0)
    widget("Discard and start again").click().run()
    assert widget("Read folder")
    assert len(list(scans.rglob("*.nii.gz"))) == 8
