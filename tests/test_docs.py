"""The manual is run: each page's Python blocks in order, as one program."""

import re
import shlex

import pytest

from tests import manual, public_api
from tests.helpers import ROOT

PAGES = manual.pages(ROOT)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if manual.program(page)], ids=name)
def test_the_python_on_a_page_runs(page, tmp_path):
    manual.run(manual.program(page), tmp_path)


def test_every_command_in_the_manual_has_the_options_that_it_is_given():
    text = "".join(page.read_text("utf-8") for page in PAGES).replace("\\\n", "")
    lines = re.findall(r"(?:^|[`$] ?)((?:debtcycle|duelcreatures) [a-z]+)([^`#\n]*)", text, re.M)
    given = {f"$ {command} {flag}" for command, rest in lines for flag in flags_in(rest)}
    known = {flag for game in public_api.GAMES for flag in public_api.flags(game)}
    assert "$ duelcreatures tournament --isolate" in given
    assert given - known == set()


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*.md")), ids=name)
def test_the_readme_leads_to_every_page(page):
    assert page.name == "index.md" or f"(docs/{page.name})" in PAGES[0].read_text("utf-8")


def flags_in(arguments):
    return [word for word in shlex.split(arguments) if word.startswith("--")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize(
    ("page", "package", "ids"),
    [("debt-cycle.md", "debtcycle", 14), ("duel-of-creatures.md", "duelcreatures", 18)],
)
def test_every_rule_in_the_manual_has_a_test_named_after_it(page, package, ids):
    rules = re.findall(r"^## (D[CU]\d+) ", (ROOT / "docs" / page).read_text("utf-8"), re.MULTILINE)
    tests = "".join(p.read_text("utf-8") for p in ROOT.glob(f"tests/{package}/_engine/*.py"))
    assert len(rules) == ids
    assert [rule for rule in rules if f"def test_{rule.lower()}_" not in tests] == []
