"""Run Snakemake for each request on standard input, in a fork of a process that has imported it already.

Those imports take half of a short run. A request is a line of JSON, and its answer is the run's exit status.
Nothing of spinkernel is imported here, since a test may run an edited copy of it.
"""

import gc
import json
import os
import sys

from snakemake.cli import get_argument_parser, main


def run(arguments, folder, environment, log):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:1] = [folder, *filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))]
    sys.argv[1:] = arguments
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.exit(main())


if __name__ == "__main__":
    # This imports Snakemake's plugins.
    get_argument_parser()
    gc.freeze()
    for request in sys.stdin:
        if (child := os.fork()) == 0:
            run(**json.loads(request))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
