"""The datasets of the pulse-response study: how much magnetisation a spin system keeps after pulse blocks.

Each file holds the random `phases`, as (rows, blocks) in radians, and the fraction of the z magnetisation
that is `kept` after each row.
"""

import math

import numpy as np

from spinkernel.config.studies import ClusterSettings, PulseTrain
from spinkernel.files.storage import save_archive
from spinkernel.hamiltonian import random_couplings
from spinkernel.kernels.identity import Source
from spinkernel.virtual.lattice import second_moment
from spinkernel.virtual.lattice_model import LatticeModel
from spinkernel.virtual.magnetisation import pulse_response

LATTICE, CLUSTER = "classical lattice", "quantum cluster"
"""The two systems, as the files and tables name them."""


def save_lattice_response(path: str, model: LatticeModel, train: PulseTrain, rows: int) -> None:
    """Compute the classical lattice's response to `rows` random sets of phases, and write it."""
    phases = _random_phases(train, rows, model.seed)
    kept = pulse_response(model, phases, train.cycles)
    save_archive(path, {"system": LATTICE, "source": Source.VIRTUAL, **vars(train)}, phases=phases, kept=kept)


def save_cluster_response(
    path: str, model: LatticeModel, cluster: ClusterSettings, train: PulseTrain, rows: int
) -> None:
    """Compute a quantum cluster's response to the same phases as the lattice's, add noise, and write it.

    The cluster's couplings are random. They are scaled to the lattice's second moment Σⱼ dᵢⱼ², so that both
    systems begin to lose their magnetisation at the same rate.
    """
    couplings = random_couplings(cluster.spins, cluster.seed)
    couplings *= math.sqrt(second_moment(model.cells) / np.mean(np.sum(couplings**2, axis=1)))
    phases = _random_phases(train, rows, model.seed)
    kept = quantum_response(couplings, train.cycles * model.cycle_us / 1e6, phases)
    kept += np.random.default_rng([cluster.seed, train.cycles, train.blocks]).normal(0, cluster.noise, rows)
    description = {"system": CLUSTER, "source": Source.SIMULATED, **vars(train)}
    save_archive(path, description, phases=phases, kept=kept)


def quantum_response(couplings: np.ndarray, duration: float, phases: np.ndarray) -> np.ndarray:
    """Compute Tr(Iz U Iz U†) / Tr(Iz²) exactly, where U is one block under Eq. 14 at each phase in turn.

    Args:
        couplings: the symmetric matrix d of a few spins.
        duration: the length of a block, in the inverse of the couplings' unit.
        phases: (rows, blocks), in radians.
    """
    # The lattice's jobs import this module too, and need not wait for Numba.
    from spinkernel.engines.propagator import Propagator
    from spinkernel.engines.sectors import sector_numbers, zeros

    propagator, kept = Propagator(couplings, duration, step=None), np.zeros(len(phases))
    # Eq. 14 conserves the parity of the number of flipped spins, and its evolution is real in this basis.
    for parity in (0, 1):
        iz = propagator.spins / 2 - parity - 2.0 * sector_numbers(propagator.length, parity)
        block = zeros(propagator.length, propagator.length)
        np.fill_diagonal(block, 1)
        propagator.forward(block, parity)
        # The rotations about z between two blocks combine into one, by the difference of their phases. The
        # outermost two commute with Iz, and drop out.
        for row, turns in enumerate(np.diff(phases)):
            evolution = block
            for turn in turns:
                turned = np.exp(1j * turn * iz)[:, None] * evolution
                evolution = (block @ turned.view(float)).view(complex)
            kept[row] += iz @ np.abs(evolution) ** 2 @ iz
    return kept / (propagator.spins * propagator.length / 2)


def _random_phases(train: PulseTrain, rows: int, seed: int) -> np.ndarray:
    """Draw phases uniformly on 180°. Trains with equally many blocks get the same, and so share kernels."""
    return np.random.default_rng([seed, train.blocks]).uniform(0, np.pi, (rows, train.blocks))
