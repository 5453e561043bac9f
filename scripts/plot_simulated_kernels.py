from spinkernel.figures.kernels import plot_simulated_profiles, save_slices
from spinkernel.jobs.running import running
from spinkernel.paper.slots import load_slots

with running(snakemake):
    plot_simulated_profiles(load_slots(snakemake.params.profiles)).save(snakemake.output.profiles)
    save_slices(load_slots(snakemake.params.slices), snakemake.output.slices)
