from spinkernel.files.archives import save_archive
from spinkernel.paper.cases import all_cases
from spinkernel.paper.datasets import first_draws, load_draws
from spinkernel.paper.slots import load_slots
from spinkernel.study.jobs import running

with running(snakemake):
    slots = load_slots(snakemake.params.places)
    cases = all_cases(slots, first_draws(load_draws(snakemake.input.draws)))
    description = {
        "source": snakemake.wildcards.source,
        "rows": "the evaluation points, which start with the training points, then the held-out points",
        "columns": "the training points",
    }
    save_archive(snakemake.output.grams, description, **{case.name: case.gram() for case in cases})
