# Runs the heavy jobs on SLURM and the rest where Snakemake runs. See docs/cluster.md.
executor: slurm
# The most jobs in the queue at once, and the cores for the cheap jobs on the login node.
jobs: 50
local-cores: 2
# The seconds to wait for a finished job's files to show on the shared disk.
latency-wait: 60
# squeue needs no accounting database. The plugin turns to sacct where SLURM forgets finished jobs too soon.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
slurm-logdir: results/logs/slurm
# If your site needs them. Leave runtime out: a default for it would submit every job.
# default-resources:
#   slurm_account: my-project
#   slurm_partition: compute
