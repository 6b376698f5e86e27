"""Installs in a cache folder: one subfolder per agent, and `node`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from . import RecorderError
from .agents import Agent

NODE_PACKAGES = ["nodejs=26.10.0", "ripgrep=15.2.0"]


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "observe"


def version(agent: Agent, cache: Path) -> str | None:
    """The installed version, if there is one."""
    manifest = cache / agent.name / "node_modules" / agent.package / "package.json"
    return json.loads(manifest.read_text())["version"] if manifest.is_file() else None


def install(agent: Agent, wanted: str, cache: Path) -> None:
    """Install a version or a tag, such as `latest`, in place of the one that is there."""
    if not (cache / "node/bin/node").exists():
        if not shutil.which("micromamba"):
            raise RecorderError(f"install micromamba, or unpack Node 22+ as {cache / 'node'}")
        place = [f"--root-prefix={cache}/.mamba", f"--prefix={cache}/node"]
        call("micromamba", "create", "-qy", *place, "-c", "conda-forge", *NODE_PACKAGES)
    if version(agent, cache) != wanted:
        place = [f"--prefix={cache}/{agent.name}", f"--cache={cache}/.npm"]
        flags = ["--ignore-scripts", "--save-exact", "--no-audit", "--no-fund", "--loglevel=error"]
        call("npm", "install", *place, *flags, f"{agent.package}@{wanted}")


def program(agent: Agent, cache: Path) -> Path:
    """The agent's executable, relative to its install folder."""
    folder = cache / agent.name
    matches = sorted(folder.glob(f"node_modules/{agent.program}"))
    if not matches:
        raise RecorderError(f"{folder} has no node_modules/{agent.program}")
    return matches[0].relative_to(folder)


def call(*argv: str) -> None:
    try:
        subprocess.run(argv, check=True, stdout=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError) as error:
        raise RecorderError(f"{argv[0]} failed: {error}") from error
