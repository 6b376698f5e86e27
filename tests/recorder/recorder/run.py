"""One observation: stage a project, run an agent on it, attribute what it sent."""

import json
import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import RecorderError, install, jail, markers
from .agents import Agent
from .markers import File, Sighting
from .mock import Json

Stage = Callable[[Path], None]  # Creates the project at the given path.


@dataclass(frozen=True)
class Options:
    cache: Path
    cwd: str = "."
    touch: str | None = None
    dump: Path | None = None
    timeout: float = 60


@dataclass(frozen=True)
class Capture:
    files: list[File]
    first: str  # All text of the first request.
    last: str  # All text of the request after the read, if there was one.
    launch: list[Sighting]
    lazy: list[Sighting]
    named: set[str]  # Paths that the first request lists.
    read_ok: bool


def copy_of(source: Path) -> Stage:
    source = source.resolve()
    if not source.is_dir():
        raise RecorderError(f"{source} is not a folder")

    def copy_regular(old: str, new: str) -> None:
        if os.path.isfile(old):
            shutil.copy2(old, new)

    def stage(project: Path) -> None:
        shutil.copytree(source, project, symlinks=True, copy_function=copy_regular)
        for link in [path for path in project.rglob("*") if path.is_symlink()]:
            if (target := link.readlink()).is_relative_to(source):
                link.unlink()
                link.symlink_to(os.path.relpath(project / target.relative_to(source), link.parent))

    return stage


def write_files(root: Path, files: dict[str, str]) -> None:
    root.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


def resolve(project: Path, name: str, exists: Callable[[Path], bool]) -> str:
    path = (project / name).resolve()
    if os.path.isabs(name) or not path.is_relative_to(project) or not exists(path):
        raise RecorderError(f"{name}: not found inside the project")
    return os.path.relpath(path, project)


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def request_text(body: Json) -> str:
    """All text of a request, with the system prompt first whatever the JSON order is."""
    system = ("system", "systemInstruction", "instructions")
    return "\n".join(
        strings([body[key] for key in sorted(body, key=lambda key: key not in system)])
    )


def capture(agent: Agent, stage: Stage, options: Options, by_body: bool = False) -> Capture:
    program = install.program(agent, options.cache)
    with tempfile.TemporaryDirectory(prefix="observe-") as temp:
        root = Path(temp).resolve()
        project = root / jail.PROJECT[1:]
        stage(project)
        cwd = resolve(project, options.cwd, Path.is_dir)
        touched = options.touch and resolve(project, options.touch, Path.is_file)
        files = markers.mark(project, by_body)
        write_files(root / jail.HOME[1:], agent.home)
        env = {"HOME": jail.HOME, "PATH": f"/opt/node/bin:{jail.SYSTEM_PATH}", "LANG": "C.UTF-8"}
        cache = options.cache
        job = jail.Job(
            root=str(root),
            mounts={"/opt/agent": str(cache / agent.name), "/opt/node": str(cache / "node")},
            argv=[f"/opt/agent/{program}", *agent.args],
            env=env | agent.env,
            cwd=f"{jail.PROJECT}/{cwd}",
            call=agent.read(f"{jail.PROJECT}/{options.touch}") if touched else None,
            timeout=options.timeout,
        )
        content = (project / touched).read_text(errors="replace") if touched else ""
        requests, output = jail.run(job)
        if options.dump and not by_body:
            options.dump.write_text(json.dumps({"requests": requests, "output": output}, indent=1))
        texts = [request_text(request["body"]) for request in requests if request["main"]]
        if len(texts) < (2 if touched else 1):
            raise RecorderError(
                f"{agent.name} stopped after {len(texts)} requests:\n{output[-2000:]}"
            )
        first, last = texts[0], texts[-1]
        launch = markers.sightings(files, first)
        top = jail.PROJECT if (project / ".git").exists() else job.cwd
        inside = (os.path.join(top, path) for path in markers.named_paths(first, launch))
        named = {os.path.relpath(os.path.realpath(root / path[1:]), project) for path in inside}
    lazy = without(markers.sightings(files, last), [sighting.file.path for sighting in launch])
    # The read returns the touched file itself; only a further copy is an instruction.
    lazy = without(lazy, [touched] if touched else [])
    # Files without markers are known by content, so the read would count for each twin too.
    lazy = [s for s in lazy if s.file.key or s.file.path == touched or s.file.text != content]
    sample = max(re.findall(r"\w[\w ]*\w", content[:1000]), key=len, default="")
    read_ok = not sample or last.count(sample) > first.count(sample)
    return Capture(files, first, last, launch, lazy, named, read_ok)


def without(sightings: list[Sighting], paths: list[str]) -> list[Sighting]:
    """Remove the earliest sighting of each path, as often as the path is given."""
    remaining = Counter(paths)
    kept = []
    for sighting in sightings:
        remaining[sighting.file.path] -= 1
        if remaining[sighting.file.path] < 0:
            kept.append(sighting)
    return kept


def confirmed(sightings: list[Sighting], recheck: list[Sighting]) -> list[Sighting]:
    """Keep each body only as often as it was sent when equal files stayed equal."""
    allowed = Counter(sighting.file.body_key for sighting in recheck)
    kept = []
    for sighting in sightings:
        allowed[sighting.file.body_key] -= 1
        if allowed[sighting.file.body_key] >= 0:
            kept.append(sighting)
    return kept


def observe(agent: Agent, stage: Stage, options: Options) -> Json:
    seen = capture(agent, stage, options)
    launch, lazy = seen.launch, seen.lazy
    distinct = {sighting.file for sighting in launch + lazy}
    if len({file.body_key for file in distinct}) < len(distinct):
        # Our markers made equal files differ, which would hide deduplication by content.
        again = capture(agent, stage, options, by_body=True)
        launch, lazy = confirmed(launch, again.launch), confirmed(lazy, again.lazy)
    sent = launch + lazy
    truncated = list(dict.fromkeys(sighting.file.path for sighting in sent if not sighting.whole))
    omitted = {s.file.path: markers.missing_lines(s.file, seen.last) for s in sent if s.whole}
    listed = markers.mentions(seen.files, seen.first, seen.launch, seen.named)
    everything = markers.sightings(seen.files, seen.last)
    listed_later = markers.mentions(seen.files, seen.last, everything, set())
    extras = {
        "listed_after_touch": [path for path in listed_later if path not in listed],
        "omitted_lines": {path: lines for path, lines in omitted.items() if lines},
        "same_content_dropped": [s.file.path for s in seen.launch + seen.lazy if s not in sent],
        "touch_failed": not seen.read_ok,
    }
    return {
        "agent": agent.name,
        "version": install.version(agent, options.cache),
        "cwd": options.cwd,
        "launch": [sighting.file.path for sighting in launch],
        "after_touch": [sighting.file.path for sighting in lazy],
        "truncated": truncated,
        "listed": listed,
        **{name: value for name, value in extras.items() if value},
    }
