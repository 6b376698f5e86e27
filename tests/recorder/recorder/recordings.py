"""The stored recordings, and how a new one differs from them."""

import itertools
import json
import re
from pathlib import Path, PurePosixPath

from .mock import Json

Recordings = dict[str, dict[str, Json]]  # Scenario name -> agent name -> result.

FOLDER = Path(__file__).resolve().parents[2] / "recordings"
SCENARIOS = FOLDER / "scenarios.json"
OBSERVED = FOLDER / "observed.json"
MAIN_FILES = {"AGENTS.md", "CLAUDE.md", "CLAUDE.local.md"}


def dumps(recordings: Recordings) -> str:
    """One line per recording, so that a diff names the agent that changed."""

    def row(results: dict[str, Json]) -> str:
        return ",\n".join(f'  "{agent}": {json.dumps(each)}' for agent, each in results.items())

    rows = (f"{json.dumps(name)}: {{\n{row(results)}\n}}" for name, results in recordings.items())
    return "{\n" + ",\n".join(rows) + "\n}\n"


def newest_version(recordings: Recordings, agent: str) -> str | None:
    versions: list[str] = [row[agent]["version"] for row in recordings.values() if agent in row]
    return max(versions, key=lambda text: [int(n) for n in re.findall(r"\d+", text)], default=None)


def has_unordered_rules(scenario: Json, agent: str) -> bool:
    """Whether the agent sends some of these files in the order the file system lists them."""
    if agent == "claude":
        paths = [*scenario["files"], *scenario.get("symlinks", {})]
        return any(".claude/rules" in path or path.endswith(".claude") for path in paths)
    return agent in ("opencode", "kilo")


def with_rules_sorted(paths: list[str]) -> list[str]:
    """Sort each stretch between main files: a linked or imported rule can have any path."""
    runs = itertools.groupby(paths, lambda path: PurePosixPath(path).name in MAIN_FILES)
    return [path for main, run in runs for path in (run if main else sorted(run))]


def comparable(result: Json, unordered: bool) -> Json:
    if "error" in result:
        return {"error": True}  # Its text holds run ids and timings.
    kept = {key: value for key, value in result.items() if key not in ("version", "unreliable")}
    if unordered:
        kept |= {key: with_rules_sorted(kept[key]) for key in ("launch", "after_touch")}
    return kept


def differences(scenario: Json, old: Json | None, new: Json) -> list[str]:
    """The lines to show for `new`; none if it says the same as `old`."""
    unordered = has_unordered_rules(scenario, new["agent"])
    before, after = comparable(old, unordered) if old else {}, comparable(new, unordered)
    if before == after:
        return []
    if "error" in new:
        return f"failed: {new['error']}".splitlines()
    lines = []
    for key in before | after:
        if key not in ("agent", "cwd") and before.get(key) != after.get(key):
            for sign, side in (("-", before), ("+", after)):
                if key in side:
                    lines.append(f"{sign} {key}: {json.dumps(side[key], ensure_ascii=False)}")
    return lines


def updated(old: Json | None, new: Json, changed: bool) -> Json:
    """What to store. A new failure, often just a timeout, never replaces a recording."""
    if old is None:
        return new
    if not changed:
        return old | {"version": new["version"]}
    if "error" in new:
        return old
    return new | {key: old[key] for key in ("unreliable",) if key in old}
