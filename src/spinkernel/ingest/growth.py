"""Grow a fit order by order, until the rows resolve no more or only noise is left."""

import numpy as np

from spinkernel.ingest.least_squares import GrowingFit, Shell, shell_terms
from spinkernel.ingest.rows import Rows

MOST_TERMS = 6000
HIGHEST_ORDER = 512
# An order at a grid's limit is half resolved. With much less, the rows say nothing about its weight.
_LEAST_RANK_SHARE = 0.35
# However low the noise, orders that add less than this to k (root mean square) are not worth their time.
_NEGLIGIBLE = 5e-4


class Growth:
    """Adds shells along m (axis 0) and q (axis 1), and keeps the residual's χ² after each."""

    def __init__(self, rows: Rows, components: int) -> None:
        points = rows.merged()
        self.fit = GrowingFit(points)
        self.axes: list[int] = []
        # How many shells in a row have shown nothing, on each axis.
        self.quiet = dict.fromkeys(range(2 - components, 2), 0)
        self.rows_ran_out = False
        self._reach = [0, 0]
        self._rows, self._points, self._angles_deg = len(rows), len(points), points.angles_deg
        self._negligible = float(np.sum((_NEGLIGIBLE / rows.errors) ** 2))
        self._ranks, self._misfits = [0], [float(np.sum((rows.values / rows.errors) ** 2))]
        self._repeats_misfit = self._misfits[0] - float(np.sum((points.values / points.errors) ** 2))
        self._keep(self.fit.try_shell(shell_terms(0, 0, axis=1)), axis=1)

    def run(self) -> None:
        strengths = dict.fromkeys(self.quiet, np.inf)
        closed = []
        while strengths and not self._is_done([self.quiet[axis] for axis in strengths]):
            axis = min(strengths, key=lambda axis: (self.quiet[axis], -strengths[axis]))
            shell = self._try_next(axis)
            if shell is None or shell.rank < len(shell.terms):
                # An order at the limit of a grid goes in last, or every later shell would share its aliases.
                del strengths[axis]
                closed.append(axis)
            else:
                self._keep(shell, axis)
                strengths[axis] = np.mean(shell.projections**2)
        self.rows_ran_out = not all(map(self._is_at_grid_limit, closed))
        for axis in filter(self._is_at_grid_limit, closed):
            shell = self._try_next(axis)
            if shell is not None and shell.rank >= _LEAST_RANK_SHARE * len(shell.terms):
                self._keep(shell, axis)

    def variance(self) -> float:
        """The residual's variance in units of the rows' noise, where rows are left to tell it."""
        step = self.last_with_rows_to_spare() + 1 if self.has_stalled() else -1
        return max(1.0, self._variance_at(step)) if self._rows - self._ranks[step] >= 4 else 1.0

    def last_with_rows_to_spare(self) -> int:
        return max(int(np.searchsorted(self._ranks, 2 * self._points / 3, side="right")) - 2, 0)

    def has_stalled(self) -> bool:
        late = self.last_with_rows_to_spare() + 1
        early = int(np.searchsorted(self._ranks, self._ranks[late] / 4))
        enough = self._ranks[late] >= 12 ** len(self.quiet)
        explained = self._rows - self._ranks[-1] >= 8 and self._variance_at(-1) < 4
        return enough and not explained and self._variance_at(late) > max(0.4 * self._variance_at(early), 4)

    def _variance_at(self, step: int) -> float:
        return self._misfits[step] / (self._rows - self._ranks[step])

    def _is_done(self, quiet: list[int]) -> bool:
        spare = self._points - self._ranks[-1]
        at_noise = (
            self._misfits[-1] - self._repeats_misfit < spare + 3 * np.sqrt(2 * spare) + self._negligible
        )
        return (min(quiet) >= 2 and at_noise) or (self._ranks[-1] > 600 and self.has_stalled())

    def _is_at_grid_limit(self, axis: int) -> bool:
        """Whether the rows lie on a grid on which the next order is an alias of a negative one."""
        gaps = 4 * self._reach[axis] + np.array([0, 2, 4])
        phases = np.outer(np.radians(self._angles_deg[:, 2 * axis]), gaps[gaps > 0])
        return bool(np.abs(np.exp(1j * phases).mean(axis=0)).max() > 0.9)

    def _try_next(self, axis: int) -> Shell | None:
        inner, outer = self._reach[0] + (axis == 0), self._reach[1] + axis
        terms = shell_terms(inner, outer, axis=axis)
        if 2 * outer > HIGHEST_ORDER or self._ranks[-1] + len(terms) > MOST_TERMS:
            return None
        return self.fit.try_shell(terms)

    def _keep(self, shell: Shell, axis: int) -> None:
        self._reach[axis] += bool(self.fit.shells)
        self.fit.shells.append(shell)
        self.axes.append(axis)
        gain = float(np.sum(shell.projections**2))
        shows = gain > self._negligible and (gain > 2 * shell.rank or stands_out(shell, 1))
        self.quiet[axis] = 0 if shows else self.quiet[axis] + 1
        self._ranks.append(self._ranks[-1] + shell.rank)
        self._misfits.append(self._misfits[-1] - gain)


def stands_out(shell: Shell, variance: float) -> bool:
    """Noise alone does so about once in a thousand."""
    return bool(np.sum(shell.projections**2) > variance * (shell.rank + 4 * np.sqrt(2 * shell.rank) + 4))
