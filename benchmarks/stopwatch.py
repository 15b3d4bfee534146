"""Runs a command and writes its wall time, peak memory and exit status to a file: stopwatch.py FILE COMMAND...

It is a small process of its own because a child's peak memory starts from that of the process which spawned it.
"""

import os
import sys
import time


def main(report: str, command: list[str]) -> None:
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - began
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with open(report, "w", encoding="utf-8") as file:  # noqa: PTH123 - pathlib would raise the floor
        print(seconds, peak_bytes, os.waitstatus_to_exitcode(status), file=file)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
