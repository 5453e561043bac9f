import subprocess
import sys

import numpy as np
import pytest

from spinkernel import InputError, SpinKernel
from spinkernel.hamiltonian import random_couplings

PAIR = [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"couplings": [[0, 1], [2, 0]]}, r"symmetric, but \[0, 1\] is 1.0"),
        ({"couplings": [[0, np.inf], [np.inf, 0]]}, "finite"),
        ({"couplings": [[0, np.nan], [np.nan, 0]]}, "finite"),
        ({"couplings": [[0, 1j], [1j, 0]]}, "complex"),
        ({"couplings": [[0, 1], [1]]}, "matrix of real numbers"),
        ({"couplings": [[0]]}, "2 spins or more"),
        ({"couplings": np.zeros((2, 3))}, "square"),
        ({"couplings": np.zeros((100, 100))}, "GiB"),
        ({"tau": -0.1}, "tau .* not negative"),
        ({"tau": np.nan}, "tau"),
        ({"tau": "0.1"}, "tau"),
        ({"tau": 1e30}, "too long"),
        ({"step": 1e-320}, "too long"),
        ({"step": 0}, "step must be a positive"),
        ({"state": "mixed"}, "'pure' or 'thermal'"),
        ({"engine": "qsim"}, "'native' or 'qulacs'"),
        ({"engine": "qulacs"}, "needs a Trotter step"),
        ({"seed": None}, "seed"),
        ({"tolerance": 1e-9}, "tolerance"),
    ],
)
def test_bad_settings_are_named_however_they_are_set(changes, message):
    with pytest.raises(InputError, match=message):
        SpinKernel(**{"couplings": PAIR, "tau": 1} | changes)
    with pytest.raises(InputError, match=message):
        SpinKernel(PAIR, 1).set_params(**changes)([[0.0]])


@pytest.mark.parametrize(
    ("X", "Y", "message"),
    [
        ([[0.0], [np.nan]], None, r"X\[1, 0\] is nan"),
        ([[0.0]], [[np.inf]], r"Y\[0, 0\] is inf"),
        ([[0.0]], [[0.0, 1.0]], "X has 1 components and Y has 2"),
        ([0.0, 1.0], None, "reshape"),
        ([[0.0], [1.0, 2.0]], None, "real angles"),
        ([["a"]], None, "real angles"),
        ([[1j]], None, "complex"),
    ],
)
def test_bad_angles_are_named(X, Y, message):
    with pytest.raises(InputError, match=message):
        SpinKernel(PAIR, 1)(X, Y)


@pytest.mark.parametrize("state", ["pure", "thermal"])
@pytest.mark.parametrize("components", [1, 2, 3])
def test_no_samples_give_an_empty_matrix(state, components):
    kernel, none, some = SpinKernel(PAIR, 1, state=state), np.zeros((0, components)), np.ones((2, components))
    assert (kernel(none, some).shape, kernel(some, none).shape, kernel(none).shape) == (
        (0, 2),
        (2, 0),
        (0, 0),
    )


@pytest.mark.parametrize(("spins", "shape"), [(44, (2, 1)), (44, (2, 4)), (4, (10**6, 1)), (4, (10**6, 3))])
def test_a_job_that_cannot_fit_is_refused_with_its_size(spins, shape):
    with pytest.raises(InputError, match=r"needs [\d,.]+ GiB"):
        SpinKernel(random_couplings(spins), 0.1, 0.01)(np.zeros(shape))


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, spinkernel; assert not {'numpy', 'numba', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
