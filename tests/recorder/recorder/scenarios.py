"""Build the small projects that a scenarios file describes, and observe each one."""

import subprocess
from fnmatch import fnmatchcase
from pathlib import Path

from . import RecorderError, install, run
from .agents import Agent
from .jail import SYSTEM_PATH
from .mock import Json
from .run import Options, Stage

FILLER = "Filler text that only takes up room in the instruction file.\n"


def content(spec: str | Json) -> str:
    """A file is its text, or {"bytes": N} for exactly N bytes of filler."""
    if isinstance(spec, str):
        return spec
    size: int = spec["bytes"]
    return (f"Size {size}.\n" + FILLER * (size // len(FILLER) + 1))[: size - 2] + ".\n"


def place(project: Path, name: str) -> Path:
    path = (project / name).resolve()
    if not path.is_relative_to(project.parent):
        raise RecorderError(f"{name}: a scenario may reach only one folder above its project")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def builder(scenario: Json) -> Stage:
    def stage(project: Path) -> None:
        project.mkdir(parents=True)
        for name, spec in scenario["files"].items():
            place(project, name).write_bytes(content(spec).encode())
        for name, target in scenario.get("symlinks", {}).items():
            place(project, name).symlink_to(target)
        if scenario.get("git", True):
            env = {"PATH": SYSTEM_PATH, "GIT_CONFIG_NOSYSTEM": "1"}
            subprocess.run(["git", "init", "-q", "-b", "main", project], env=env, check=True)

    return stage


def select(scenarios: list[Json], patterns: list[str] | None) -> list[Json]:
    for pattern in patterns or []:
        if not any(fnmatchcase(scenario["name"], pattern) for scenario in scenarios):
            raise RecorderError(f"no scenario is called {pattern}")
    return [s for s in scenarios if any(fnmatchcase(s["name"], p) for p in patterns or ["*"])]


def observe(agent: Agent, scenario: Json, options: Options) -> Json:
    """A failure is a result too: an agent may refuse to start on a project."""
    try:
        return run.observe(agent, builder(scenario), options)
    except RecorderError as error:
        version = install.version(agent, options.cache)
        return {"agent": agent.name, "version": version, "error": str(error)}
