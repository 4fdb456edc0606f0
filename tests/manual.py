"""The manual's pages, and the program on each."""

import re

from tests.helpers import run_python


def pages(root):
    patterns = ("README.md", "docs/*.md", "examples/*/README.md")
    return [page for pattern in patterns for page in sorted(root.glob(pattern))]


def program(page):
    """The page's Python blocks in order. Empty if it has none."""
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return "\n".join(blocks)


def run(source, folder):
    (folder / "page.py").write_text(source, "utf-8")
    assert "Traceback" not in run_python("page.py", cwd=folder).stderr
