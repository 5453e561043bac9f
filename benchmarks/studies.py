"""The target `studies` on two cores, after the default target."""

import tempfile

from workflow_timing import parser_with_release, projects

release = parser_with_release(__doc__).parse_args().release
with tempfile.TemporaryDirectory() as folder:
    for name, project in projects(folder, release).items():
        print(
            f"{name}: the default target {project.run()}; then studies {project.run('studies')}", flush=True
        )
