"""The `chimera-interop` command."""

import signal
import sys

from chimera_interop._native import _run_command


def main() -> int:
    """Runs the command and gives its exit status."""
    # Python's own handler would hold Ctrl-C back until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
