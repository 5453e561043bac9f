from spinkernel.files.spreadsheet import write_table
from spinkernel.ingest.pages import kernel_table, kernels_section, residual_table
from spinkernel.kernels.storage import load_kernel
from spinkernel.report.page import write_page
from spinkernel.report.sections import save_section
from spinkernel.study.jobs import running

with running(snakemake):
    output = snakemake.output
    kernels = [load_kernel(path) for path in snakemake.input.kernels]
    write_table(output.table, kernel_table(kernels))
    write_table(output.residuals, residual_table(kernels))
    section = kernels_section(
        kernels, **snakemake.params.settings, table=output.table, residuals=output.residuals
    )
    save_section(output.section, section)
    write_page(output.page, "Kernels", [section])
