# Simulated kernels, one job per τ, or several for a long one.

from spinkernel.kernels.identity import Source


rule simulation:
    input:
        plan.simulation.kernel_files,
        "results/engine_check.json",


rule simulate_kernel:
    input:
        couplings=plan.simulation.couplings_file,
        pieces=plan.simulation.jobs.pieces,
    output:
        kernel=f"{Source.SIMULATED.folder}/{{kernel}}.npz",
    log:
        "results/logs/simulate_kernel/{kernel}.log",
    wildcard_constraints:
        kernel=Source.SIMULATED.name_pattern,
    # Long jobs start early, so that no core idles at the end of a run.
    priority: 1
    conda:
        ENVIRONMENT
    threads: plan.simulation.jobs.kernel_size.threads
    resources:
        mem_mb=plan.simulation.jobs.kernel_size.memory_mb,
        runtime=plan.simulation.jobs.kernel_size.runtime,
    params:
        system=plan.simulation.jobs.system,
        cut=plan.simulation.jobs.cut,
        unused_code=plan.simulation.jobs.system.unused_code,
    script:
        "../../scripts/simulate_kernel.py"


rule simulate_piece:
    output:
        piece=temp(plan.simulation.jobs.piece_pattern),
    log:
        "results/logs/simulate_kernel/{kernel}_piece{piece}.log",
    wildcard_constraints:
        kernel=Source.SIMULATED.name_pattern,
        piece=r"\d+",
    conda:
        ENVIRONMENT
    threads: plan.simulation.jobs.piece_size.threads
    resources:
        mem_mb=plan.simulation.jobs.piece_size.memory_mb,
        runtime=plan.simulation.jobs.piece_size.runtime,
    params:
        cut=plan.simulation.jobs.cut,
        unused_code=plan.simulation.jobs.system.unused_code,
    script:
        "../../scripts/simulate_piece.py"


rule check_engines:
    input:
        couplings=plan.simulation.couplings_file,
    output:
        result="results/engine_check.json",
    log:
        "results/logs/check_engines.log",
    # Little waits for it, so it fills the gaps at the end of a run.
    priority: -1
    conda:
        ENVIRONMENT
    params:
        system=plan.simulation.checked_system,
        check=plan.config.simulation.engine_check,
    script:
        "../../scripts/check_engines.py"
