from spinkernel.files.archives import save_archive
from spinkernel.open_questions.real_datasets import real_dataset
from spinkernel.simulation.configured import spin_kernel
from spinkernel.study.jobs import running

with running(snakemake):
    taus, (_, points) = snakemake.params.taus, real_dataset(snakemake.wildcards.dataset)
    grams = [spin_kernel(snakemake.params.system, tau)(points.x) for tau in taus]
    save_archive(snakemake.output.grams, {"taus": taus}, grams=grams)
