import json
from pathlib import Path

import numpy as np
import pytest
from spinkernel.simulation.settings import couplings_from_settings

from spinkernel import InputError, SpinKernel, load_kernel
from spinkernel.files.archives import save_archive
from spinkernel.hamiltonian import random_couplings
from spinkernel.kernels.storage import save_kernel
from spinkernel.simulation.configured import series_with_error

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
        (lambda path: save_archive(path, {"format_version": 2}, coefficients=[1]), "newer release"),
    ],
)
def test_other_files_are_refused_by_name(tmp_path, write, message):
    write(tmp_path / "wrong.npz")
    with pytest.raises(InputError, match=f"wrong.npz: .*{message}"):
        load_kernel(tmp_path / "wrong.npz")


def couplings_in(folder, kind, text, spins=3):
    (folder / "spins.csv").write_text(text)
    return couplings_from_settings({"kind": kind, "file": str(folder / "spins.csv"), "scale": 2}, spins)


def test_dipolar_couplings_follow_the_geometry(tmp_path):
    couplings = couplings_in(tmp_path, "dipolar", "Protons\n\nX;Y;Z\n0;0;0\n0;0;2,0\n1;0;0\n")
    expected = [-1 / 8, 1 / 2, (1 - 12 / 5) / (2 * 5**1.5)]
    np.testing.assert_allclose(couplings[np.triu_indices(3, 1)], 2 * np.array(expected))


def test_a_matrix_is_read_and_scaled(tmp_path):
    assert couplings_in(tmp_path, "matrix", "0,0.5\n0.5,0\n", 2).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("matrix", "0,1\n1,0\n", "describes 2 spins, but config.yaml asks for 3"),
        ("matrix", "0,1,1\n1,0,1\n1,2,0\n", "symmetric"),
        ("dipolar", "x,y,z\n0,0,0\n1,0,0\n1,0,0\n", "spins 2 and 3 are at the same place"),
    ],
)
def test_a_bad_coupling_file_is_named(tmp_path, kind, text, message):
    with pytest.raises(InputError, match=f"spins.csv: .*{message}"):
        couplings_in(tmp_path, kind, text)
