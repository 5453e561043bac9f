# Simulated kernels, one job per τ.


include: "../plans/simulation.smk"


rule simulation:
    input:
        *simulated_kernels(1).values(),
        *simulated_kernels(2).values(),
        "results/engine_check.json",


rule simulate_kernel:
    input:
        couplings=COUPLINGS_FILE,
    output:
        kernel="results/kernels/simulated/D{components}_tau{tau}.npz",
    log:
        "results/logs/simulate_kernel/D{components}_tau{tau}.log",
    conda:
        ENVIRONMENT
    threads: threads_for(simulation_cost)
    resources:
        mem_mb=memory_for(simulation_cost),
        runtime=runtime_for(simulation_cost),
    params:
        settings=PAPER_SYSTEM,
        unused_code=[OTHER_ENGINE],
    script:
        "../../scripts/simulate_kernel.py"


rule check_engines:
    input:
        couplings=COUPLINGS_FILE,
    output:
        result="results/engine_check.json",
    log:
        "results/logs/check_engines.log",
    conda:
        ENVIRONMENT
    params:
        settings=SPIN_SYSTEM | {"engine_check": SIMULATION["engine_check"]},
    script:
        "../../scripts/check_engines.py"
