from spinkernel.figures.spin_counting import cluster_growth_figure
from spinkernel.figures.style import save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.ingest.projection.acquisition import stored_refusal
from spinkernel.ingest.quality.outcomes import load_outcome
from spinkernel.ingest.quality.spin_counting import (
    count_rows,
    count_table,
    spectrum_table,
    spin_counting_section,
)
from spinkernel.jobs.running import running
from spinkernel.report.page import write_page
from spinkernel.report.sections import save_section

with running(snakemake):
    params, output = snakemake.params, snakemake.output
    outcomes = [load_outcome(path) for path in snakemake.input.outcomes]
    refusals = zip(params.unscheduled_samples, map(stored_refusal, snakemake.input.unscheduled), strict=True)
    rows = count_rows(outcomes, params.cycle_us, list(refusals))
    write_table(output.table, count_table(rows, params.source))
    write_table(output.spectra, spectrum_table(rows, params.source))
    save_figure(cluster_growth_figure(rows, params.source), [output.png, output.pdf])
    section = spin_counting_section(
        rows, params.source, figure=output.png, table=output.table, spectra=output.spectra
    )
    save_section(output.section, section)
    write_page(output.page, section.title, [section])
