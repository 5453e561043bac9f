"""The default campaign's hours, and how well it gives back the lattice's kernels on the virtual spectrometer.

Each trial draws other rows, noise and faults. The errors are over all pairs of 1,000 random inputs.
Fails if a target is missed. Usage: campaign.py [TRIALS [FIRST SEED]]
"""

import sys
from dataclasses import replace

import numpy as np

from spinkernel.config.whole import Config
from spinkernel.ingest.projection.values import kernel_values
from spinkernel.ingest.quality.pooling import fit_kernel
from spinkernel.kernels.series import FourierKernel
from spinkernel.planning.campaign_plan import CampaignPlan
from spinkernel.planning.virtual_plan import VirtualPlan
from spinkernel.pulses.campaign import SamplingPlan
from spinkernel.pulses.row_order import plan_schedules
from spinkernel.pulses.sequence import part_hours

MOST_HOURS, MOST_RMS, MOST_WORST = 9, 0.006, 0.03
CONFIG = Config()
CAMPAIGN = CampaignPlan(CONFIG.spectrometer)
VIRTUAL = VirtualPlan(CONFIG.virtual_spectrometer, CAMPAIGN)


def trial(plan: SamplingPlan, truth: FourierKernel, seed: int) -> tuple[float, float, bool]:
    """The RMS and the worst error, and whether the kernel is complete."""
    rng = np.random.default_rng([seed, plan.components, plan.cycles])
    acquisitions = [
        kernel_values(VIRTUAL.spectrometer.acquire(truth, schedule, rng).fids, schedule, name, CONFIG.ingest)
        for name, schedule in plan_schedules(replace(plan, seed=seed)).items()
    ]
    kernel = fit_kernel(acquisitions, plan.cycles, CONFIG.ingest)
    inputs = rng.uniform(-np.pi / 2, np.pi / 2, (1000, plan.components))
    errors = replace(kernel, incomplete="")(inputs) - truth(inputs)
    return np.sqrt(np.mean(errors**2)), np.abs(errors).max(), not kernel.incomplete


def main(trials: int = 10, first_seed: int = 1000) -> None:
    models = {size: VIRTUAL.model(size).kernels(size, CAMPAIGN.cycles(size)) for size in (1, 2)}
    total_hours, met = 0.0, True
    print(f"Errors of k over {trials} trials: the median, then the largest")
    print("kernel   FIDs  hours   RMS            worst          complete")
    for plan in CAMPAIGN.kernel_plans:
        schedules = plan_schedules(plan).values()
        hours = sum(part_hours(schedule, CAMPAIGN.sequence, CAMPAIGN.console) for schedule in schedules)
        truth = models[plan.components][plan.cycles]
        rms, worst, complete = np.transpose([trial(plan, truth, first_seed + n) for n in range(trials)])
        print(
            f"{plan.kernel_name:7} {sum(map(len, schedules)):5} {hours:6.2f}   {np.median(rms):.4f} "
            f"{rms.max():.4f}  {np.median(worst):.4f} {worst.max():.4f}  {complete.sum():.0f}"
        )
        total_hours += hours
        met &= rms.max() <= MOST_RMS and worst.max() <= MOST_WORST and complete.all()
    print(f"{total_hours:.2f} hours in all")
    if not met or total_hours > MOST_HOURS:
        sys.exit(f"missed: {MOST_HOURS} hours, and complete kernels within {MOST_RMS} RMS and {MOST_WORST}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
