"""The same as `centrosum summarize`."""

import sys

from centrosum.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["summarize", *sys.argv[1:]]))
