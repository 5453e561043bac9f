# The optimal scheduler starts a solver for every decision, which takes longer than most of the jobs.
scheduler: greedy
# Fingerprints cover code by its content, where the trigger `code` goes by a script's time.
rerun-triggers: [mtime, params, input, software-env]
# An input that was only touched changes nothing, however large it is.
max-checksum-file-size: 1000GB
# One bad folder in raw_data/ does not hold up the others. The run still fails.
keep-going: true
# A job that did not finish has left no receipt, so it runs again without being asked to. Unlike
# rerun-incomplete, this lets Snakemake take up the cluster jobs that an earlier run submitted.
ignore-incomplete: true
