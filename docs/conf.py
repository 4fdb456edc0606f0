"""Sphinx's settings. From the project's root, `sphinx-build -W -c docs . site` builds the site."""

project = "cardrules"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

# The whole project is the source, so that a link works alike on the site and in a checkout.
root_doc = "docs/index"
include_patterns = ["*.md", "docs/**", "examples/*/README.md"]
exclude_patterns = [".*", "site", "**/node_modules"]
myst_heading_anchors = 4

html_theme = "furo"
html_title = project
html_extra_path = ["_root"]
html_show_copyright = False
html_copy_source = False

autodoc_default_options = {"members": True, "inherited-members": "object,int,tuple,BaseException"}
python_use_unqualified_type_names = True
python_maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"
default_role = "py:obj"

# A type of ours must link to a public name. Other libraries' types, and arguments, are plain code.
nitpicky = True
nitpick_ignore_regex = [
    ("py:(obj|data)", ".*"),
    ("py:class", r".*\.([A-Z](2|_contra)?|board_type\.Board)"),  # Type variables.
    ("py:(class|exc)", r"(?!(cardrules|debtcycle|duelcreatures)\.).*"),
]

# Users are handed these and never build them. Game's fields say more than its constructor's types.
WITHOUT_SIGNATURE = {
    "Answer",
    "BalanceReport",
    "Encoding",
    "Game",
    "Question",
    "Record",
    "Report",
    "Review",
    "RuleTable",
    "State",
}


def hide_constructor(app, what, name, *_):
    if what == "class" and name.rpartition(".")[2] in WITHOUT_SIGNATURE:
        return "", None
    return None


def skip_tuple_field(app, what, name, member, *_):
    """The class's own docstring explains it."""
    return str(member.__doc__).startswith("Alias for field") or None


def setup(app):
    app.connect("autodoc-skip-member", skip_tuple_field)
    app.connect("autodoc-process-signature", hide_constructor)
