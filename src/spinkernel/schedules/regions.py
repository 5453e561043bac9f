"""The `regions.csv` beside a schedule, which names the peaks of the spectrum to count separately."""

from os import PathLike

from spinkernel.files.spreadsheet import read_table

Regions = dict[str, list[tuple[float, float]]]
"""The ranges of each named region, as rising offsets from the carrier in kHz."""

# Each costs a fit for every N.
MOST_REGIONS = 100


def read_regions(path: str | PathLike[str]) -> Regions:
    """Read the columns `name`, `from_khz` and `to_khz`, whose two ends may come in either order.

    Rows of one name make one region, such as a peak with its spinning sidebands. Raises `InputError`, naming
    the line, for a row without a name or a width.
    """
    table = read_table(path, ["name", "from_khz", "to_khz"])
    names = [" ".join(name.split()) for name in table.texts("name")]
    rows = zip(names, table.numbers("from_khz"), table.numbers("to_khz"), strict=True)
    regions: Regions = {}
    for row, (name, *ends) in enumerate(rows):
        if not name:
            table.refuse(row, "the region has no name")
        if min(ends) == max(ends):
            table.refuse(row, f"the region {name} has no width: from_khz and to_khz are both {ends[0]:g}")
        regions.setdefault(name, []).append((float(min(ends)), float(max(ends))))
        if len(regions) > MOST_REGIONS:
            table.refuse(row, f"there are more than {MOST_REGIONS} regions")
    return regions
