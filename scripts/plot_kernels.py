from spinkernel.figures.kernel_profiles import plot_overview, plot_simulated_profiles
from spinkernel.figures.kernel_slices import plot_slices
from spinkernel.paper.slots import load_slots
from spinkernel.study.jobs import running

with running(snakemake):
    settings = snakemake.params.settings
    profiles = load_slots(settings["profiles"])
    plot = plot_simulated_profiles if profiles[0].source == "simulated" else plot_overview
    plot(profiles).save(snakemake.output.profiles)
    for name, entry in settings["slices"].items():
        paths = [path for path in snakemake.output.slices if f"/{name}." in path]
        plot_slices(load_slots([entry])[0] if entry else None).save(paths)
