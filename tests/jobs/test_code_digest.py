import pytest

from spinkernel.jobs import code_digest as digesting
from spinkernel.jobs.file_facts import FileFacts

MODULE = '"""Adds."""\n\n\ndef add(a, b):\n    """The sum."""\n    return a + b  # No more.\n'


@pytest.fixture
def digest_with(tmp_path, monkeypatch):
    """The digest of a script, beside a package whose one module has the given text."""
    package = tmp_path / "spinkernel"
    (package / "tools").mkdir(parents=True)
    monkeypatch.setattr(digesting, "_PACKAGE", package)
    monkeypatch.setattr("spinkernel._PUBLIC_NAMES", {"add": "spinkernel.tools.adding"})

    def digest(script, module, **options):
        digesting._module_files.cache_clear()
        (package / "tools/adding.py").write_text(module)
        (tmp_path / "script.py").write_text(script)
        return digesting.code_digest(tmp_path / "script.py", FileFacts(tmp_path / "facts"), **options)

    yield digest
    digesting._module_files.cache_clear()


@pytest.mark.parametrize(
    "script",
    [
        "from spinkernel.tools.adding import add",
        "def later():\n    from spinkernel.tools import adding",
        "from spinkernel import add",
        "import spinkernel\nspinkernel.add(1, 2)",
        "import importlib\nimportlib.import_module('spinkernel.tools.adding')",
        "from importlib import import_module\nimport_module(f'spinkernel.tools.{name}')",
        "from importlib import import_module\nimport_module(names[0])",
    ],
)
def test_code_counts_however_it_is_imported_and_comments_do_not(digest_with, script):
    before = digest_with(script, MODULE)
    assert digest_with(script, MODULE.replace("a + b", "a - b")) != before
    assert digest_with(f"# A comment.\n{script}", "def add(a,b):\n  return (a+b)") == before


def test_code_that_cannot_run_does_not_count(digest_with):
    typing_only = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import spinkernel.tools.adding"
    assert digest_with(typing_only, MODULE) == digest_with(typing_only, "")
    script, unused = "import spinkernel.tools.adding", ["spinkernel.tools"]
    assert digest_with(script, MODULE, unused=unused) == digest_with(script, "", unused=unused)


def test_the_class_of_a_param_counts(digest_with):
    modules = ["spinkernel.tools.adding"]
    assert digest_with("", MODULE, modules=modules) != digest_with("", "", modules=modules)
