"""Sphinx's settings for the documentation site. CONTRIBUTING.md has the command that builds it."""

import os
import re
from pathlib import Path

from pygments.lexers.python import PythonLexer
from sphinx.application import Sphinx

import spinkernel

DOCS = Path(__file__).resolve().parent
# These live at the top of the repository. Each takes the place of a placeholder in docs/project/.
TOP_LEVEL_PAGES = {
    "project/overview": DOCS.parent / "README.md",
    "project/changelog": DOCS.parent / "CHANGELOG.md",
    "project/contributing": DOCS.parent / "CONTRIBUTING.md",
}

project = "spinkernel"
release = spinkernel.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build", "jupyter_execute", "**.ipynb_checkpoints"]

html_theme = "furo"
html_show_copyright = False
html_copy_source = False

# Headings get the anchors that GitHub gives them.
myst_heading_anchors = 4
# Only dashes are typeset: quotation marks stay as they are typed.
smartquotes_action = "D"

nb_execution_mode = "force"
nb_execution_raise_on_error = True
nb_execution_timeout = 120

default_role = "literal"
add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_custom_sections = [("Attributes", "params_style")]
# Keeps the trailing underscore of fitted attributes, such as best_params_.
strip_signature_backslash = True


def adapt_markdown(app: Sphinx, name: str, source: list[str]) -> None:
    """Bring in the top-level pages, and point links that are written for GitHub at the site's pages."""
    path = TOP_LEVEL_PAGES.get(name, Path(app.env.doc2path(name)))
    if path.suffix != ".md":
        return
    placeholders = {page: DOCS / f"{other}.md" for other, page in TOP_LEVEL_PAGES.items()}

    def on_the_site(link: re.Match[str]) -> str:
        target = (path.parent / link[0]).resolve()
        target = placeholders.get(target, target)
        # Any other file of the repository is offered as a download.
        scheme = "path:" if target.suffix == ".md" and not target.is_relative_to(DOCS) else ""
        return scheme + os.path.relpath(target, (DOCS / name).parent)

    app.env.note_dependency(path)
    source[0] = re.sub(r"(?<=\]\()[\w./-]+(?=[#)])", on_the_site, path.read_text(encoding="utf-8"))


def setup(app: Sphinx) -> None:
    app.connect("source-read", adapt_markdown)
    app.add_lexer("snakemake", PythonLexer)
