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
    inputs, output = snakemake.input, snakemake.output
    for index, values in enumerate(inputs.acquisitions):
        folder, diagnoses = load_acquisition(values), load_diagnoses(inputs.fits[index])
        figure, table = output.figures[index], output.tables[index]
        with atomic_write(figure) as partial:
            # The resolution of a screen, since the report embeds one figure for each acquisition.
            quality_figure(folder, diagnoses).savefig(partial, dpi=130)
        write_table(table, quality_table(folder, diagnoses))
        section = quality_section(folder, diagnoses, snakemake.params.sample, figure=figure, table=table)
        save_section(output.sections[index], section)
        write_page(output.pages[index], section.title, [section])
