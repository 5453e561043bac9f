# Runs the heavy jobs on SLURM and the rest where Snakemake runs. See docs/cluster.md.
executor: slurm
# The most jobs in the queue at once, and the cores for the cheap jobs on the login node.
jobs: 50
local-cores: 2
# The seconds to wait for a finished job's files to show on the shared disk.
latency-wait: 60
slurm-logdir: results/logs/slurm
# If your site has no accounting database, so that sacct fails:
# slurm-status-command: squeue
# If your site needs them:
# default-resources:
#   slurm_account: my-project
#   slurm_partition: compute
