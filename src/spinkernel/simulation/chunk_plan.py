"""How a long simulation is split into chunks, which run as independent jobs. Planning uses this module.

`spinkernel.simulation.jobs` simulates and joins the chunks. The work items that they share out depend on the
job:

- For a thermal series, its terms: one for each draw of the probes and each sector that they start in.
- For a pure series of two components, the sectors of its second stage. That of one component is a single
  evolution, and is not split.
- For a Gram matrix of three components or more, the thermal kernel's parts (see `probes`), or else the
  samples.
"""

import math
from dataclasses import dataclass

from spinkernel.engines.effort import FLOPS
from spinkernel.memory import GIB
from spinkernel.simulation.costs import Cost
from spinkernel.simulation.probes import probes_per_draw
from spinkernel.simulation.spin_model import SpinModel

# More jobs than this burden a scheduler, so they grow longer instead.
_MOST_CHUNKS = 200
# Chunks of samples store their states, and the join holds two chunks in memory.
_STATE_BYTES_PER_CHUNK = GIB // 2
# Parts store no states, so beyond this splitting by parts is better even if they are few.
_MOST_STATE_BYTES = 16 * GIB


@dataclass(frozen=True)
class ChunkPlan:
    """The division of one simulation into chunks.

    Attributes:
        model: the kernel's settings.
        components: with 1 or 2 the job is a kernel file's series, and with more a Gram matrix.
        samples: the number of rows of that Gram matrix, and 0 for a series.
        seconds: the estimated CPU time beyond which a job is split.
    """

    model: SpinModel
    components: int
    samples: int
    seconds: float

    @property
    def count(self) -> int:
        """The number of chunks. It is 1 if the job is short, or cannot be split."""
        wanted = self._chunks_for_time
        if wanted > 1 and self.by_samples:
            wanted = max(wanted, math.ceil(self._state_bytes / _STATE_BYTES_PER_CHUNK))
        return max(1, min(wanted, self._work_items))

    @property
    def by_samples(self) -> bool:
        """Whether a Gram matrix is split by its samples, because it has too few parts to split by those."""
        if self.components <= 2:
            return False
        parts = self.model.parts(self.components)
        return parts == 1 or (parts < self._chunks_for_time and self._state_bytes <= _MOST_STATE_BYTES)

    def share(self, chunk: int) -> range:
        """Return the indices of the work items (terms, sectors, parts or samples) of a chunk, from 0."""
        if self.components <= 2:
            # Sectors differ in their cost, so each chunk gets some of all.
            return range(chunk, self._work_items, self.count)
        return range(chunk * self._work_items // self.count, (chunk + 1) * self._work_items // self.count)

    @property
    def chunk_cost(self) -> Cost:
        """The estimated time and memory of the largest chunk."""
        most = math.ceil(self._work_items / self.count)
        if self.by_samples:
            cost = self.model.cost(self.components, most)
            return cost._replace(bytes=cost.bytes + self._state_bytes * most / max(self.samples, 1))
        return self._total_cost._replace(seconds=self._total_cost.seconds * most / self._work_items)

    @property
    def join_cost(self) -> Cost:
        """The estimated time and memory of the job that joins the chunks."""
        if not self.by_samples:
            return self._total_cost._replace(seconds=1)
        # A multiplication and an addition for each stored number of 8 bytes, with each sample.
        products = self.samples * self._state_bytes / 4 / FLOPS
        # Each chunk is read once for every other, at about 1 GiB/s.
        reading = self.count * self._state_bytes / 2 / GIB
        return Cost(products + reading, GIB / 4 + 3 * self._state_bytes / self.count + 24 * self.samples**2)

    @property
    def _total_cost(self) -> Cost:
        """The estimated time and memory of the job if it is not split."""
        if self.components <= 2:
            return self.model.file_cost(self.components)
        return self.model.cost(self.components, self.samples)

    @property
    def _chunks_for_time(self) -> int:
        """The number of chunks that would keep each within `seconds`."""
        return min(math.ceil(self._total_cost.seconds / self.seconds), _MOST_CHUNKS)

    @property
    def _work_items(self) -> int:
        """The number of items into which the work can be divided."""
        sectors = self.model.spins // 2 + 1
        if self.components > 2:
            return max(self.samples, 1) if self.by_samples else self.model.parts(self.components)
        if self.model.state == "thermal":
            return sectors * self.model.draws_for_an_error(self.components)
        return 1 if self.components == 1 else sectors

    @property
    def _state_bytes(self) -> int:
        """The size of all samples' features, which chunks of samples have to store."""
        length = 1 << self.model.spins - 1
        probes = 1 if self.model.state == "pure" else min(probes_per_draw(self.model.spins), length)
        # A complex amplitude takes 16 bytes.
        return 16 * length * probes * self.model.parts(self.components) * self.samples
