"""Fit a kernel to the values, together with the artefacts of each run. docs/fit.md describes the method.

runs               the rows of one N in one folder
terms              the Fourier terms of a kernel
kernel_prior       which terms take part, and their prior
artefacts          the gain, shift, offset and random effect of a run
priors             the empirical Bayes updates of the priors and of the scatter
robust_regression  one Bayesian linear regression, with its outliers and gain steps
model              the Gauss–Newton iteration that joins all these
estimate           the kernel, its errors and its cluster size, from the finished fit
valid_kernels      the projection onto positive semidefinite kernels
"""
