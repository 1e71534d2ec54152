"""The checkout and its toolchain, as the packaging sees them."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# What a download holds: the programs, and the C library.
PACKAGES = ["-p", "hitlab", "-p", "hitlab-c"]


class PackagingError(Exception):
    """Why no download can be made, in words for whoever runs the script."""


def output_of(*command: str | Path) -> str:
    """Runs a command in the checkout. Its errors go to the terminal."""
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def tracked(*patterns: str) -> list[Path]:
    """The files in git that match, from the root. Whatever else lies in a checkout is never packed."""
    return [Path(name) for name in output_of("git", "ls-files", "-z", "--", *patterns).split("\0") if name]
