"""The kernel's side of a fit: which terms take part, how large they may be, and that k(x, x) = 1."""

import numpy as np

from spinkernel.ingest.fitting.priors import LearntSizes
from spinkernel.ingest.fitting.runs import Run
from spinkernel.ingest.fitting.terms import Envelope, all_terms

# The smallest terms are left out, and counted as error, up to this root mean square. By components.
_NEGLIGIBLE = {1: 1e-5, 2: 3.5e-4}
# With two components, where terms are costly, also up to this share of the error, which it raises by 2%.
_NEGLIGIBLE_SHARE = {1: 0, 2: 0.2}
# The rows say next to nothing of a term whose variance is less than this share of what they resolve.
_FAINTEST = {1: 0.002, 2: 0.06}
# Intensities all add up at x = x′, so a small one matters more than another term of its variance.
_WORTH_OF_INTENSITY = 30
_FEWEST_TERMS, _MOST_TERMS = {1: 12, 2: 60}, 4000
# Half as many terms as rows, within these bounds, cost so little that even negligible ones are taken.
_CHEAP_TERMS = 320, 700
# The first rounds, which only find the sizes roughly, take few terms.
_FIRST_TERMS, _GROWTH = 160, 1.8
_FIRST_ROUND_WITH_SINES = 2
# k(x, x) = 1 is imposed at these values of x₁ − x₂, which resolve every m − m′ that matters.
_ANCHORS_DEG = {1: np.zeros(1), 2: np.linspace(0, 90, 25)}
_ANCHOR_ERROR = 5e-5
# Within one period, odd orders cannot be told from even ones. Rows this far from the echo begin to.
_FAR_INTO_THE_NEXT_PERIOD_DEG = 135


class KernelPrior:
    """Changes from round to round. `choose` sets `terms`, `sizes`, `left_out` and `capped`."""

    def __init__(self, runs: list[Run]) -> None:
        self._components = runs[0].components
        reach = max(np.abs((run.angles_deg + 180) % 360 - 180).max() for run in runs)
        odd = self._components == 1 and reach > _FAR_INTO_THE_NEXT_PERIOD_DEG
        self._candidates = all_terms(self._components, odd=bool(odd))
        self._envelope = Envelope(self._candidates, self._components)
        self._learnt = LearntSizes(self._envelope)
        self._amounts: np.ndarray = np.zeros(len(self._candidates))
        self._error = 0.0

    def choose(self, round_number: int, row_variances: np.ndarray) -> None:
        """Take the terms that matter. `capped` says that later rounds will take more."""
        components, candidates = self._components, self._candidates
        variances = np.exp(2 * self._envelope.log_sizes(Envelope.with_large_strays(self._learnt.parameters)))
        # The constant term is free: it need not follow the others.
        variances[0] = np.inf
        worth = variances * np.where(candidates.intensities, _WORTH_OF_INTENSITY, 1)
        # While terms of the kernel are missing, stray ones would stand in for them.
        worth *= ~candidates.stray | (components == 1) | (round_number >= _FIRST_ROUND_WITH_SINES)
        ranked = np.argsort(-worth, kind="stable")
        rest = np.sqrt(np.append(np.cumsum((variances * ~candidates.stray)[ranked][::-1])[::-1], 0))
        needed = np.argmax(rest <= max(_NEGLIGIBLE[components], _NEGLIGIBLE_SHARE[components] * self._error))
        visible = np.sum(variances * np.sum(1 / row_variances) > _FAINTEST[components])
        cheap = int(np.clip(len(row_variances) // 2, *_CHEAP_TERMS))
        wanted = min(max(min(int(needed), len(row_variances)), cheap), int(visible), _MOST_TERMS)
        count = int(min(max(wanted, _FEWEST_TERMS[components]), _FIRST_TERMS * _GROWTH**round_number))
        self._chosen = np.sort(ranked[:count])
        self._rule = Envelope(candidates[self._chosen[1:]], components)
        self.terms, self.sizes = candidates[self._chosen], np.append(1, self._learnt.sizes(self._rule))
        self.left_out, self.capped = float(rest[count]), count < wanted

    def anchors(self) -> tuple[np.ndarray, np.ndarray]:
        """Rows that say k(x, x) = 1: the design and the target, whitened."""
        inner = _ANCHORS_DEG[self._components]
        deviations = np.hypot(_ANCHOR_ERROR, self.left_out * (inner > 0))
        waves = self.terms.waves(np.outer(inner, [1, 1, 0])) * ~self.terms.stray
        return waves * self.sizes / deviations[:, None], 1 / deviations

    def surprise(self) -> float:
        return self._learnt.surprise(self._rule)

    def learn(self, means: np.ndarray, variances: np.ndarray) -> float:
        """From the terms' whitened posterior. Returns how far the kernel has moved, relative to its error."""
        # The anchors are no data. Terms that are small meet them easily, which must not count for that.
        anchors, _ = self.anchors()
        pinned = np.sum(
            anchors * np.linalg.solve(anchors @ anchors.T + np.eye(len(anchors)), anchors), axis=0
        )
        self._learnt.learn(self._rule, means[1:], (variances + pinned)[1:])
        amounts, error = self._amounts, self._error
        self._amounts = np.bincount(self._chosen, means * self.sizes, len(amounts))
        self._error = float(np.hypot(np.sqrt(variances @ self.sizes**2), self.left_out))
        # A move adds to the error in quadrature, so it may be larger than a change of the error itself.
        return max(float(np.linalg.norm(self._amounts - amounts)) / 3, abs(self._error - error)) / self._error
