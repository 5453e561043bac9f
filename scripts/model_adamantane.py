from spinkernel.kernels.storage import save_kernel
from spinkernel.study.jobs import running
from spinkernel.virtual.lattice_model import LatticeModel

with running(snakemake):
    settings = snakemake.params.settings
    kernels = LatticeModel(**settings["model"]).kernels(settings["components"], settings["cycles"])
    for path, cycles in zip(snakemake.output.kernels, settings["cycles"], strict=True):
        save_kernel(path, kernels[cycles])
        print(f"{path}: a series of shape {kernels[cycles].coefficients.shape}")
