import sys

from spinkernel.figures.own_data_figures import held_out_figure, tuning_figure
from spinkernel.figures.style import save_figure
from spinkernel.files.archives import load_archive
from spinkernel.files.spreadsheet import write_table
from spinkernel.learning.tuning import load_tuning
from spinkernel.own_data.notes import notes_on, range_notes
from spinkernel.own_data.outcome import Outcome, other_columns, prediction_table
from spinkernel.own_data.prepared_rows import load_rows
from spinkernel.own_data.user_tables import read_new_rows
from spinkernel.own_data.wording import own_data_section
from spinkernel.report.sections import save_section
from spinkernel.study.jobs import running

with running(snakemake):
    settings, output = snakemake.params.settings, snakemake.output
    rows = load_rows(snakemake.input.rows)
    description, predicted = load_archive(snakemake.input.predictions)
    tests = (~rows.training).sum()
    tunings = {model: load_tuning(path) for model, path in settings["tunings"] if model in predicted}
    outcome = Outcome(rows, tunings, {model: each[:tests] for model, each in predicted.items()})
    write_table(output.scores, outcome.score_table())
    write_table(output.tuning, outcome.tuning_table())
    write_table(output.test, outcome.test_table())
    save_figure(tuning_figure(outcome), output.tuning_figures)
    save_figure(held_out_figure(outcome), output.test_figures)
    notes = notes_on(outcome) + description["left_out"]
    for source, path in zip(snakemake.input.new, output.new, strict=True):
        table, values = read_new_rows(source, rows.features)
        new = {model: each[tests:] for model, each in predicted.items()}
        write_table(path, prediction_table(rows, other_columns(table, rows.features), values, new))
        notes += range_notes(rows, source, table.lines, values)
    save_section(output.section, own_data_section(outcome, settings["system"], notes, dict(output.items())))

# These are for the terminal, not for a log that nobody opens after a run that succeeds.
for note in notes:
    print(f"Note: {note}", file=sys.stderr)
