from spinkernel.jobs.running import running
from spinkernel.kernels.series import load_kernel, save_kernel
from spinkernel.open_questions.shortcuts import matched_kernel

with running(snakemake):
    for pure, path in zip(snakemake.input.pure, snakemake.output.kernels, strict=True):
        save_kernel(path, matched_kernel(load_kernel(pure), snakemake.params.system))
