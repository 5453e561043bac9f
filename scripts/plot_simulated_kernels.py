from spinkernel.figures.kernel_profiles import plot_simulated_profiles
from spinkernel.figures.kernel_slices import save_slices
from spinkernel.paper.slots import load_slots
from spinkernel.study.jobs import running

with running(snakemake):
    plot_simulated_profiles(load_slots(snakemake.params.profiles)).save(snakemake.output.profiles)
    save_slices(load_slots(snakemake.params.slices), snakemake.output.slices)
