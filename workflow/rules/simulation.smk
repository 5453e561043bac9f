# Simulated kernels: one job for each τ, or several for a long one.

from spinkernel.kernels.identity import Source

simulation_jobs = plan.simulation.jobs


rule simulate_kernel:
    """Simulate the kernel at one τ, or join its chunks."""
    input:
        marker=RUN_MARKER,
        couplings=plan.simulation.couplings_file,
        chunks=expand("results/pieces/{{kernel}}_chunk{chunk}.npz", chunk=simulation_jobs.chunks),
    output:
        kernel="results/kernels/simulated/{kernel}.npz",
    log:
        "results/logs/simulate_kernel/{kernel}.log",
    wildcard_constraints:
        kernel=Source.SIMULATED.name_pattern,
    # Long jobs start early, so that no core idles at the end of a run.
    priority: 1
    threads: simulation_jobs.kernel_size.threads
    resources:
        mem_mb=simulation_jobs.kernel_size.memory_mb,
        runtime=simulation_jobs.kernel_size.runtime,
    params:
        **tracked(
            "simulate_kernel",
            submitted=True,
            system=simulation_jobs.system,
            chunk_plan=simulation_jobs.chunk_plan,
            unused_code=simulation_jobs.system.unused_code,
        ),
    script:
        "../../scripts/simulate_kernel.py"


rule simulate_kernel_chunk:
    """Simulate one independent chunk of a long kernel."""
    input:
        marker=RUN_MARKER,
    output:
        chunk=temp("results/pieces/{kernel}_chunk{chunk}.npz"),
    log:
        "results/logs/simulate_kernel/{kernel}_chunk{chunk}.log",
    wildcard_constraints:
        kernel=Source.SIMULATED.name_pattern,
        chunk=r"\d+",
    threads: simulation_jobs.chunk_size.threads
    resources:
        mem_mb=simulation_jobs.chunk_size.memory_mb,
        runtime=simulation_jobs.chunk_size.runtime,
    params:
        **tracked(
            "simulate_kernel_chunk",
            submitted=True,
            temporary=True,
            chunk_plan=simulation_jobs.chunk_plan,
            unused_code=simulation_jobs.system.unused_code,
        ),
    script:
        "../../scripts/simulate_kernel_chunk.py"


rule check_engines:
    """Compare the native engine with Qulacs, and fail if they differ."""
    input:
        marker=RUN_MARKER,
        couplings=plan.simulation.couplings_file,
    output:
        result="results/engine_check.json",
    log:
        "results/logs/check_engines.log",
    # No other job needs it, so it fills the gaps at the end of a run.
    priority: -1
    localrule: True
    params:
        **tracked(
            "check_engines", system=plan.simulation.checked_system, check=plan.config.simulation.engine_check
        ),
    script:
        "../../scripts/check_engines.py"
