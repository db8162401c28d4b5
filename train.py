"""Train a decoder: the same as `centrosum train`."""

import sys

from centrosum.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
