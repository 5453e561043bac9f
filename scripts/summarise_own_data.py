from spinkernel.figures.own_data import held_out_figure, tuning_figure
from spinkernel.figures.style import save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.jobs.running import running
from spinkernel.own_data.comparison import Comparison
from spinkernel.own_data.families import load_predictions, load_search
from spinkernel.own_data.prepared_rows import load_rows
from spinkernel.own_data.report_section import (
    new_row_warnings,
    own_data_section,
    result_warnings,
    short_tau_warnings,
)
from spinkernel.own_data.user_tables import read_new_rows
from spinkernel.report.sections import save_section

with running(snakemake):
    params, output, rows = snakemake.params, snakemake.output, load_rows(snakemake.input.rows)
    searches = dict(zip(params.models, map(load_search, snakemake.input.tunings), strict=True))
    tuned = {model: search for model, search in searches.items() if search.choices}
    comparison = Comparison(rows, tuned, load_predictions(snakemake.input.predictions))
    write_table(output.scores, comparison.score_table())
    write_table(output.diagnostics, comparison.diagnostics_table())
    write_table(output.tuning, comparison.tuning_table())
    write_table(output.test, comparison.test_table())
    save_figure(tuning_figure(comparison), output.tuning_figures)
    save_figure(held_out_figure(comparison), output.test_figures)
    attention = [*result_warnings(comparison), *short_tau_warnings(rows, params.system, params.tau)]
    attention += [note for search in searches.values() for note in search.left_out]
    for source, path in zip(snakemake.input.new, output.new, strict=True):
        table, features = read_new_rows(source, rows.features)
        write_table(path, comparison.new_table(table, features))
        attention += new_row_warnings(rows, source, table.lines, features)
    save_section(output.section, own_data_section(comparison, params.system, attention, dict(output.items())))
