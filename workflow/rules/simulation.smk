# Simulated kernels, one job per τ.

from spinkernel.kernels.identity import Source


rule simulation:
    input:
        plan.simulation.kernel_files,
        "results/engine_check.json",


rule simulate_kernel:
    input:
        couplings=plan.simulation.couplings_file,
    output:
        kernel=f"{Source.SIMULATED.folder}/{{kernel}}.npz",
    log:
        "results/logs/simulate_kernel/{kernel}.log",
    wildcard_constraints:
        kernel=Source.SIMULATED.name_pattern,
    conda:
        ENVIRONMENT
    threads: plan.simulation.size.threads
    resources:
        mem_mb=plan.simulation.size.memory_mb,
        runtime=plan.simulation.size.runtime,
    params:
        system=plan.simulation.system,
        unused_code=plan.simulation.system.unused_code,
    script:
        "../../scripts/simulate_kernel.py"


rule check_engines:
    input:
        couplings=plan.simulation.couplings_file,
    output:
        result="results/engine_check.json",
    log:
        "results/logs/check_engines.log",
    conda:
        ENVIRONMENT
    params:
        system=plan.simulation.checked_system,
        check=plan.config.simulation.engine_check,
    script:
        "../../scripts/check_engines.py"
