"""The target `studies` on two cores, after the default target."""

import tempfile

from workflow_timing import parser_with_release, projects

parser = parser_with_release(__doc__)
parser.add_argument("--keep", metavar="FOLDER", help="a new folder for the projects, in which they stay")
options = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    for name, project in projects(options.keep or folder, options.release).items():
        print(f"{name}, the default target: {project.run()}", flush=True)
        print(f"{name}, then studies: {project.run('studies')}", flush=True)
