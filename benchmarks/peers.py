"""The peers' own Python environment, so that their dependencies never meet ours."""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

DEFAULT_FOLDER = Path(__file__).resolve().parents[1] / ".venv-peers"
TOKENGRAMS = ("tokengrams==0.3.3",)
SMOOTHNLP = ("smoothnlp==0.4.0", "sqlalchemy<1.4")


def add_peers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--peers",
        type=Path,
        default=DEFAULT_FOLDER,
        metavar="FOLDER",
        help="the peers' environment: made if absent, reused if present (default: .venv-peers)",
    )


def peer_python(folder: Path, requirements: Sequence[str]) -> Path:
    """The interpreter of the environment in `folder`, with `requirements` installed."""
    python = folder.absolute() / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    install = [python, "-m", "pip", "install", "-qq", "--disable-pip-version-check", *requirements]
    subprocess.run(install, check=True, stdout=sys.stderr)
    return python


def ctb8_model(folder: Path) -> Path:
    """pkuseg's CTB8 model, which only one old release ships."""
    target = folder.absolute() / "ctb8"
    if not target.exists():
        install = [sys.executable, "-m", "pip", "install", "-qq", "--no-deps", "--target", target, "pkuseg==0.0.12"]
        subprocess.run(install, check=True, stdout=sys.stderr)
    return target / "pkuseg/models/ctb8"
