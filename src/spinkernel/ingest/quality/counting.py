"""Fit one kernel to its folders, and count the spins of the whole sample and of each region."""

from collections.abc import Sequence
from dataclasses import replace

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.projection.acquisition import Acquisition, RefusedFolder
from spinkernel.ingest.quality.diagnosis import Diagnosis
from spinkernel.ingest.quality.outcomes import KernelOutcome, SpinCount, State
from spinkernel.ingest.quality.plain_transform import plain_transform
from spinkernel.ingest.quality.pooling import fit_kernel
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import FourierKernel

FolderFits = tuple[Acquisition | RefusedFolder, list[Diagnosis]]
"""A folder's values, with its own fit of each N."""


def fit_outcome(
    name: KernelId, folders: Sequence[FolderFits], settings: FitSettings
) -> tuple[KernelOutcome, FourierKernel | None]:
    """Fit one kernel to all its folders and, with one component, count the spins.

    A single folder has been fitted already, so that fit is used.

    Args:
        name: the kernel.
        folders: the values of each folder that feeds it, with that folder's own fit of each N.
        settings: the limits by which the fit is judged.

    Returns:
        The outcome, and the kernel. That is None if the fit, or one of the folders, is refused.
    """
    if refusals := [folder.refusal for folder, _ in folders if isinstance(folder, RefusedFolder)]:
        return KernelOutcome(name, State.HELD_BACK, "\n".join(refusals)), None
    cycles = int(name.time)
    acquisitions = [folder for folder, _ in folders if isinstance(folder, Acquisition)]
    own_fits = [fit for _, fits in folders for fit in fits if fit.cycles == cycles]
    try:
        kernel = (len(folders) == 1 and own_fits[0].kernel) or fit_kernel(acquisitions, cycles, settings)
    except InputError as error:
        return KernelOutcome(name, State.REFUSED, str(error)), None
    state = State.INCOMPLETE if kernel.incomplete else State.COMPLETE
    outcome = KernelOutcome(name, state, kernel.incomplete, kernel.settings)
    if kernel.incomplete and name.source is Source.PUBLISHED:
        # Nobody can add rows to a published sweep, so its kernel is used as it stands, with this finding.
        findings = [*kernel.settings["findings"], f"Used although incomplete: {kernel.incomplete}"]
        kernel = replace(kernel, incomplete="", settings=kernel.settings | {"findings": findings})
    if name.components > 1:
        return outcome, kernel

    shifts_deg = [fit.shift_deg[0] if fit.shift_deg else 0.0 for fit in own_fits]
    counts = [_count(kernel, acquisitions, cycles, shifts_deg)]
    for region in dict.fromkeys(region for each in acquisitions for region in each.regions):
        counts.append(
            replace(_region_count(region, acquisitions, cycles, shifts_deg, settings), region=region)
        )
    # A wrong schedule may show at some N only. Without a second folder to compare, all its N are in doubt.
    folder, fits = folders[0]
    if len(folders) == 1 and (refused := [fit.cycles for fit in fits if fit.refusal]):
        doubt = f"{folder.folder} is refused at N = {refused[0]}, so check its schedule"
        counts = [replace(count, note=count.note or doubt) for count in counts]
    return replace(outcome, counts=counts), kernel


def _region_count(
    region: str, acquisitions: list[Acquisition], cycles: int, shifts_deg: list[float], settings: FitSettings
) -> SpinCount:
    """Count from those acquisitions that have a peak in the region. A refusal costs this region alone."""
    parts = [each.regions.get(region) for each in acquisitions]
    shifts_deg = [shift for shift, part in zip(shifts_deg, parts, strict=True) if part]
    if not (found := [part for part in parts if part]):
        return SpinCount(
            note="this region holds no whole peak; compare it with the spectrum on the folder's page"
        )
    try:
        return _count(fit_kernel(found, cycles, settings), found, cycles, shifts_deg)
    except InputError as error:
        return SpinCount(note=str(error))


def _count(
    kernel: FourierKernel, acquisitions: list[Acquisition], cycles: int, shifts_deg: list[float]
) -> SpinCount:
    """Collect the spin count from a fitted kernel's record, with a plain Fourier transform beside it.

    If an acquisition's values do not stand for the whole sample, the fit's results are withheld.
    """
    record = kernel.settings
    orders, intensities = plain_transform(acquisitions, cycles, shifts_deg)
    count = SpinCount(
        echo_height=record.get("echo_height"),
        plain_orders=orders.tolist(),
        plain_intensities=intensities.tolist(),
    )
    if withheld := [each.withheld for each in acquisitions if each.withheld]:
        return replace(count, note=withheld[0])
    return replace(
        count,
        note=record["cluster_size_note"],
        cluster_size=record.get("cluster_size"),
        cluster_size_error=record.get("cluster_size_error"),
        gaussian_cluster_size=record.get("gaussian_cluster_size"),
        gaussian_cluster_size_error=record.get("gaussian_cluster_size_error"),
        orders=record.get("orders", []),
        intensities=record.get("intensities", []),
        intensity_errors=record.get("intensity_errors", []),
    )
