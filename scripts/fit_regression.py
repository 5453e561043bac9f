from spinkernel.jobs.running import running
from spinkernel.paper.regression import learn_functions
from spinkernel.paper.slots import load_slots

with running(snakemake):
    params = snakemake.params
    slots = load_slots(params.places)
    learn_functions(slots, params.datasets, params.ridge).save(dict(snakemake.output), slots[0].source)
