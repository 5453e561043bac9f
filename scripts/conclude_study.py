from spinkernel.figures import study_figures as figures
from spinkernel.figures.style import save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.open_questions import (
    gaussian_finding,
    robustness_finding,
    shortcut_finding,
    swap_finding,
    sweep_finding,
)
from spinkernel.paper.score_files import read_scores
from spinkernel.report.sections import Exhibit, Section, save_section
from spinkernel.study.jobs import running

STUDIES = {
    "gaussian": (gaussian_finding.conclude, figures.gaussian_figure),
    "best_tau": (sweep_finding.conclude, figures.sweep_figure),
    "swap_test": (swap_finding.conclude, figures.swap_figure),
    "shortcuts": (shortcut_finding.conclude, figures.shortcut_figure),
    "robustness": (robustness_finding.conclude, figures.robustness_figure),
}

with running(snakemake):
    (conclude, draw), output = STUDIES[snakemake.wildcards.study], snakemake.output
    trials = read_scores(snakemake.input.trials)
    found = conclude(trials)
    write_table(output.table, found.table)
    save_figure(draw(trials, found.table), output.figures)
    exhibits = (
        [Exhibit(output.figures[0], found.figure_caption)],
        [Exhibit(output.table, found.table_caption)],
    )
    save_section(output.section, Section(found.title, found.paragraphs, *exhibits))
