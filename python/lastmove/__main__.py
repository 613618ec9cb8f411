"""The `lastmove` command."""

import signal
import sys

from ._native import command


def main() -> None:
    # The command sees to Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(command(["lastmove", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
