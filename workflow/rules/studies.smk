# Studies of the questions that the paper leaves open.

from spinkernel.kernels.identity import Source
from spinkernel.open_questions.variants import EXACT, KERNEL_FILE, MATCHED, kernel_file
from spinkernel.planning.contest_plan import RESPONSE_FILE, TRIALS
from spinkernel.planning.variant_plan import SWEEP
from spinkernel.jobs.inputs import users_file


rule studies_alone:
    input:
        plan.questions.sections,


rule compare_on_synthetic_data:
    input:
        marker=RUN_MARKER,
    output:
        trials=f"{TRIALS}/synthetic_{{model}}.csv",
    log:
        "results/logs/studies/synthetic_{model}.log",
    resources:
        mem_mb=plan.questions.contests.synthetic_size.memory_mb,
        runtime=plan.questions.contests.synthetic_size.runtime,
    params:
        **tracked(
            "compare_on_synthetic_data",
            system=plan.questions.contests.synthetic_system,
            settings=plan.config.studies.synthetic_data,
            datasets=plan.questions.repeated_datasets,
            tuning=plan.config.tuning,
        ),
    script:
        "../../scripts/compare_on_synthetic_data.py"


rule compare_on_real_data:
    input:
        marker=RUN_MARKER,
    output:
        trials=f"{TRIALS}/real_{{model}}.csv",
    log:
        "results/logs/studies/real_{model}.log",
    resources:
        mem_mb=plan.questions.contests.real_size.memory_mb,
        runtime=plan.questions.contests.real_size.runtime,
    params:
        **tracked(
            "compare_on_real_data",
            system=plan.questions.contests.real_system,
            settings=plan.config.studies.real_data,
            tuning=plan.config.tuning,
        ),
    script:
        "../../scripts/compare_on_real_data.py"


rule model_pulse_response:
    input:
        marker=RUN_MARKER,
    output:
        response=RESPONSE_FILE,
    log:
        "results/logs/studies/response_N{cycles}_D{blocks}.log",
    localrule: True
    params:
        **tracked(
            "model_pulse_response",
            model=plan.questions.contests.lattice,
            rows=plan.questions.contests.response_rows,
        ),
    script:
        "../../scripts/model_pulse_response.py"


rule compare_on_pulse_response:
    input:
        marker=RUN_MARKER,
        responses=plan.questions.contests.response_files,
    output:
        trials=f"{TRIALS}/response_{{model}}.csv",
    log:
        "results/logs/studies/learn_response_{model}.log",
    resources:
        mem_mb=plan.questions.contests.response_size.memory_mb,
        runtime=plan.questions.contests.response_size.runtime,
    params:
        **tracked(
            "compare_on_pulse_response",
            system=plan.questions.contests.response_system,
            settings=plan.config.studies.pulse_response,
            tuning=plan.config.tuning,
        ),
    script:
        "../../scripts/compare_on_pulse_response.py"


rule correlate_lattice:
    input:
        marker=RUN_MARKER,
    output:
        trials=f"{TRIALS}/lattice.csv",
    log:
        "results/logs/studies/lattice.log",
    localrule: True
    params:
        **tracked(
            "correlate_lattice",
            cells=plan.virtual.settings.model.cells,
            seed=plan.virtual.settings.model.seed,
        ),
    script:
        "../../scripts/correlate_lattice.py"


rule simulate_swept_kernel:
    input:
        marker=RUN_MARKER,
        couplings=plan.simulation.couplings_file,
    output:
        kernels=[KERNEL_FILE.replace("{variant}", SWEEP)],
    log:
        "results/logs/studies/swept_{kernel}.log",
    wildcard_constraints:
        kernel=Source.SIMULATED.name_pattern,
    threads: plan.questions.variants.sweep_size.threads
    resources:
        mem_mb=plan.questions.variants.sweep_size.memory_mb,
        runtime=plan.questions.variants.sweep_size.runtime,
    params:
        **tracked(
            "simulate_swept_kernel",
            script="simulate_study_kernels",
            system=plan.questions.variants.swept,
            unused_code=plan.questions.variants.swept.unused_code,
        ),
    script:
        "../../scripts/simulate_study_kernels.py"


rule sweep_classification:
    input:
        marker=RUN_MARKER,
        kernel=lambda wildcards: kernel_file(SWEEP, 2, float(wildcards.tau)),
    output:
        trials=f"{TRIALS}/sweep_tau{{tau}}.csv",
    log:
        "results/logs/studies/sweep_tau{tau}.log",
    localrule: True
    params:
        **tracked(
            "sweep_classification",
            swap_test=plan.config.studies.swap_test,
            datasets=plan.questions.repeated_datasets,
            tuning=plan.config.tuning,
            svm=plan.config.svm,
        ),
    script:
        "../../scripts/sweep_classification.py"


rule simulate_variant_1d:
    input:
        marker=RUN_MARKER,
        couplings=lambda wildcards: users_file(
            plan.questions.variants.systems[wildcards.variant].couplings.file
        ),
    output:
        kernels=plan.questions.variants.files(1),
    log:
        "results/logs/studies/{variant}_D1.log",
    wildcard_constraints:
        variant="|".join(plan.questions.variants.systems),
    threads: plan.questions.variants.sizes[1].threads
    resources:
        mem_mb=plan.questions.variants.sizes[1].memory_mb,
        runtime=plan.questions.variants.sizes[1].runtime,
    params:
        **tracked(
            "simulate_variant_1d",
            script="simulate_study_kernels",
            system=lambda wildcards: plan.questions.variants.systems[wildcards.variant],
            unused_code=plan.questions.variants.swept.unused_code,
        ),
    script:
        "../../scripts/simulate_study_kernels.py"


rule simulate_variant_2d:
    input:
        marker=RUN_MARKER,
        couplings=lambda wildcards: users_file(
            plan.questions.variants.systems[wildcards.variant].couplings.file
        ),
    output:
        kernels=plan.questions.variants.files(2),
    log:
        "results/logs/studies/{variant}_D2.log",
    wildcard_constraints:
        variant="|".join(plan.questions.variants.systems),
    threads: plan.questions.variants.sizes[2].threads
    resources:
        mem_mb=plan.questions.variants.sizes[2].memory_mb,
        runtime=plan.questions.variants.sizes[2].runtime,
    params:
        **tracked(
            "simulate_variant_2d",
            script="simulate_study_kernels",
            system=lambda wildcards: plan.questions.variants.systems[wildcards.variant],
            unused_code=plan.questions.variants.swept.unused_code,
        ),
    script:
        "../../scripts/simulate_study_kernels.py"


rule match_widths:
    input:
        marker=RUN_MARKER,
        pure=plan.questions.variants.files(1, EXACT),
    output:
        kernels=plan.questions.variants.files(1, MATCHED),
    log:
        "results/logs/studies/match_widths.log",
    threads: plan.questions.variants.matching_size.threads
    resources:
        mem_mb=plan.questions.variants.matching_size.memory_mb,
        runtime=plan.questions.variants.matching_size.runtime,
    params:
        **tracked(
            "match_widths",
            system=plan.questions.variants.thermal,
            unused_code=plan.questions.variants.swept.unused_code,
        ),
    script:
        "../../scripts/match_widths.py"


rule fit_variants:
    input:
        marker=RUN_MARKER,
        kernels=lambda wildcards: [
            variant.path for variant in plan.questions.variants.fitted(wildcards.study)
        ],
    output:
        trials=f"{TRIALS}/{{study}}.csv",
    log:
        "results/logs/studies/fit_{study}.log",
    wildcard_constraints:
        study="shortcuts|robustness",
    localrule: True
    params:
        **tracked(
            "fit_variants",
            variants=lambda wildcards: plan.questions.variants.fitted(wildcards.study),
            datasets=plan.config.datasets,
            ridge=plan.config.ridge,
            svm=plan.config.svm,
        ),
    script:
        "../../scripts/fit_variants.py"


rule conclude_study:
    input:
        marker=RUN_MARKER,
        trials=lambda wildcards: plan.questions.trials[wildcards.study],
    output:
        section="results/studies/{study}.json",
        table="results/studies/{study}.csv",
        figures=multiext("results/studies/{study}", ".png", ".pdf"),
    log:
        "results/logs/studies/conclude_{study}.log",
    wildcard_constraints:
        study="|".join(plan.questions.trials),
    localrule: True
    params:
        # The list is a param too, so that a study counts as out of date once it lacks an input.
        **tracked(
            "conclude_study",
            trials=lambda wildcards: plan.questions.trials[wildcards.study],
        ),
    script:
        "../../scripts/conclude_study.py"
