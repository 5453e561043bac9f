import os
import pickle
import platform
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from spinkernel import compilation
from spinkernel.engines.native import threads, trotter
from spinkernel.engines.propagator import Propagator
from spinkernel.hamiltonian import random_couplings
from spinkernel.simulation.engine_check import EnginesDifferError, compare_engines


# The quick sizes share one compiled routine.
@pytest.mark.parametrize(
    "spins",
    [n if n in (2, 5, 7, 10, 13, 16) else pytest.param(n, marks=pytest.mark.slow) for n in range(2, 22)],
)
def test_native_engine_matches_qulacs_on_every_amplitude(spins):
    result = compare_engines(random_couplings(spins, spins), step=0.7, steps=2 if spins < 19 else 1)
    assert result["moved"] > 0.01
    assert result["difference"] < 1e-13


def test_engine_check_fails_on_a_faulty_engine(monkeypatch):
    build = trotter.NativeTrotter.__init__
    monkeypatch.setattr(trotter.NativeTrotter, "__init__", lambda self, angles: build(self, angles * 1.00001))
    with pytest.raises(EnginesDifferError):
        compare_engines(random_couplings(10), step=0.001, steps=3)


@pytest.mark.slow
@pytest.mark.parametrize("step", [None, 0.1])
@pytest.mark.parametrize(("spins", "rows"), [(12, 301), (18, 3), (19, 1), (19, 7)])
def test_any_number_of_threads_gives_the_same_vectors(monkeypatch, spins, rows, step):
    start = np.random.default_rng(0).normal(size=(rows, 2 ** (spins - 1)))
    results = []
    for count in (1, 2, 5):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        results.append(start.copy())
        Propagator(random_couplings(spins), 0.3, step).forward(results[-1], 1)
    assert np.abs(results[0] - start).max() > 1
    assert all(np.array_equal(result, results[0]) for result in results)


def test_a_job_uses_only_the_threads_that_it_was_given(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert threads.thread_count() == 1


def run_python(code, **variables):
    return subprocess.run([sys.executable, "-c", code], env=os.environ | variables, check=True)


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates older x86 processors")
def test_code_for_other_processors_is_right_and_cached_apart(tmp_path):
    code = (
        "from spinkernel.engines.native import blocks\n"
        "from spinkernel.hamiltonian import random_couplings\n"
        "from spinkernel.simulation.engine_check import compare_engines\n"
        "blocks.BUDGET = blocks.{}_REGISTERS\n"
        "compare_engines(random_couplings(13), 0.3, 2)"
    )
    # The wide budget is AVX-512's, which cannot be emulated, but its order of gates runs on any processor.
    for name, features, budget in (("haswell", "+avx2,+fma", "NARROW"), ("x86-64", "+sse2", "WIDE")):
        target = {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": str(tmp_path)}
        run_python(code.format(budget), **target)
    assert len(list(tmp_path.glob("spinkernel/*/*/*run_steps*.nbc"))) == 2


@pytest.mark.slow
def test_a_second_process_compiles_nothing():
    code = (
        "from spinkernel import SpinKernel\n"
        "from spinkernel.engines.native.trotter import _steps_routine\n"
        "SpinKernel([[0, 1], [1, 0]], 1, 0.1)([[0]])\n"
    )
    run_python(code)
    run_python(code + "assert _steps_routine(4, True).stats.cache_hits")


COMPILED_CALL = (
    "import numpy as np\n"
    "from spinkernel.engines.sectors import _swap_reversed_entries, reverse_spin_order\n"
    "reverse_spin_order(state := np.array([[0.0, 1, 2, 3]]), 0)\n"
    "assert state.tolist() == [[0, 3, 2, 1]]\n"
)


@pytest.mark.slow
def test_a_damaged_cache_is_made_again(tmp_path):
    run_python(COMPILED_CALL, NUMBA_CACHE_DIR=str(tmp_path))
    for suffix, kept in (("nbi", 0), ("nbc", 1000)):
        (path,) = tmp_path.rglob(f"*.{suffix}")
        os.truncate(path, kept)
        run_python(COMPILED_CALL, NUMBA_CACHE_DIR=str(tmp_path))
    run_python(
        COMPILED_CALL + "assert _swap_reversed_entries.stats.cache_hits", NUMBA_CACHE_DIR=str(tmp_path)
    )


@pytest.mark.parametrize(("name", "contents"), [("f.nbi", ["0.68", b"." * 9]), ("f.1.nbc", [b"." * 9])])
def test_a_cache_file_that_is_truncated_anywhere_or_zeroed_is_noticed(tmp_path, name, contents):
    whole = b"".join(pickle.dumps(content, protocol=-1) for content in contents)
    for content in [whole, bytes(len(whole)), *(whole[:size] for size in range(len(whole)))]:
        (tmp_path / name).write_bytes(content)
        assert compilation._is_complete(tmp_path / name) == (content == whole)


@pytest.mark.slow
def test_a_home_that_cannot_be_written_gives_the_same_kernel(tmp_path):
    (home := tmp_path / "home").write_text("a file, in which not even root can make a folder")
    code = COMPILED_CALL + "assert _swap_reversed_entries.stats.cache_path is None"
    run_python(code, HOME=str(home), XDG_CACHE_HOME="", NUMBA_CACHE_DIR="")


@pytest.mark.slow
@pytest.mark.parametrize("threads", ["1", "2"])
def test_ctrl_c_ends_a_long_exact_evolution(threads):
    """Left alone, the series would take over a minute."""
    code = (
        "import signal, spinkernel as s\n"
        "from spinkernel.engines.native import chebyshev\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "s.SpinKernel(s.random_couplings(7), 1)([[0]])\n"
        "share = chebyshev.share_work\n"
        "chebyshev.share_work = lambda *a, **k: print(flush=True) or share(*a, **k)\n"
        "s.SpinKernel(s.random_couplings(24), 80)([[0]])"
    )
    variables = os.environ | {"OMP_NUM_THREADS": threads}
    with subprocess.Popen([sys.executable, "-c", code], env=variables, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(5) == -signal.SIGINT
        finally:
            process.kill()
