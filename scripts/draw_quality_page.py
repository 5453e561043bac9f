from spinkernel.figures.quality import quality_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.ingest.quality.folder_page import inspect_folder, quality_section, quality_table
from spinkernel.jobs.running import running
from spinkernel.report.page import write_page
from spinkernel.report.sections import save_section

with running(snakemake):
    params, output = snakemake.params, snakemake.output
    for index, entry in enumerate(params.entries):
        figure, table = output.figures[index], output.tables[index]
        inspection = inspect_folder(entry, params.settings)
        # For the screen, and the report embeds one per acquisition.
        quality_figure(inspection).savefig(figure, dpi=130)
        write_table(table, quality_table(inspection))
        section = quality_section(inspection, params.samples[index], figure=figure, table=table)
        save_section(output.sections[index], section)
        write_page(output.pages[index], section.title, [section])
