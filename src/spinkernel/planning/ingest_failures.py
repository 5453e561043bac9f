"""After a failed run: the kernels' page, which says which folders and fits were refused.

A refusal fails its job, so that nothing is made from a kernel that lacks some of its data. The job that lists
the kernels then cannot run, just when its page is needed most.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from spinkernel.ingest.quality.kernel_states import write_kernel_states
from spinkernel.jobs.receipts import receipts_of_this_run
from spinkernel.jobs.summary import failure_cause
from spinkernel.kernels.identity import KernelId
from spinkernel.kernels.series import load_kernel
from spinkernel.planning.ingest_plan import ACQUISITION, STATE_FILES, IngestPlan


def report_refusals(plan: IngestPlan, is_up_to_date: Callable[[str], bool]) -> Iterator[str]:
    """Write the kernels' page if a job of the ingest has failed, and yield a line that points to it."""
    causes = {
        output: failure_cause(Path(receipt.log))
        for receipt in receipts_of_this_run()
        if not receipt.finished and receipt.rule in ("ingest_acquisition", "fit_kernel")
        for output in receipt.outputs
    }
    if not causes:
        return

    def state(kernel: KernelId) -> str:
        if kernel.path in causes:
            return "refused"
        waits = any(ACQUISITION.format(acquisition=name) in causes for name in plan.pools[kernel])
        return "held back by a refused folder" if waits else "not reached"

    kernels = {
        kernel: load_kernel(kernel.path) if is_up_to_date(kernel.path) else state(kernel)
        for kernel in plan.all_kernels()
        if Path(kernel.path).exists() or plan.is_scheduled(kernel)
    }
    Path(STATE_FILES["page"]).parent.mkdir(parents=True, exist_ok=True)
    write_kernel_states(kernels, plan.state_settings, STATE_FILES, list(dict.fromkeys(causes.values())))
    yield f"See {STATE_FILES['page']}, and each folder's page in results/quality/acquisitions/."
