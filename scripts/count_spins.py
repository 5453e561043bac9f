from spinkernel.figures.spin_counting import cluster_growth_figure
from spinkernel.figures.style import save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.ingest.quality.spin_counting import (
    count_table,
    spectrum_table,
    spin_counting_section,
    spin_counts,
)
from spinkernel.jobs.running import running
from spinkernel.kernels.series import load_kernel
from spinkernel.report.page import write_page
from spinkernel.report.sections import save_section

with running(snakemake):
    params, output = snakemake.params, snakemake.output
    counts = spin_counts({kernel: load_kernel(kernel.path) for kernel in params.kernels}, params.cycle_us)
    write_table(output.table, count_table(counts))
    write_table(output.spectra, spectrum_table(counts))
    save_figure(cluster_growth_figure(counts, params.source), [output.png, output.pdf])
    section = spin_counting_section(
        counts, params.source, figure=output.png, table=output.table, spectra=output.spectra
    )
    save_section(output.section, section)
    write_page(output.page, section.title, [section])
