"""Record which instruction files real coding agents send, and show what has changed."""

import argparse
import json
import sys
from pathlib import Path

from . import RecorderError, install, recordings, run, scenarios
from .agents import AGENTS, Agent
from .mock import Json
from .recordings import Recordings


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(AGENTS)}")
    return AGENTS[name]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="observe", description=__doc__)
    add = parser.add_argument
    add("agents", nargs="*", type=agent_named, metavar="AGENT", help=", ".join(AGENTS))
    add("--only", action="append", metavar="NAME", help="scenario name or glob; may be repeated")
    add("--write", action="store_true", help="store the new recordings")
    add("--dump", type=Path, metavar="FOLDER", help="save the raw requests")
    add("--cache", type=Path, default=install.default_cache(), help="install folder")
    add("--timeout", type=float, default=60, help="seconds per run (default 60)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--latest", action="store_true", help="use the newest release, not the recorded one")
    add("--version", metavar="V", help="use this release of one agent")
    add = parser.add_argument_group("one agent on a folder, in place of the scenarios").add_argument
    add("--project", type=Path, metavar="FOLDER", help="the project to copy and run in")
    add("--cwd", metavar="REL", help="folder to start the agent in")
    add("--touch", metavar="REL", help="file for the agent to read")
    args = parser.parse_intermixed_args()
    if (args.version or args.project) and len(args.agents) != 1:
        parser.error("--version and --project need exactly one AGENT")
    if args.project and (args.only or args.write):
        parser.error("--only and --write do not go with --project")
    if (args.cwd or args.touch) and not args.project:
        parser.error("--cwd and --touch need --project")
    return args


def prepare(agent: Agent, stored: Recordings, args: argparse.Namespace) -> None:
    recorded = None if args.latest else recordings.newest_version(stored, agent.name)
    install.install(agent, args.version or recorded or "latest", args.cache)
    print(agent.name, install.version(agent, args.cache), file=sys.stderr)


def options(name: str, agent: Agent, start: Json, args: argparse.Namespace) -> run.Options:
    dump = args.dump and args.dump / f"{name}.{agent.name}.json"
    return run.Options(args.cache, start.get("cwd") or ".", start.get("touch"), dump, args.timeout)


def observe_project(stored: Recordings, args: argparse.Namespace) -> int:
    (agent,) = args.agents
    stage = run.copy_of(args.project)
    prepare(agent, stored, args)
    result = run.observe(agent, stage, options("project", agent, vars(args), args))
    print(json.dumps(result, indent=2))
    return 0


def plan(stored: Recordings, args: argparse.Namespace) -> list[tuple[Agent, Json]]:
    """A scenario stays with the agents it was recorded for, unless both are asked for by name."""
    chosen = scenarios.select(json.loads(recordings.SCENARIOS.read_bytes()), args.only)
    named = args.only if args.agents and args.only else []
    return [
        (agent, scenario)
        for agent in args.agents or AGENTS.values()
        for scenario in chosen
        if scenario["name"] in named or agent.name in stored.get(scenario["name"], AGENTS)
    ]


def observe_scenarios(stored: Recordings, args: argparse.Namespace) -> int:
    runs = plan(stored, args)
    for agent in {agent.name: agent for agent, _ in runs}.values():
        prepare(agent, stored, args)
    changed = failed = 0
    for agent, scenario in runs:
        name = scenario["name"]
        old = stored.get(name, {}).get(agent.name)
        new = scenarios.observe(agent, scenario, options(name, agent, scenario, args))
        if lines := recordings.differences(scenario, old, new):
            excuse = old and old.get("unreliable")
            note = f" (not counted: {excuse})" if excuse else "" if old else " (new)"
            print(f"{name}: {agent.name} {new['version']}{note}", *lines, sep="\n  ", flush=True)
            changed += not excuse
            failed += "error" in new
        if args.write:  # After every run, so that an interruption loses nothing.
            stored.setdefault(name, {})[agent.name] = recordings.updated(old, new, bool(lines))
            recordings.OBSERVED.write_text(recordings.dumps(stored))
    print(f"{changed} of {len(runs)} recordings differ")
    return int(bool(failed or (changed and not args.write)))


def main() -> int:
    args = arguments()
    args.cache = args.cache.resolve()
    try:
        stored = json.loads(recordings.OBSERVED.read_bytes())
        if args.dump:
            args.dump.mkdir(parents=True, exist_ok=True)
        return (observe_project if args.project else observe_scenarios)(stored, args)
    except (RecorderError, OSError, json.JSONDecodeError) as error:
        print(f"observe: {error}", file=sys.stderr)
        return 2
