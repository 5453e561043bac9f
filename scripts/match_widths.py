from spinkernel.kernels.storage import load_kernel, save_kernel
from spinkernel.open_questions.matched_width import matched_kernel
from spinkernel.study.jobs import running

with running(snakemake):
    for pure, path in zip(snakemake.input.pure, snakemake.output.kernels, strict=True):
        save_kernel(path, matched_kernel(load_kernel(pure), snakemake.params.system))
