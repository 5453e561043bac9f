from spinkernel.jobs.running import running
from spinkernel.kernels.series import save_kernel
from spinkernel.virtual.lattice_model import LatticeModel

with running(snakemake):
    params = snakemake.params
    model: LatticeModel = params.model
    kernels = model.kernels(params.components, params.cycles)
    for path, cycles in zip(snakemake.output.kernels, params.cycles, strict=True):
        save_kernel(path, kernels[cycles])
        print(f"{path}: a series of shape {kernels[cycles].coefficients.shape}")
