"""The library's names and its public face. `lint-imports` holds the tiers."""

import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import spinkernel


@pytest.mark.parametrize("name", spinkernel.__all__)
def test_a_public_name_is_found_and_explained(name):
    assert len(getattr(spinkernel, name).__doc__.split()) >= 15


def test_planning_imports_nothing_slow():
    code = "import sys, spinkernel.planning.project_plan; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "spinkernel.planning.ingest_plan" in imported
    assert not {"numba", "scipy", "pandas", "sklearn", "matplotlib"} & set(imported)


def test_every_package_that_the_library_imports_is_declared():
    sources = "\n".join(
        path.read_text(encoding="utf-8") for path in Path(spinkernel.__file__).parent.rglob("*.py")
    )
    imported = set(re.findall(r"(?m)^ *(?:from (?=[\w.]+ import )|import )(\w+)", sources))
    providers = metadata.packages_distributions()
    needed = {
        providers[name][0].lower().replace("_", "-")
        for name in imported - {*sys.stdlib_module_names, "spinkernel"}
    }
    declared = {
        re.match(r"[\w-]+", each)[0] for each in metadata.requires("spinkernel") if "extra" not in each
    }
    assert "scikit-learn" in needed
    assert needed <= declared


def test_a_type_checker_sees_the_public_names(tmp_path):
    program = [
        "import spinkernel",
        *(f"reveal_type(spinkernel.{name})" for name in spinkernel.__all__),
        "spinkernel.SpinKernel(spinkernel.random_couplings(4), 0.1, nonsense=3)",
        "spinkernel.SpinKernal",
    ]
    (tmp_path / "program.py").write_text("\n".join(program))
    command = [sys.executable, "-m", "mypy", "program.py", "--no-site-packages", "--follow-imports=silent"]
    environment = {"MYPYPATH": str(Path(spinkernel.__file__).parents[1])}
    output = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert output.count('Revealed type is "def') + output.count("Overload") == len(spinkernel.__all__), output
    assert 'Unexpected keyword argument "nonsense" for "SpinKernel"' in output
    assert 'no attribute "SpinKernal"' in output
