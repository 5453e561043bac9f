import json
from pathlib import Path

import numpy as np
import pytest

from spinkernel import InputError, SpinKernel, load_kernel
from spinkernel.files.storage import save_archive
from spinkernel.hamiltonian import random_couplings
from spinkernel.kernels.series import FourierKernel, save_kernel
from spinkernel.simulation.jobs import series_with_error

X = np.random.default_rng(0).uniform(-1, 1, (5, 2))


def test_a_kernel_file_gives_the_same_matrix_and_opens_with_numpy_alone(tmp_path):
    kernel = SpinKernel(random_couplings(5), np.float32(0.75), 0.1, "thermal")
    save_kernel(tmp_path / "kernel.npz", series_with_error(kernel, 2))
    np.testing.assert_array_equal(load_kernel(tmp_path / "kernel.npz")(X), kernel(X))
    with np.load(tmp_path / "kernel.npz") as stored:
        description, c = json.loads(str(stored["description"])), stored["coefficients"]
    assert (description["format_version"], description["source"]) == (1, "simulated")
    assert (description["settings"]["tau"], description["settings"]["standard_error"]) == (0.75, 0)
    m, n, q = np.meshgrid(*[2 * (np.arange(size) - size // 2) for size in c.shape], indexing="ij")
    (a, b), (u, v) = X[:2]
    assert np.sum(c * np.cos(m * (a - b) - n * (u - v) + q * (b - v))) == pytest.approx(kernel(X)[0, 1])


def test_a_file_of_format_1_keeps_opening():
    kernel = load_kernel(Path(__file__).with_name("kernel_format_1.npz"))
    np.testing.assert_allclose(kernel(X), SpinKernel(random_couplings(4), 0.8, 0.1)(X), atol=1e-12)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: path.write_bytes(b"PK\x03\x04 cut short"), "damaged"),
        (lambda path: np.savez(path, other=[1]), "not a file that spinkernel wrote"),
        (lambda path: save_archive(path, {}, grams=[1]), "not a kernel file"),
        (lambda path: save_archive(path, {"format_version": 3}, coefficients=[1]), "newer release"),
    ],
)
def test_other_files_are_refused_by_name(tmp_path, write, message):
    write(tmp_path / "wrong.npz")
    with pytest.raises(InputError, match=f"wrong.npz: .*{message}"):
        load_kernel(tmp_path / "wrong.npz")


@pytest.mark.parametrize("components", [1, 2])
def test_errors_are_stored_and_interpolated_around_the_period(tmp_path, components):
    def error(a, b, c):
        return 4 + np.cos(2 * a) + np.sin(2 * b) / 2 + np.sin(2 * c + 1)

    axes = [np.linspace(0, np.pi, size, endpoint=False) for size in (40, 50, 60)]
    grid = error(0, 0, axes[2]) if components == 1 else error(*np.meshgrid(*axes, indexing="ij"))
    save_kernel(tmp_path / "kernel.npz", FourierKernel(np.ones((1,) * grid.ndim), "measured", errors=grid))
    left, right = np.split(np.random.default_rng(0).uniform(-9, 9, (70, components)), [30])
    expected = [[error(x[0] - x[-1], y[0] - y[-1], x[-1] - y[-1]) for y in right] for x in left]
    found = load_kernel(tmp_path / "kernel.npz").standard_error(left, right)
    np.testing.assert_allclose(found, expected, atol=0.006)


def test_an_unknown_error_is_not_called_zero():
    with pytest.raises(InputError, match="does not record"):
        FourierKernel(np.ones(1), "measured").standard_error([[0]])
