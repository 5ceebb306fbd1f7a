"""Chooses how to serve a program, and hides the host from it."""

from __future__ import annotations

import os
import sys

from board import DEMOTE, MODE_RESET, Board
from fork import ForkServer
from reset import Resetter, can_reset
from survey import Survey

# Taken out of `sys.modules`, the host's own modules must still stay alive.
HIDDEN: list[object] = []


def main(at_start: set[str]) -> None:
    """Serves batches until the judge hangs up. `at_start` names the modules of a cold start."""
    board = Board()
    path = sys.argv[1]
    fork_server = None if board.mode == MODE_RESET else ForkServer(board)

    HIDDEN.append(sys.modules["__main__"])
    HIDDEN.extend(sys.modules.pop(name) for name in set(sys.modules) - at_start)
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    sys.argv = [path]

    survey = Survey(path)
    if not (fork_server or can_reset(survey)) or not survey.import_libraries():
        board.reply(DEMOTE)
    if fork_server:
        fork_server.serve(survey)
    else:
        board.serve(Resetter(board, survey).run_case)
