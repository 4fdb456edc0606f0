import sys

import pytest

from cardrules._formats.sheets import width

FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467"
COLUMNS = {"bot": 3, "e\u0301": 1, "日本": 4, "สวัสดี": 4, "कुछ": 2, "नमस्ते": 4, "\U0001f600": 2}


@pytest.mark.parametrize(("text", "columns"), {**COLUMNS, FAMILY: 2, "\u2764\ufe0f": 2}.items())
def test_a_mark_or_a_joined_emoji_takes_no_column_of_its_own(text, columns):
    assert width(text) == columns


def test_letters_are_measured_rightly_without_the_cli_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "rich.cells", None)
    assert {text: width(text) for text in COLUMNS} == COLUMNS
