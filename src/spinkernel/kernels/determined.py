"""The part of a fitted kernel that its measurement determines, which is what a model may learn from."""

from dataclasses import replace

import numpy as np

from spinkernel.kernels.series import FourierKernel

# In standard errors.
_SIGNIFICANCE = 2


def determined_part(kernel: FourierKernel) -> FourierKernel:
    """Return the kernel without the terms that its measurement cannot tell from zero.

    A fitted series is smooth, and has a tiny positive intensity at many orders that the data do not show.
    These hardly change k, but a weakly regularised model uses them as features, and then does far better
    than a model on the measured values could.

    With one component, each intensity I_m below twice its standard error becomes zero. With two, each
    eigenvalue of the matrices c[:, :, q] does that is below twice the error of a typical coefficient, or
    below the size of the most negative eigenvalue of the fit, which shows how far noise moves them. The rest
    is scaled up to the same sum. A kernel that was not fitted to data is returned as it is.
    """
    record, coefficients = kernel.settings, kernel.coefficients
    if not (typical_error := record.get("intensity_error")):
        return kernel
    if kernel.components == 1:
        errors = np.array(record.get("intensity_errors", [typical_error]))
        kept = _significant(coefficients, _SIGNIFICANCE * np.append(errors[:0:-1], errors))
        return replace(kernel, coefficients=kept)
    threshold = max(_SIGNIFICANCE * typical_error, -record.get("lowest_eigenvalue", 0))
    values, vectors = np.linalg.eigh(np.moveaxis(coefficients, 2, 0))
    blocks = (vectors * _significant(values, threshold)[:, None, :]) @ vectors.transpose(0, 2, 1)
    return replace(kernel, coefficients=np.moveaxis(blocks, 0, 2))


def _significant(values: np.ndarray, thresholds: np.ndarray | float) -> np.ndarray:
    """Set the values below their thresholds to zero, except the largest, and keep the sum."""
    kept = np.where((values > thresholds) | np.isclose(values, values.max()), values, 0)
    return kept * values.sum() / kept.sum()
