from spinkernel.figures.quality import quality_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.ingest.acquisition import load_acquisition
from spinkernel.ingest.diagnosis import diagnose
from spinkernel.ingest.pages import acquisition_section, acquisition_table
from spinkernel.report.page import write_page
from spinkernel.report.sections import save_section
from spinkernel.study.jobs import running

with running(snakemake):
    output = snakemake.output
    acquisition = load_acquisition(snakemake.input.acquisition)
    diagnoses = diagnose(acquisition, snakemake.params.settings)
    # For the screen, and the report embeds one per acquisition.
    quality_figure(acquisition, diagnoses).savefig(output.figure, dpi=130)
    write_table(output.table, acquisition_table(acquisition, diagnoses))
    section = acquisition_section(acquisition, figure=output.figure, table=output.table)
    save_section(output.section, section)
    write_page(output.page, "Quality page", [section])
