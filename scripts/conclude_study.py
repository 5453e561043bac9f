from spinkernel.figures import studies
from spinkernel.figures.style import save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions import (
    gaussian,
    hamiltonians,
    lattice,
    pulse_response,
    robustness,
    shortcuts,
    swap_test,
    tau_sweep,
)
from spinkernel.paper.score_files import read_scores
from spinkernel.report.sections import Exhibit, Section, save_section

STUDIES = {
    "gaussian": (gaussian.conclude, studies.gaussian_figure),
    "pulse_response": (pulse_response.conclude, studies.response_figure),
    "hamiltonians": (hamiltonians.conclude, studies.hamiltonian_figure),
    "lattice": (lattice.conclude_decays, studies.lattice_figure),
    "lattice_sweeps": (lattice.conclude_sweeps, studies.lattice_sweeps_figure),
    "best_tau": (tau_sweep.conclude, studies.sweep_figure),
    "swap_test": (swap_test.conclude, studies.swap_figure),
    "shortcuts": (shortcuts.conclude, studies.shortcut_figure),
    "robustness": (robustness.conclude, studies.robustness_figure),
}

with running(snakemake):
    (conclude, draw), output = STUDIES[snakemake.wildcards.study], snakemake.output
    scores = read_scores(snakemake.input.scores)
    found = conclude(scores)
    write_table(output.table, found.table)
    save_figure(draw(scores, found.table), [output.figure, output.pdf])
    section = Section(
        found.title,
        [found.answer, *found.caveats],
        figures=[Exhibit(output.figure, found.figure_caption)],
        tables=[Exhibit(output.table, found.table_caption)],
        details=found.details,
    )
    save_section(output.section, section)
