from spinkernel.files.archives import save_archive
from spinkernel.kernels.storage import load_kernel
from spinkernel.learning.gram_roots import save_gram
from spinkernel.own_data.prepared_rows import load_rows
from spinkernel.study.jobs import running

with running(snakemake):
    kernel, angles = load_kernel(snakemake.input.kernel), load_rows(snakemake.input.rows).training_angles
    description = {"source": kernel.source, "setting": float(snakemake.wildcards.setting)}
    if kernel.incomplete:
        save_archive(snakemake.output.gram, description | {"incomplete": kernel.incomplete})
    else:
        save_gram(snakemake.output.gram, kernel(angles), description)
