"""The prior of the kernel: which terms take part, how large each may be, and the constraint k(x, x) = 1."""

import numpy as np

from spinkernel.hamiltonian import PERIOD_DEG
from spinkernel.ingest.fitting.priors import Hyperparameters
from spinkernel.ingest.fitting.runs import Run
from spinkernel.ingest.fitting.terms import Terms, all_terms

# The series is truncated where the remaining terms have this root mean square. By the number of components.
_NEGLIGIBLE = {1: 1e-5, 2: 3.5e-4}
# The rows say next to nothing of a term whose prior variance is less than this share of what they resolve.
_FAINTEST = {1: 0.002, 2: 0.06}
# Intensities all add up at x = x′, so a small one matters more than another term of its variance.
_WEIGHT_OF_INTENSITY = 30
_FEWEST_TERMS, _MOST_TERMS = 12, 4000
# Half as many terms as rows, within these bounds, cost so little that even negligible ones are taken.
_CHEAP_TERMS = 320, 700
# With two components, the first iterations take few terms, since they only find the envelope roughly.
_FIRST_TERMS, _GROWTH = 160, 1.8
_FIRST_ITERATION_WITH_SINES = 2
# k(x, x) = 1 is imposed at these values of x₁ − x₂, which resolve every m − m′ that matters.
_CONSTRAINTS_DEG = {1: np.zeros(1), 2: np.linspace(0, 90, 25)}
_CONSTRAINT_ERROR = 5e-5
# Within one period, odd orders cannot be told from even ones. Rows this far from the echo begin to.
_FAR_INTO_THE_NEXT_PERIOD_DEG = 135


class Envelope:
    """The `PriorFamily` of the terms: σ = height × exp(−Σ (order / width)^power).

    The sum runs over q and, with two components, over m, m′ and m − m′. A power of 2 is the Gaussian of spin
    counting, and 1 an exponential. Artefact terms, and terms with m ≠ m′, are each smaller by a factor. The
    hyperparameters θ are the logarithms of the height and of those two factors, the logit of power / 2, and
    the logarithms of the widths. The power stays below 2, since a steeper envelope would cut off the tail of
    a Gaussian spectrum, and leave it to be taken for scatter.
    """

    def __init__(self, terms: Terms, components: int) -> None:
        """Tabulate the terms' orders, and set the priors of the hyperparameters."""
        first, second, q = terms.orders.T
        orders = [q] if components == 1 else [q, first, second, first + second]
        self._log_orders = np.log(np.maximum(np.abs(np.column_stack(orders)), 1e-30))
        # m and m′ share a width.
        self._width_of = np.array([0, 1, 1, 2][: len(orders)])
        self._factors = np.column_stack([np.ones(len(terms)), terms.is_artefact, first != -second])
        self._log_scales = np.log(terms.scales)
        # The mean and standard deviation of each hyperparameter before the data.
        widths = [(np.log(8), 1.5)] * (self._width_of.max() + 1)
        # In the order of θ: height, factor of artefact terms, factor of m ≠ m′, power, and widths.
        priors = [(np.log(0.15), 1.2), (np.log(0.003), 2.5), (np.log(0.5), 1), (0.6, 1), *widths]
        self.hyper_means, self.hyper_stds = np.transpose(priors)

    @staticmethod
    def with_large_artefacts(theta: np.ndarray) -> np.ndarray:
        """Return θ for choosing terms. Artefact terms that were left out for seeming absent would stay so."""
        return np.where(np.arange(len(theta)) == 1, np.log(0.05), theta)

    def log_stds(self, theta: np.ndarray) -> np.ndarray:
        """Return log σ of each term."""
        return self._log_scales + self._factors @ theta[:3] - np.exp(self._log_decays(theta)).sum(axis=1)

    def jacobian(self, theta: np.ndarray) -> np.ndarray:
        """Return ∂ log σ / ∂θ, of the shape (terms, hyperparameters)."""
        decays, power = np.exp(log_decays := self._log_decays(theta)), 2 / (1 + np.exp(-theta[3]))
        by_power = -np.sum(decays * log_decays, axis=1) * (1 - power / 2)
        by_width = power * decays @ (self._width_of[:, None] == np.unique(self._width_of))
        return np.column_stack([self._factors, by_power, by_width])

    def _log_decays(self, theta: np.ndarray) -> np.ndarray:
        """Return log (order / width)^power for each term and each of its orders.

        θ[3] is the logit of power / 2, and θ[4:] are the logarithms of the widths. The result is clipped so
        that its exponential, and the exponential of that, stay within floating point.
        """
        power = 2 / (1 + np.exp(-theta[3]))
        return np.clip(power * (self._log_orders - theta[4:][self._width_of]), -40, 5)


def _first_envelope(runs: list[Run], hyper_means: np.ndarray, highest_order: int) -> np.ndarray:
    """Return the θ to start from. With one component, its height and width follow from the peak's width.

    The spectrum exp(−m²/w²) gives the peak exp(−w²φ²/4), which falls to a half at φ = 2 √(ln 2) / w.
    """
    theta = hyper_means.copy()
    if runs[0].components == 1:
        distances = np.sort(np.concatenate([run.distances_deg[~run.is_echo] for run in runs]))
        # Counting the high rows, wherever they lie, makes this robust against outliers and a shift.
        high_rows = sum(np.sum(run.values[~run.is_echo] > 1 / 2) for run in runs)
        half_width = np.radians(np.append(distances, PERIOD_DEG / 2)[high_rows])
        width = min(2 * np.sqrt(np.log(2)) / half_width, highest_order)
        theta[0], theta[4] = np.log(2 / (np.sqrt(np.pi) * width)), np.log(width)
    return theta


class KernelPrior:
    """The terms of the current iteration and their prior, which both follow the fitted `Envelope`.

    Attributes:
        terms: those that `choose_terms` took, starting with the constant.
        stds: the prior standard deviation of each.
        truncation_error: the expected root mean square of all other terms.
        is_growing: whether later iterations will take more terms.
    """

    def __init__(self, runs: list[Run], full_steps: int) -> None:
        """List the terms that these runs may need, and guess their envelope from the width of the peak.

        `full_steps` is the number of updates of the envelope that are taken undamped.
        """
        self._components = runs[0].components
        reach = max(np.abs((run.angles_deg + 180) % 360 - 180).max() for run in runs)
        odd = self._components == 1 and reach > _FAR_INTO_THE_NEXT_PERIOD_DEG and not runs[0].has_all_orders
        self._candidates = all_terms(self._components, odd=bool(odd))
        self._envelope_of_all = Envelope(self._candidates, self._components)
        start = _first_envelope(runs, self._envelope_of_all.hyper_means, self._candidates.orders.max())
        self._hyperparameters = Hyperparameters(self._envelope_of_all, full_steps, start)
        self._coefficients: np.ndarray = np.zeros(len(self._candidates))
        self._rms_error = 0.0

    def choose_terms(self, iteration: int, row_variances: np.ndarray) -> None:
        """Truncate the series: rank all terms by their prior variance, and take as many as matter."""
        components, candidates = self._components, self._candidates
        theta = Envelope.with_large_artefacts(self._hyperparameters.theta)
        variances = np.exp(2 * self._envelope_of_all.log_stds(theta))
        # The constant term need not follow the envelope, and is always taken.
        variances[0] = np.inf
        priority = variances * np.where(candidates.is_intensity, _WEIGHT_OF_INTENSITY, 1)
        # While terms of the kernel are missing, artefact terms would stand in for them.
        priority *= ~candidates.is_artefact | (components == 1) | (iteration >= _FIRST_ITERATION_WITH_SINES)
        ranked = np.argsort(-priority, kind="stable")
        # The truncation error of taking the first 0, 1, 2, … terms.
        rest = np.sqrt(np.append(np.cumsum((variances * ~candidates.is_artefact)[ranked][::-1])[::-1], 0))
        needed = min(int(np.argmax(rest <= _NEGLIGIBLE[components])), len(row_variances))
        cheap = int(np.clip(len(row_variances) // 2, *_CHEAP_TERMS))
        visible = int(np.sum(variances * np.sum(1 / row_variances) > _FAINTEST[components]))
        wanted = min(max(needed, cheap), visible, _MOST_TERMS)
        count = max(wanted, _FEWEST_TERMS)
        if components == 2:
            count = min(count, int(_FIRST_TERMS * _GROWTH**iteration))

        self._chosen = np.sort(ranked[:count])
        self._envelope = Envelope(candidates[self._chosen[1:]], components)
        self.terms = candidates[self._chosen]
        self.stds = np.append(1, self._hyperparameters.prior_stds(self._envelope))
        self.truncation_error, self.is_growing = float(rest[count]), count < wanted

    def constraints(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the whitened design and target of pseudo-observations which say that k(x, x) = 1."""
        inner_deg = _CONSTRAINTS_DEG[self._components]
        errors = np.hypot(_CONSTRAINT_ERROR, self.truncation_error * (inner_deg > 0))
        design = self.terms.design(np.outer(inner_deg, [1, 1, 0])) * ~self.terms.is_artefact
        return design * self.stds / errors[:, None], 1 / errors

    def negative_log_prior(self) -> float:
        """Return minus the log prior density of the envelope's hyperparameters."""
        return self._hyperparameters.negative_log_prior()

    def update(self, means: np.ndarray, variances: np.ndarray) -> tuple[float, float]:
        """Refit the envelope to the whitened posterior of the terms.

        Returns how far the kernel has moved since the last call, and how far the envelope was from the
        maximum of the evidence, each relative to its own error.
        """
        # The constraints are no data, so the variance that they alone remove, diag Aᵀ(A Aᵀ + 1)⁻¹A, is put
        # back. Otherwise the evidence would favour small terms, which meet them easily.
        design, _ = self.constraints()
        removed = np.sum(design * np.linalg.solve(design @ design.T + np.eye(len(design)), design), axis=0)
        distance = self._hyperparameters.update(self._envelope, means[1:], (variances + removed)[1:])
        last_coefficients, last_error = self._coefficients, self._rms_error
        self._coefficients = np.bincount(self._chosen, means * self.stds, len(last_coefficients))
        self._rms_error = float(np.hypot(np.sqrt(variances @ self.stds**2), self.truncation_error))
        # A move adds to the error in quadrature, so it may be larger than a change of the error itself.
        move = float(np.linalg.norm(self._coefficients - last_coefficients))
        return max(move / 3, abs(self._rms_error - last_error)) / self._rms_error, distance
