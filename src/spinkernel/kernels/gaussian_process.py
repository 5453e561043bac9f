"""Any of the project's kernels in the form that scikit-learn's Gaussian processes take."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.gaussian_process.kernels import Hyperparameter, Kernel, NormalizedKernelMixin

from spinkernel.errors import InputError
from spinkernel.kernels.samples import checked_angles

# The step in log(scale) of a central difference. A smaller one would amplify a thermal estimate's rounding.
_DIFFERENCE = 1e-3


class GaussianProcessKernel(NormalizedKernelMixin, Kernel):
    """k(scale × x, scale × x′) as a kernel of `sklearn.gaussian_process`, which can be added and multiplied.

    For example::

        kernel = ConstantKernel() * GaussianProcessKernel(SpinKernel(couplings, 0.5)) + WhiteKernel()
        mean, error = GaussianProcessRegressor(kernel).fit(angles, y).predict(new_angles, return_std=True)

    `KernelRidge`, `KernelPCA` and `Nystroem` take it too, and then ask for whole matrices, which is quicker
    than pair by pair.

    Args:
        kernel: a `SpinKernel`, or a kernel from `load_kernel`.
        scale: multiplies all angles, like an inverse length scale.
        scale_bounds: "fixed", or the (lowest, highest) scale among which `fit` chooses. Each scale that it
            tries takes three Gram matrices.
    """

    def __init__(
        self,
        kernel: Callable[..., Any],
        scale: float = 1.0,
        scale_bounds: str | tuple[float, float] = "fixed",
    ) -> None:
        self.kernel, self.scale, self.scale_bounds = kernel, scale, scale_bounds

    @property
    def hyperparameter_scale(self) -> Hyperparameter:
        """The description of `scale` that scikit-learn's optimiser reads."""
        return Hyperparameter("scale", "numeric", self.scale_bounds)

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None, eval_gradient: bool = False) -> Any:
        """Return the Gram matrix, and with `eval_gradient` also its derivative by log(scale)."""
        left, right = checked_angles(X, Y)
        gram = self.kernel(self.scale * left, self.scale * right)
        if not eval_gradient:
            return gram
        if Y is not None:
            raise InputError("the gradient can only be evaluated where Y is None")
        if self.hyperparameter_scale.fixed:
            return gram, np.empty((*gram.shape, 0))
        above, below = (self.kernel(self.scale * math.exp(way * _DIFFERENCE) * left) for way in (1, -1))
        return gram, (above - below)[..., None] / (2 * _DIFFERENCE)

    def is_stationary(self) -> bool:
        """Return False, since with several components k does not depend on x − x′ alone."""
        return False

    def __repr__(self) -> str:
        name = f"<{self.kernel.source} kernel>" if hasattr(self.kernel, "source") else repr(self.kernel)
        return f"GaussianProcessKernel({name}, scale={self.scale:.3g})"
