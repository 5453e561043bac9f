import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from spinkernel import SpinKernel
from spinkernel.hamiltonian import random_couplings

kernels = st.builds(
    SpinKernel,
    couplings=st.builds(random_couplings, st.integers(2, 8), st.integers(0, 100)),
    tau=st.floats(0.1, 3),
    step=st.sampled_from([None, 0.3]),
    state=st.sampled_from(["pure", "thermal"]),
)
samples = arrays(float, st.tuples(st.integers(2, 6), st.integers(1, 4)), elements=st.floats(-4, 4))


@given(kernels, samples)
def test_gram_matrix_is_symmetric_with_unit_diagonal_and_no_negative_eigenvalue(kernel, X):
    gram = kernel(X)
    np.testing.assert_allclose(gram, gram.T, atol=1e-12)
    np.testing.assert_allclose(gram.diagonal(), 1, atol=1e-12)
    assert np.linalg.eigvalsh(gram).min() > -1e-12


@given(kernels, samples, st.floats(-4, 4))
def test_a_common_shift_or_sign_changes_nothing(kernel, X, shift):
    np.testing.assert_allclose(kernel(X + shift), kernel(X), atol=1e-11)
    np.testing.assert_allclose(kernel(-X), kernel(X), atol=1e-11)


@given(kernels, samples)
def test_every_angle_has_a_period_of_half_a_turn(kernel, X):
    moved = X.copy()
    moved[:, -1] += np.pi
    np.testing.assert_allclose(kernel(moved, X[:-1]), kernel(X)[:, :-1], atol=1e-11)
