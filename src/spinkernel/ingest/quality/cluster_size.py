"""The multiple-quantum spectrum and the cluster sizes of a fit to one component, and when to trust them."""

import numpy as np

from spinkernel.ingest.fitting.artefacts import random_effect_basis
from spinkernel.ingest.fitting.estimate import Estimate
from spinkernel.ingest.fitting.model import FittedRun
from spinkernel.ingest.quality.verdict import SIGNIFICANCE, Verdict
from spinkernel.kernels.records import KernelRecord

# An error above this share of K, and above one spin, comes from the prior more than from the rows.
_LARGEST_RELATIVE_ERROR = 0.5
# A gain whose range exceeds this share of its size stands for a decay of the sample's own signal.
_LARGEST_DRIFT = 0.5


def spin_counting_record(verdict: Verdict) -> KernelRecord:
    """Return the entries of a kernel's record that spin counting uses.

    The cluster sizes do not depend on whether the kernel is complete. They are None, with the reason in
    `cluster_size_note`, where the values are in doubt or the error of K cannot be trusted.
    """
    record = KernelRecord(
        order_step=verdict.runs[0].acquisition.schedule.order_step,
        cluster_size=None,
        cluster_size_error=None,
        gaussian_cluster_size=None,
        gaussian_cluster_size_error=None,
        cluster_size_note=verdict.doubt,
    )
    if not (estimate := verdict.estimate):
        return record
    orders, intensities, root = _spectrum(estimate)
    record["orders"], record["intensities"] = orders.tolist(), intensities.tolist()
    record["intensity_errors"] = np.linalg.norm(root, axis=1).tolist()
    if verdict.doubt:
        return record

    # K = 2 Σ m² I_m, over m of both signs.
    weights = 4 * orders**2
    size = float(weights @ intensities)
    runs = estimate.fit.runs
    drift = np.mean([_drift_of_size(each) for each in runs])
    # An offset scales K by its own size. A large one is beyond the fit's linearisation.
    offset = min(each.run.acquisition.offset_error / each.run.level for each in runs) / np.sqrt(len(runs))
    # K already holds the bias correction, the root's last column. Half of its square counts as variance: with
    # all of it the errors of simulated sweeps were too wide, and with none too narrow.
    *parts, bias = weights @ root
    posterior_error = np.sqrt(np.dot(parts, parts) + bias**2 / 2)
    error = float(np.hypot(max(posterior_error, offset * size), drift * size))
    if error > max(_LARGEST_RELATIVE_ERROR * size, 1):
        record["cluster_size_note"] = f"the rows do not determine the cluster size: {verdict.remedy}"
        return record
    if all(_misses_the_top(each) for each in runs):
        record["cluster_size_note"] = "no row lies at the top of the echo; take rows on both sides of it"
        return record
    if all(each.artefacts.drift > _LARGEST_DRIFT for each in runs):
        record["cluster_size_note"] = (
            "the signal changes by more than half during the run, which no receiver's drift explains. If "
            "each phase step adds free evolution, high orders decay first; keep the evolution time constant"
        )
        return record
    # The bias correction, the root's last column, stands for a tail which a Gaussian fit has no use for.
    gaussian_size, gaussian_error = _gaussian_size(orders, intensities - root[:, -1], root)
    record["cluster_size"], record["cluster_size_error"] = size, error
    record["gaussian_cluster_size"] = gaussian_size
    record["gaussian_cluster_size_error"] = float(np.hypot(gaussian_error, drift * gaussian_size))
    return record


def _spectrum(estimate: Estimate) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the orders m ≥ 0, their intensities I_m, and a square root of the intensities' covariance."""
    terms = estimate.fit.terms
    chosen = np.flatnonzero(terms.is_intensity)
    chosen = chosen[np.argsort(terms.orders[chosen, 2])]
    orders = np.round(terms.orders[chosen, 2] * estimate.fit.runs[0].run.angle_scale).astype(int)
    scales = terms.scales[chosen]
    return (
        orders,
        estimate.term_coefficients[chosen] / scales,
        estimate.covariance_root[chosen] / scales[:, None],
    )


def _gaussian_size(orders: np.ndarray, intensities: np.ndarray, root: np.ndarray) -> tuple[float, float]:
    """Fit I_m = a exp(−m²/K) to the orders m ≥ 0 by unweighted least squares, as most laboratories do.

    Returns K and its standard error, which is the intensities' covariance carried through the linearised fit.
    """
    # Jobs that only read a stored fit import this module too, and need not wait for the optimisers.
    from scipy.optimize import minimize_scalar

    def bell(log_size: float) -> np.ndarray:
        """Return exp(−m²/K) at each order m, for K = exp(`log_size`)."""
        return np.exp(-(orders**2) / np.exp(log_size))

    def cost(log_size: float) -> float:
        """Return the sum of squares at the best a, up to a constant."""
        return -((bell(log_size) @ intensities) ** 2) / np.sum(bell(log_size) ** 2)

    # From a Gaussian that has order 0 alone to one that is flat over all orders.
    bounds = np.log([orders[1] ** 2 / 20, 20 * orders[-1] ** 2])
    log_size = minimize_scalar(cost, bounds=bounds, method="bounded").x
    shape, size = bell(log_size), float(np.exp(log_size))
    height = shape @ intensities / (shape @ shape)
    jacobian = np.column_stack([shape, height * shape * orders**2 / size])
    return size, size * float(np.linalg.norm(np.linalg.pinv(jacobian)[1] @ root))


def _misses_the_top(fitted: FittedRun) -> bool:
    """Return whether all rows on the peak lie on one flank, so that its height and width are extrapolated."""
    kernel, slopes = fitted.artefacts.kernel, fitted.artefacts.slopes[:, 2]
    return kernel.max() < 0.95 and len(set(np.sign(slopes[kernel > 1 / 2]))) < 2


def _drift_of_size(fitted: FittedRun) -> float:
    """Return the share by which K changes over half of a run, or 0 if the change is not significant.

    The peak's width changes if the sample does, or if each phase step adds free evolution, in which high
    orders decay first. The residuals are regressed on the run's progress times 4k(1 − k), which near the peak
    is 4 times the relative change of K.
    """
    artefacts, kept = fitted.artefacts, ~fitted.is_outlier
    by_width = (artefacts.gain * random_effect_basis(artefacts.kernel)[:, 1] / fitted.row_stds)[kept]
    if not by_width.any():
        return 0.0
    progress = np.linspace(0, 1, len(kept))[kept]
    column = by_width * (progress - np.average(progress, weights=by_width**2))
    overlap, norm = abs(column @ (fitted.residuals / fitted.row_stds)[kept]), np.linalg.norm(column)
    return float(2 * overlap / norm**2) if overlap > SIGNIFICANCE * norm else 0.0
