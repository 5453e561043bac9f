# Runs the heavy jobs on another scheduler and the rest where Snakemake runs. See docs/cluster.md.
executor: cluster-generic
# These two commands are for PBS. Put your scheduler's here; runtime is in minutes.
cluster-generic-submit-cmd: >-
  mkdir -p results/logs/cluster &&
  qsub -V -j oe -o results/logs/cluster/
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime={resources.runtime}:00
cluster-generic-cancel-cmd: qdel
# For a rule that is given a runtime alone. Leave runtime out here: a default for it would submit every job.
default-resources:
  mem_mb: 2000

# The most jobs in the queue at once, and the cores for the cheap jobs on the login node.
jobs: 50
local-cores: 2
# The seconds to wait for a finished job's files to show on the shared disk.
latency-wait: 60
