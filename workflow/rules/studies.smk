# Studies of the questions that the paper leaves open. Each writes the scores of its single fits under
# results/studies/trials/, and conclude_study summarises those. A list that decides a rule's inputs is also one
# of its params, so that a result counts as out of date once the list changes.

import re

from spinkernel.jobs.inputs import users_file
from spinkernel.kernels.identity import Source
from spinkernel.paper.published import SWEEP_CYCLES, SWEEPS_TABLE
from spinkernel.simulation.probes import DEFAULT_TOLERANCE

comparisons = plan.questions.comparisons
variants = plan.questions.variants
HAMILTONIANS = list(comparisons.hamiltonians)
ANY_HAMILTONIAN = "|".join(map(re.escape, HAMILTONIANS))
PAPERS_KERNELS = [*variants.kernels[1], *variants.kernels[2]]

# The tables in results/studies/trials/ that each study is concluded from.
STUDY_SCORES = {
    "gaussian": expand("{data}_{model}", data=comparisons.collections, model=["classical", "spin", "paper"]),
    "pulse_response": ["response_classical", "response_spin", "response_tops"],
    "hamiltonians": [
        *expand("{data}_{model}", data=["synthetic", "response"], model=HAMILTONIANS),
        "synthetic_classical",
    ],
    "best_tau": ["sweep"],
    "swap_test": ["sweep"],
    "shortcuts": ["shortcuts"],
    "robustness": ["robustness"],
    "lattice_sweeps": ["lattice_sweeps"],
    "lattice": ["lattice"],
}


rule studies_alone:
    """Every study, without the report."""
    input:
        plan.questions.sections,


rule compare_on_synthetic_data:
    """Tune and score one model on each draw of the synthetic datasets."""
    input:
        marker=RUN_MARKER,
    output:
        scores="results/studies/trials/synthetic_{model}.csv",
    log:
        "results/logs/studies/synthetic_{model}.log",
    wildcard_constraints:
        model=f"classical|spin|paper|{ANY_HAMILTONIAN}",
    resources:
        mem_mb=comparisons.synthetic_size.memory_mb,
        runtime=comparisons.synthetic_size.runtime,
    params:
        **tracked(
            "compare_on_synthetic_data",
            submitted=True,
            system=comparisons.synthetic_system,
            settings=plan.config.studies.synthetic_data,
            datasets=plan.questions.repeated_datasets,
            tuning=plan.config.tuning,
        ),
    script:
        "../../scripts/compare_on_synthetic_data.py"


rule compare_on_real_data:
    """Tune and score one model on each split of the real datasets."""
    input:
        marker=RUN_MARKER,
    output:
        scores="results/studies/trials/real_{model}.csv",
    log:
        "results/logs/studies/real_{model}.log",
    wildcard_constraints:
        model="classical|spin|paper",
    resources:
        mem_mb=comparisons.real_size.memory_mb,
        runtime=comparisons.real_size.runtime,
    params:
        **tracked(
            "compare_on_real_data",
            submitted=True,
            system=comparisons.real_system,
            settings=plan.config.studies.real_data,
            tuning=plan.config.tuning,
        ),
    script:
        "../../scripts/compare_on_real_data.py"


rule model_lattice_response:
    """Compute the magnetisation that the classical lattice keeps after pulse blocks of random phases."""
    input:
        marker=RUN_MARKER,
    output:
        response="results/studies/responses/lattice_N{cycles}_D{blocks}.npz",
    log:
        "results/logs/studies/lattice_N{cycles}_D{blocks}.log",
    localrule: True
    params:
        **tracked(
            "model_lattice_response",
            model=comparisons.lattice,
            rows=comparisons.response_rows,
        ),
    script:
        "../../scripts/model_lattice_response.py"


rule simulate_cluster_responses:
    """Compute the same for a quantum cluster, for all pulse trains."""
    input:
        marker=RUN_MARKER,
    output:
        responses=expand("results/studies/responses/cluster_{train}.npz", train=comparisons.trains),
    log:
        "results/logs/studies/cluster_responses.log",
    localrule: True
    params:
        **tracked(
            "simulate_cluster_responses",
            model=comparisons.lattice,
            cluster=plan.config.studies.pulse_response.cluster,
            trains=plan.config.studies.pulse_response.trains,
            rows=comparisons.response_rows,
        ),
    script:
        "../../scripts/simulate_cluster_responses.py"


rule compare_on_pulse_response:
    """Tune and score one model on the learning curve of each response."""
    input:
        marker=RUN_MARKER,
        responses=expand("results/studies/responses/{response}.npz", response=comparisons.responses),
    output:
        scores="results/studies/trials/response_{model}.csv",
    log:
        "results/logs/studies/response_{model}.log",
    wildcard_constraints:
        model=f"classical|spin|tops|{ANY_HAMILTONIAN}",
    resources:
        mem_mb=comparisons.response_size.memory_mb,
        runtime=comparisons.response_size.runtime,
    params:
        **tracked(
            "compare_on_pulse_response",
            submitted=True,
            system=comparisons.response_system,
            settings=plan.config.studies.pulse_response,
            tuning=plan.config.tuning,
        ),
    script:
        "../../scripts/compare_on_pulse_response.py"


rule simulate_swept_kernel:
    """Simulate the paper's kernel of two components at one τ of the sweep, by exact evolution."""
    input:
        marker=RUN_MARKER,
        couplings=plan.simulation.couplings_file,
    output:
        kernel="results/studies/kernels/sweep/{kernel}.npz",
    log:
        "results/logs/studies/swept_{kernel}.log",
    wildcard_constraints:
        kernel=Source.SIMULATED.name_pattern,
    threads: variants.sweep_size.threads
    resources:
        mem_mb=variants.sweep_size.memory_mb,
        runtime=variants.sweep_size.runtime,
    params:
        **tracked(
            "simulate_swept_kernel",
            submitted=True,
            system=variants.swept,
            unused_code=variants.swept.unused_code,
        ),
    script:
        "../../scripts/simulate_swept_kernel.py"


rule sweep_classification:
    """Classify the circles and the moons at each τ of the sweep, and test the swap symmetry."""
    input:
        marker=RUN_MARKER,
        kernels=expand("results/studies/kernels/sweep/{kernel}.npz", kernel=variants.swept_kernels),
    output:
        scores="results/studies/trials/sweep.csv",
    log:
        "results/logs/studies/sweep_classification.log",
    localrule: True
    params:
        **tracked(
            "sweep_classification",
            kernels=variants.swept_kernels,
            swap_test=plan.config.studies.swap_test,
            datasets=plan.questions.repeated_datasets,
            tuning=plan.config.tuning,
            svm=plan.config.svm,
        ),
    script:
        "../../scripts/sweep_classification.py"


rule simulate_variant_1d:
    """Simulate the paper's kernels of one component for another state, step, size or draw of the couplings."""
    input:
        marker=RUN_MARKER,
        couplings=lambda wildcards: users_file(variants.systems[wildcards.variant].couplings.file),
    output:
        kernels=expand("results/studies/kernels/{{variant}}/{kernel}.npz", kernel=variants.kernels[1]),
    log:
        "results/logs/studies/{variant}_D1.log",
    wildcard_constraints:
        variant="|".join(variants.systems),
    threads: variants.sizes[1].threads
    resources:
        mem_mb=variants.sizes[1].memory_mb,
        runtime=variants.sizes[1].runtime,
    params:
        **tracked(
            "simulate_variant_1d",
            script="simulate_variant",
            submitted=True,
            system=lambda wildcards: variants.systems[wildcards.variant],
            components=1,
            tolerance=DEFAULT_TOLERANCE,
            taus=plan.config.simulation.taus_1d,
            unused_code=variants.swept.unused_code,
        ),
    script:
        "../../scripts/simulate_variant.py"


rule simulate_variant_2d:
    """Simulate the paper's kernels of two components for another state, step, size or draw of the couplings."""
    input:
        marker=RUN_MARKER,
        couplings=lambda wildcards: users_file(variants.systems[wildcards.variant].couplings.file),
    output:
        kernels=expand("results/studies/kernels/{{variant}}/{kernel}.npz", kernel=variants.kernels[2]),
    log:
        "results/logs/studies/{variant}_D2.log",
    wildcard_constraints:
        variant="|".join(variants.systems),
    threads: variants.sizes[2].threads
    resources:
        mem_mb=variants.sizes[2].memory_mb,
        runtime=variants.sizes[2].runtime,
    params:
        **tracked(
            "simulate_variant_2d",
            script="simulate_variant",
            submitted=True,
            system=lambda wildcards: variants.systems[wildcards.variant],
            components=2,
            tolerance=plan.config.studies.thermal_tolerance_2d,
            taus=plan.config.simulation.taus_2d,
            unused_code=variants.swept.unused_code,
        ),
    script:
        "../../scripts/simulate_variant.py"


rule match_widths:
    """Find the thermal kernels that are as wide as the pure ones."""
    input:
        marker=RUN_MARKER,
        pure=expand("results/studies/kernels/exact/{kernel}.npz", kernel=variants.kernels[1]),
    output:
        kernels=expand("results/studies/kernels/matched/{kernel}.npz", kernel=variants.kernels[1]),
    log:
        "results/logs/studies/match_widths.log",
    threads: variants.matching_size.threads
    resources:
        mem_mb=variants.matching_size.memory_mb,
        runtime=variants.matching_size.runtime,
    params:
        **tracked(
            "match_widths",
            submitted=True,
            system=variants.systems["thermal"],
            unused_code=variants.swept.unused_code,
        ),
    script:
        "../../scripts/match_widths.py"


rule fit_shortcuts:
    """Repeat the paper's fits with and without each of its shortcuts."""
    input:
        marker=RUN_MARKER,
        exact=expand("results/studies/kernels/exact/{kernel}.npz", kernel=PAPERS_KERNELS),
        trotter=expand(
            "{folder}/{kernel}.npz",
            folder=(
                "results/kernels/simulated"
                if variants.trotter_is_papers
                else "results/studies/kernels/trotter"
            ),
            kernel=PAPERS_KERNELS,
        ),
        thermal=expand("results/studies/kernels/thermal/{kernel}.npz", kernel=PAPERS_KERNELS),
        matched=expand("results/studies/kernels/matched/{kernel}.npz", kernel=variants.kernels[1]),
    output:
        scores="results/studies/trials/shortcuts.csv",
    log:
        "results/logs/studies/fit_shortcuts.log",
    localrule: True
    params:
        **tracked(
            "fit_shortcuts",
            kernels=PAPERS_KERNELS,
            trotter=variants.systems["trotter"],
            datasets=plan.config.datasets,
            ridge=plan.config.ridge,
            svm=plan.config.svm,
        ),
    script:
        "../../scripts/fit_shortcuts.py"


rule fit_other_systems:
    """Repeat the paper's fits for other draws of the couplings and other numbers of spins."""
    input:
        marker=RUN_MARKER,
        kernels=expand("results/studies/kernels/{kernel}.npz", kernel=variants.robustness_kernels),
    output:
        scores="results/studies/trials/robustness.csv",
    log:
        "results/logs/studies/fit_other_systems.log",
    localrule: True
    params:
        **tracked(
            "fit_other_systems",
            kernels=variants.robustness_kernels,
            datasets=plan.config.datasets,
            ridge=plan.config.ridge,
            svm=plan.config.svm,
        ),
    script:
        "../../scripts/fit_other_systems.py"


rule compare_lattice_with_sweeps:
    """Tabulate the published phase sweeps with the lattice's prediction of each value."""
    input:
        marker=RUN_MARKER,
        sweeps=SWEEPS_TABLE,
        kernels=expand("results/published/lattice/D1_N{cycles}.npz", cycles=SWEEP_CYCLES),
    output:
        scores="results/studies/trials/lattice_sweeps.csv",
    log:
        "results/logs/studies/lattice_sweeps.log",
    localrule: True
    params:
        **tracked(
            "compare_lattice_with_sweeps",
        ),
    script:
        "../../scripts/compare_lattice_with_sweeps.py"


rule compare_lattice_with_decays:
    """Tabulate the published decay curves with the lattice's prediction of each value."""
    input:
        marker=RUN_MARKER,
    output:
        scores="results/studies/trials/lattice.csv",
    log:
        "results/logs/studies/lattice_decays.log",
    localrule: True
    params:
        **tracked(
            "compare_lattice_with_decays",
            cells=plan.virtual.settings.model.cells,
            seed=plan.virtual.settings.model.seed,
        ),
    script:
        "../../scripts/compare_lattice_with_decays.py"


rule conclude_study:
    """Summarise one study as a figure, a table and a section of the report."""
    input:
        marker=RUN_MARKER,
        scores=expand(
            "results/studies/trials/{table}.csv", table=lambda wildcards: STUDY_SCORES[wildcards.study]
        ),
    output:
        section="results/studies/{study}.json",
        figure=report(
            "results/studies/{study}.png",
            caption="../report/study.rst",
            category="Studies",
            subcategory="{study}",
        ),
        pdf="results/studies/{study}.pdf",
        table=report(
            "results/studies/{study}.csv",
            caption="../report/study.rst",
            category="Studies",
            subcategory="{study}",
        ),
    log:
        "results/logs/studies/conclude_{study}.log",
    wildcard_constraints:
        study="|".join(STUDY_SCORES),
    localrule: True
    params:
        **tracked(
            "conclude_study",
            scores=lambda wildcards: STUDY_SCORES[wildcards.study],
        ),
    script:
        "../../scripts/conclude_study.py"
