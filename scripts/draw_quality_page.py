from spinkernel.figures.quality import quality_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.files.storage import atomic_write
from spinkernel.ingest.projection.acquisition import load_acquisition
from spinkernel.ingest.quality.diagnosis import load_diagnoses
from spinkernel.ingest.quality.folder_page import quality_section, quality_table
from spinkernel.jobs.running import running
from spinkernel.report.page import write_page
from spinkernel.report.sections import save_section

with running(snakemake):
    output = snakemake.output
    folder, diagnoses = load_acquisition(snakemake.input.acquisition), load_diagnoses(snakemake.input.fits)
    with atomic_write(output.figure) as partial:
        # The resolution of a screen, since the report embeds one figure for each acquisition.
        quality_figure(folder, diagnoses).savefig(partial, dpi=130)
    write_table(output.table, quality_table(folder, diagnoses))
    section = quality_section(
        folder, diagnoses, snakemake.params.sample, figure=output.figure, table=output.table
    )
    save_section(output.section, section)
    write_page(output.page, section.title, [section])
