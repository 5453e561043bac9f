from spinkernel.figures import studies
from spinkernel.figures.style import save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions import (
    gaussian_finding,
    hamiltonian_finding,
    lattice_finding,
    response_finding,
    robustness_finding,
    shortcut_finding,
    swap_finding,
    sweep_finding,
)
from spinkernel.paper.score_files import read_scores
from spinkernel.report.sections import Exhibit, Section, save_section

STUDIES = {
    "gaussian": (gaussian_finding.conclude, studies.gaussian_figure),
    "pulse_response": (response_finding.conclude, studies.response_figure),
    "hamiltonians": (hamiltonian_finding.conclude, studies.hamiltonian_figure),
    "lattice": (lattice_finding.conclude, studies.lattice_figure),
    "best_tau": (sweep_finding.conclude, studies.sweep_figure),
    "swap_test": (swap_finding.conclude, studies.swap_figure),
    "shortcuts": (shortcut_finding.conclude, studies.shortcut_figure),
    "robustness": (robustness_finding.conclude, studies.robustness_figure),
}

with running(snakemake):
    (conclude, draw), output = STUDIES[snakemake.wildcards.study], snakemake.output
    trials = read_scores(snakemake.input.trials)
    found = conclude(trials)
    write_table(output.table, found.table)
    save_figure(draw(trials, found.table), output.figures)
    section = Section(
        found.title,
        [found.finding, *found.caveats],
        figures=[Exhibit(output.figures[0], found.figure_caption)],
        tables=[Exhibit(output.table, found.table_caption)],
        details=found.details,
    )
    save_section(output.section, section)
