"""Say at the top of a report that the results around it have moved on."""

from pathlib import Path

_NOTICE = (
    b'<p class="notice" role="alert"><b>This report is out of date.</b> A later run began to change the '
    b"results, and did not make the report again: it failed, was stopped, or had another target. The figures "
    b"and tables beside this file may be newer than those in it. Run the default target to renew it.</p>"
)


def mark_outdated(report: Path) -> None:
    """Nothing happens where there is no report, or it says so already."""
    if report.is_file() and _NOTICE not in (page := report.read_bytes()):
        partial = report.with_name(f".{report.name}.partial")
        partial.write_bytes(page.replace(b"<body>", b"<body>\n" + _NOTICE, 1))
        partial.replace(report)
