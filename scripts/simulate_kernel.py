from spinkernel.kernels.storage import save_kernel
from spinkernel.simulation.settings import couplings_from_settings
from spinkernel.simulation.spin_kernel import SpinKernel
from spinkernel.simulation.stored import series_with_error
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    couplings = couplings_from_settings(settings["couplings"], settings["spins"])
    kernel = SpinKernel(couplings, float(snakemake.wildcards.tau), **settings["kernel"])
    save_kernel(snakemake.output.kernel, series_with_error(kernel, int(snakemake.wildcards.components)))
