from spinkernel.files.archives import save_archive
from spinkernel.open_questions.real_datasets import real_dataset
from spinkernel.simulation.configured import spin_kernel
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    settings, (_, points) = snakemake.params.settings, real_dataset(snakemake.wildcards.dataset)
    grams = [spin_kernel(settings, tau)(points.x) for tau in settings["taus"]]
    save_archive(snakemake.output.grams, {"taus": settings["taus"]}, grams=grams)
