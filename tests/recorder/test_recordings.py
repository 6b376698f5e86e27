"""Checks of the comparison with stored recordings. They need no agent."""

import json
import unittest

from recorder import recordings

RULES = {"files": {".claude/rules/a.md": ""}}


def result(*launch, agent="claude", version="1.9.0"):
    return {"agent": agent, "version": version, "launch": list(launch), "after_touch": []}


class RecordingsTest(unittest.TestCase):
    def test_only_file_system_order_is_ignored(self):
        def differ(scenario, agent, old, new):
            pair = result(*old, agent=agent), result(*new, agent=agent, version="2")
            return bool(recordings.differences(scenario, *pair))

        self.assertFalse(differ(RULES, "claude", "ab", "ba"))
        self.assertTrue(differ(RULES, "claude", ["CLAUDE.md", "a"], ["a", "CLAUDE.md"]))
        self.assertTrue(differ(RULES, "copilot", "ab", "ba"))
        self.assertTrue(differ({"files": {}}, "claude", "ab", "ba"))

    def test_a_failure_is_shown_but_replaces_nothing(self):
        old, new = result("a"), {"agent": "claude", "version": "2", "error": "timed out"}
        self.assertEqual(recordings.differences(RULES, old, new), ["failed: timed out"])
        self.assertEqual(recordings.updated(old, new, changed=True), old)

    def test_an_update_keeps_the_unreliable_mark(self):
        new = recordings.updated(result("a") | {"unreliable": "varies"}, result("b"), changed=True)
        self.assertEqual(new, result("b") | {"unreliable": "varies"})

    def test_versions_compare_as_numbers(self):
        stored = {v: {"claude": result(version=v)} for v in ("1.9.0", "1.10.0")}
        self.assertEqual(recordings.newest_version(stored, "claude"), "1.10.0")

    def test_stored_recordings_match_the_scenarios(self):
        text = recordings.OBSERVED.read_text()
        names = [scenario["name"] for scenario in json.loads(recordings.SCENARIOS.read_bytes())]
        self.assertCountEqual(json.loads(text), names)
        self.assertEqual(recordings.dumps(json.loads(text)), text)
