# The optimal scheduler starts a solver for every decision, which takes longer than most of the jobs.
scheduler: greedy
