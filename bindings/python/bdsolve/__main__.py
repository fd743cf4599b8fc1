"""`python -m bdsolve library` and `python -m bdsolve preload` print the paths of the shared libraries."""

import argparse
import os

from ._library import PATH

parser = argparse.ArgumentParser(prog="python -m bdsolve", description="Prints the path of a shared library.")
parser.add_argument("which", choices=["library", "preload"])
preload = os.path.join(os.path.dirname(PATH), "libbdsolve_preload.so")
if parser.parse_args().which == "library":
    print(PATH)
elif os.path.exists(preload):
    print(preload)
else:
    parser.exit(1, f"There is no libbdsolve_preload.so beside {PATH}: only a build with CUDA has one.\n")
