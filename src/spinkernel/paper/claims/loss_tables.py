"""Tables 1 and 2: our hinge losses beside the paper's."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from pandas import DataFrame

from spinkernel.paper.cases import processings
from spinkernel.paper.claims.printed import reported_losses
from spinkernel.paper.claims.verdicts import Evidence
from spinkernel.paper.datasets import CLASSIFICATION_TASKS

_NUMBERS = ("hinge_loss", "held_out_accuracy", "least_of_draws", "most_of_draws", "capped_draws")


def loss_table(evidence: Evidence, penalty: float) -> DataFrame:
    """The first draw's loss and accuracy, with the range of the loss over all draws."""
    return DataFrame(_rows(evidence, penalty))


def _rows(evidence: Evidence, penalty: float) -> Iterator[dict[str, Any]]:
    source, scores = evidence.source, evidence.scores[evidence.scores.penalty == penalty]
    groups = scores.groupby(["task", "time", "processing"])
    for task, slot in product(CLASSIFICATION_TASKS, evidence.slots):
        for processing in processings(slot, task):
            row = {
                "source": source,
                "dataset": task,
                source.time_key: slot.time,
                "processing": processing,
                "paper": reported_losses(source)[task].get(slot.time),
            }
            if slot.lack:
                yield row | dict.fromkeys(_NUMBERS) | {"status": slot.lack}
                continue
            fits = groups.get_group((task, slot.time, processing))
            first = fits.loc[fits.seed.idxmin()]
            numbers = first.hinge_loss, first.held_out_accuracy, fits.hinge_loss.min(), fits.hinge_loss.max()
            status = "capped" if first.capped else "converged"
            yield row | dict(zip(_NUMBERS, (*numbers, fits.capped.sum()), strict=True)) | {"status": status}
