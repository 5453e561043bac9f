import numpy as np
import pytest
from acquisitions import NEGATIVE, acquire, fitted, grid, largest_error, scattered, schedule_of, wave_kernel
from sklearn.kernel_ridge import KernelRidge

from spinkernel.kernels.determined import determined_part
from spinkernel.kernels.series import FourierKernel


def test_a_model_cannot_use_orders_that_the_measurement_does_not_show():
    truth = wave_kernel({order: np.exp(-(order**2) / 5) for order in range(-20, 21, 2)})
    kernel = determined_part(fitted(acquire(truth, schedule_of(grid(1, 2.8125)), noise=0.005)))
    angles = np.linspace(0, np.pi, 64, endpoint=False)[:, None]

    def error_on(order):
        target, gram = np.cos(order * angles[:, 0]), kernel(angles)
        model = KernelRidge(alpha=1e-9, kernel="precomputed").fit(gram, target)
        return np.mean((model.predict(gram) - target) ** 2)

    assert largest_error(kernel, truth) < 0.005
    assert error_on(4) < 1e-6
    assert error_on(8) == pytest.approx(0.5)


def test_two_components_keep_about_the_rank_of_the_true_kernel():
    whole, samples = (
        fitted(acquire(NEGATIVE, schedule_of(scattered(2, 400)))),
        np.radians(scattered(2, 200)[0]),
    )
    before, after = (np.linalg.eigvalsh(kernel(samples)) for kernel in (whole, determined_part(whole)))
    assert largest_error(determined_part(whole), NEGATIVE) < 0.01
    # The truth has seven orders in each of two components. Noise passes two standard errors now and then.
    assert 49 <= np.sum(after > 1e-9) < 55 < np.sum(before > 1e-9)
    assert after[0] > -1e-9


def test_a_simulated_kernel_is_left_alone():
    kernel = FourierKernel(np.array([1e-9, 1, 1e-9]))
    assert determined_part(kernel) is kernel
