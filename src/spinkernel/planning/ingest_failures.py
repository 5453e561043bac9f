"""After a failed run: which folders and fits were refused, and the kernels' page that says so.

A refusal fails its job, so that nothing is made from a kernel that lacks some of its data. The job that lists
the kernels then cannot run, just when its page is needed most.
"""

from collections.abc import Callable
from pathlib import Path

from spinkernel.ingest.quality.kernel_states import write_kernel_states
from spinkernel.kernels.identity import KernelId
from spinkernel.kernels.series import load_kernel
from spinkernel.planning.ingest_plan import ACQUISITION, FIT_LOG, INGEST_LOG, STATE_FILES, IngestPlan


class IngestFailures:
    """Made before any job starts, since only a log that this run wrote tells of this run."""

    def __init__(self, plan: IngestPlan) -> None:
        self._plan = plan
        self._logs = {
            ACQUISITION.format(acquisition=name): Path(plan.job_log(INGEST_LOG).format(acquisition=name))
            for name in plan.entries
        } | {kernel.path: Path(FIT_LOG.format(kernel=kernel.name)) for kernel in plan.pools}
        self._written_before = {log: _written(log) for log in self._logs.values()}

    def explain(self, is_up_to_date: Callable[[str], bool]) -> list[str]:
        """Write the kernels' page if a job of the ingest failed, and return the lines for the terminal."""
        causes = {
            output: _cause(log)
            for output, log in self._logs.items()
            if _written(log) != self._written_before[log] and not is_up_to_date(output)
        }
        if not causes:
            return []
        kernels = {
            kernel: load_kernel(kernel.path) if is_up_to_date(kernel.path) else self._state(kernel, causes)
            for kernel in self._plan.all_kernels()
            if Path(kernel.path).exists() or self._plan.is_scheduled(kernel)
        }
        refusals = list(dict.fromkeys(causes.values()))
        Path(STATE_FILES["page"]).parent.mkdir(parents=True, exist_ok=True)
        write_kernel_states(kernels, self._plan.state_settings, STATE_FILES, refusals)
        return [
            *refusals,
            f"See {STATE_FILES['page']}, and each folder's page in results/quality/acquisitions/.",
        ]

    def _state(self, kernel: KernelId, causes: dict[str, str]) -> str:
        if kernel.path in causes:
            return "refused"
        waits = any(ACQUISITION.format(acquisition=name) in causes for name in self._plan.pools[kernel])
        return "held back by a refused folder" if waits else "not reached"


def _written(log: Path) -> int | None:
    return log.stat().st_mtime_ns if log.exists() else None


def _cause(log: Path) -> str:
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    _, refused, message = f"\n{text}".partition("\nError: ")
    return message.strip() if refused else f"A job did not finish; see {log}"
