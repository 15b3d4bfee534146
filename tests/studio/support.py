"""Driving a desk without a server."""

from pathlib import Path

from bookc.studio.builds import Subject
from bookc.studio.desk import Desk
from bookc.studio.plays import PlayOptions

BOOKS = Path(__file__).parent / "books"
PATIENCE_SECONDS = 90


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), encoding="utf-8")


class Writer:
    def __init__(self, path, packs=(), seed=0, players=2, proves=False):
        self.desk = Desk(Subject(path, packs), PlayOptions(seed, players), proves)
        self.desk.reread()

    @property
    def state(self):
        return self.desk.state()

    @property
    def scene(self):
        return self.state["scene"]

    @property
    def labels(self):
        return [choice["label"] for choice in self.scene["question"]["choices"]]

    @property
    def read(self):
        return paragraphs(self.scene)

    def answer(self, *answers):
        for answer in answers:
            self.desk.answer(self.scene["number"], [answer])

    def undo(self):
        self.desk.rewind(self.scene["number"], self.scene["undo_keeps"])

    def bot(self):
        self.desk.let_the_bot_play(self.scene["number"])

    def go_to_the_actions(self):
        """Takes the first answer until a hero may act."""
        while (question := self.scene["question"])["id"] != "action":
            self.answer(question["choices"][0]["answers"][0])

    def edit(self, path, old, new):
        edit(path, old, new)
        assert self.desk.reread()


def paragraphs(scene):
    return [event["text"] for step in scene["log"]["steps"] for event in step["events"] if event["type"] == "prose"]
