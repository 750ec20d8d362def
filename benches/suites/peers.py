"""The virtual environment that holds the other packages."""

import os
import subprocess
import sys
import venv
from pathlib import Path

from .harness import WORK

REQUIREMENTS = Path(__file__).parent.parent / "requirements.txt"


def enter_environment(with_package: bool) -> None:
    """Starts this program again inside the environment, which is made or updated first."""
    home = WORK / "peers"
    if Path(sys.prefix).resolve() == home.resolve():
        return
    python, installed = home / "bin" / "python", home / "installed.txt"
    if not python.exists():
        venv.create(home, with_pip=True)
    if not installed.exists() or installed.read_text() != REQUIREMENTS.read_text():
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", REQUIREMENTS], check=True)
        installed.write_text(REQUIREMENTS.read_text())
    if with_package:
        package = f"{REQUIREMENTS.parent.parent / 'crates/python'}[spark]"
        subprocess.run([python, "-m", "pip", "install", "--quiet", package], check=True)
    # Some machines pin OpenBLAS to old kernels, which would slow the peers unfairly.
    environment = {key: value for key, value in os.environ.items() if "OPENBLAS" not in key}
    os.execve(python, [str(python), "-Wignore", "-m", "suites", *sys.argv[1:]], environment)
