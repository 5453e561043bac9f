from spinkernel.figures.kernel_profiles import plot_overview, plot_simulated_profiles
from spinkernel.figures.kernel_slices import plot_slices
from spinkernel.paper.slots import load_slots
from spinkernel.study.jobs import running

with running(snakemake):
    params = snakemake.params
    profiles = load_slots(params.profiles)
    plot = plot_overview if profiles[0].source.is_experimental else plot_simulated_profiles
    plot(profiles).save(snakemake.output.profiles)
    for name, entry in params.slices.items():
        paths = [path for path in snakemake.output.slices if f"/{name}." in path]
        plot_slices(load_slots([entry])[0] if entry else None).save(paths)
