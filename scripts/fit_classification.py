from spinkernel.jobs.running import running
from spinkernel.paper.classification import learn_classes
from spinkernel.paper.slots import load_slots

with running(snakemake):
    params = snakemake.params
    slots = load_slots(params.places)
    learn_classes(slots, params.datasets, params.svm).save(dict(snakemake.output), slots[0].source)
