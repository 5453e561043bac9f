"""Into how many independent pieces a long simulation is cut. Light enough to use while planning.

`spinkernel.simulation.jobs` simulates and joins them. What is dealt out to the pieces depends on the job:

- A thermal series: its terms, one for each draw of the probes and each sector that they start in.
- A pure series of two components: the sectors of its second stage. That of one component is one evolution.
- A Gram matrix of three components or more: the thermal kernel's parts, or else runs of samples.
"""

import math
from dataclasses import dataclass

from spinkernel.engines.effort import FLOPS
from spinkernel.memory import GIB
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.probes import probes_per_draw
from spinkernel.simulation.spin_model import SpinModel

# More jobs than this burden a scheduler, so they grow longer instead.
_MOST_PIECES = 200
# Runs of samples store their states, and the join holds two pieces in memory.
_STATE_BYTES_PER_PIECE = GIB // 2
# Parts store no states, so beyond this they are the better cut even where they are few.
_MOST_STATE_BYTES = 16 * GIB


@dataclass(frozen=True)
class ChunkPlan:
    """The cut of a kernel file's series, or with three components or more of the Gram matrix of `samples`.

    `seconds` is the estimated CPU time beyond which a job is cut.
    """

    model: SpinModel
    components: int
    samples: int
    seconds: float

    @property
    def count(self) -> int:
        """1 where the job is short, or cannot be cut."""
        wanted = self._wanted
        if wanted > 1 and self.by_samples:
            wanted = max(wanted, math.ceil(self._state_bytes / _STATE_BYTES_PER_PIECE))
        return max(1, min(wanted, self._units))

    @property
    def by_samples(self) -> bool:
        if self.components <= 2:
            return False
        parts = self.model.parts(self.components)
        return parts == 1 or (parts < self._wanted and self._state_bytes <= _MOST_STATE_BYTES)

    def share(self, piece: int) -> range:
        """The terms, sectors, parts or samples of a piece, which is numbered from 0."""
        if self.components <= 2:
            # Sectors differ in their cost, so each piece gets some of all.
            return range(piece, self._units, self.count)
        return range(piece * self._units // self.count, (piece + 1) * self._units // self.count)

    @property
    def chunk_cost(self) -> Cost:
        """Of the largest piece."""
        most = math.ceil(self._units / self.count)
        if self.by_samples:
            cost = self.model.cost(self.components, most)
            return cost._replace(bytes=cost.bytes + self._state_bytes * most / max(self.samples, 1))
        return self._whole._replace(seconds=self._whole.seconds * most / self._units)

    @property
    def join_cost(self) -> Cost:
        if not self.by_samples:
            return self._whole._replace(seconds=1)
        products = self.samples * self._state_bytes / 4 / FLOPS
        # Each piece is read once for every other, at about 1 GiB/s.
        reading = self.count * self._state_bytes / 2 / GIB
        return Cost(products + reading, GIB / 4 + 3 * self._state_bytes / self.count + 24 * self.samples**2)

    @property
    def _whole(self) -> Cost:
        if self.components <= 2:
            return self.model.file_cost(self.components)
        return self.model.cost(self.components, self.samples)

    @property
    def _wanted(self) -> int:
        return min(math.ceil(self._whole.seconds / self.seconds), _MOST_PIECES)

    @property
    def _units(self) -> int:
        sectors = self.model.spins // 2 + 1
        if self.components > 2:
            return max(self.samples, 1) if self.by_samples else self.model.parts(self.components)
        if self.model.state == "thermal":
            return sectors * self.model.draws_for_an_error(self.components)
        return 1 if self.components == 1 else sectors

    @property
    def _state_bytes(self) -> int:
        length = 1 << self.model.spins - 1
        probes = 1 if self.model.state == "pure" else min(probes_per_draw(self.model.spins), length)
        return 16 * length * probes * self.model.parts(self.components) * self.samples
