"""Chooses how to serve a program, and hides the host from it."""

from __future__ import annotations

import os
import sys

from batch import DEMOTE, MODE_RESET, BatchBuffer
from fork import ForkServer
from reset import Resetter, can_reset
from scan import ProgramScan

# Taken out of `sys.modules`, the host's own modules must still stay alive.
HIDDEN: list[object] = []


def main(at_start: set[str]) -> None:
    """Serves batches until the judge closes the socket. `at_start` names the modules of a cold start."""
    batch = BatchBuffer()
    path = sys.argv[1]
    fork_server = None if batch.mode == MODE_RESET else ForkServer(batch)

    HIDDEN.append(sys.modules["__main__"])
    HIDDEN.extend(sys.modules.pop(name) for name in set(sys.modules) - at_start)
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    sys.argv = [path]

    scan = ProgramScan(path)
    if not (fork_server or can_reset(scan)) or not scan.import_libraries():
        batch.reply(DEMOTE)
    if fork_server:
        fork_server.serve(scan)
    else:
        batch.serve(Resetter(batch, scan).run_case)
