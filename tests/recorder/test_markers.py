"""Checks of the attribution logic. They need no agent: `python3 -m unittest`."""

import tempfile
import unittest
from pathlib import Path

from recorder import markers

PROSE = "A plain sentence that is long enough to give up some room.\n"


class MarkerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.temp = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.project = self.temp / "ws/project"
        self.project.mkdir(parents=True)

    def marked(self, **texts: str) -> list[markers.File]:
        for name, text in texts.items():
            (self.project / f"{name}.md").write_bytes(text.encode())
        return markers.mark(self.project)

    def test_size_and_front_matter_are_kept(self) -> None:
        front = "\ufeff---\r\npaths: [src/**]\r\n---\r\n"
        (file,) = self.marked(a=front + PROSE * 3)
        self.assertTrue(file.text.startswith(front))
        self.assertEqual(len(file.text), len(front + PROSE * 3))

    def test_a_loose_header_stays_in_front(self) -> None:
        fronts = {"a": "\n---\nname: a\n---\n", "b": "---\rname: b\r---\r"}
        files = self.marked(**{name: front + PROSE for name, front in fronts.items()})
        for file, front in zip(files, fronts.values(), strict=True):
            self.assertTrue(file.text.startswith(front))

    def test_blank_bodies_are_left_alone(self) -> None:
        files = self.marked(a="", b=" \n", c="<!-- note -->\n")
        self.assertEqual([file.text for file in files], ["", " \n", "<!-- note -->\n"])

    def test_links_are_not_written_through(self) -> None:
        (self.temp / "original.md").write_text(PROSE)
        (self.project / "link.md").symlink_to(self.temp / "original.md")
        (self.project / "folder").symlink_to(self.temp)
        self.assertEqual(markers.mark(self.project), [])
        self.assertEqual((self.temp / "original.md").read_text(), PROSE)

    def test_order_repeats_and_truncation(self) -> None:
        a, b = files = self.marked(a=PROSE * 3, b=PROSE * 3)
        found = markers.sightings(files, b.text + a.text + b.text[:60])
        expected = [("b.md", True), ("a.md", True), ("b.md", False)]
        self.assertEqual([(each.file.path, each.whole) for each in found], expected)

    def test_a_summary_is_listed_and_not_sent(self) -> None:
        a, b = files = self.marked(a="---\ndescription: >\n  Does things.\n---\n" + PROSE, b=PROSE)
        text = f"- one: {a.text.splitlines()[2]}\n- two: {b.text.splitlines()[0]}\n"
        self.assertEqual(markers.sightings(files, text), [])
        self.assertEqual(markers.mentions(files, text, [], set()), ["a.md", "b.md"])
