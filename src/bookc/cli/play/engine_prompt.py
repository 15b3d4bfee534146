"""Plays by the full rules with a person, who may answer several questions on one line."""

from collections import Counter
from typing import ClassVar

from bookc.cli.play import option_matching
from bookc.cli.play.engine_session import TableSession
from bookc.cli.play.prompt import HELP_WORDS, Conversation
from bookc.cli.render.engine_screen import TableScreen
from bookc.runtime.errors import IllegalAnswer
from bookc.runtime.messages.events import Paragraph
from bookc.runtime.session.engine import Engine
from bookc.runtime.table.state.decisions import Played

_MOST_ANSWERS_IN_A_TURN = 1_000


class TableConversation(Conversation[Engine]):
    how_to_answer: ClassVar = (
        "Answer with a number, or with any words of an option. Type ahead to answer the next questions too, as in "
        "`move gallery red`, and put `;` between actions, as in `search; end`."
    )
    never_shortened: ClassVar = ("bot",)
    other_names: ClassVar = HELP_WORDS  # Here `exit` is a move.

    def __init__(self, session: TableSession, seed: int) -> None:
        self.table, self.screen, self._seed = session, TableScreen(), seed
        super().__init__(session, self.screen)
        self._answers_by_line: list[int] = []

    def answer(self, line: str) -> None:
        game = self.table.game
        if game.question is None:
            raise IllegalAnswer("the game is over")
        self._answers_by_line.append(0)
        try:
            if game.question.kind == "riddle":
                self._play(self.riddle_answer(line))
            elif label := option_matching.spelt_out(game.question, line):
                self._play(label)
            else:
                self._follow([words for part in line.split(";") if (words := option_matching.words_of(part))] or [[]])
        except IllegalAnswer as refusal:
            if not self._answers_by_line[-1]:
                self._answers_by_line.pop()
                raise
            self.refuse(refusal)
        self._finish_line()

    def undo(self) -> bool:
        self.screen.forget()
        return self.table.undo(self._answers_by_line.pop() if self._answers_by_line else 1)

    def obey(self, command: str, name: str) -> None:
        if command == "bot":
            self._hand_over()
        elif command == "look":
            self.screen.reread(self.table.game)
            self.put_question()
        else:
            super().obey(command, name)

    def log(self, answer: str | int | None) -> None:
        self.screen.bots_answer(self.table.game, str(answer))

    def _follow(self, parts: list[list[str]]) -> None:
        """Words never answer a question that the player couldn't have seen coming."""
        game = self.table.game
        for index, words in enumerate(parts, 1):
            surprised = self._answer_ahead(words)
            if index < len(parts) and (surprised or game.question is None or game.question.kind == "riddle"):
                left = "; ".join(map(" ".join, parts[index:]))
                raise IllegalAnswer(f"things have moved on, so `{left}` was left undone")

    def _answer_ahead(self, words: list[str]) -> bool:
        """Goes on until something happens. True if that was a passage of the story, or another turn."""
        game, held = self.table.game, self._hands()
        while game.question:
            option, words = option_matching.match(game.question, words)
            self._play(option.label)
            if game.events or not words or not game.question or game.question.kind == "riddle":
                break
        # Nobody is asked which die when only one will do, but a player who types ahead can't know that.
        if words and not option_matching.could_pay(words, list((held - self._hands()).elements())):
            raise IllegalAnswer(f"nothing more was asked, so `{' '.join(words)}` wasn't used")
        return any(isinstance(event, Paragraph) for event in game.events) or self._turn_began()

    def _hands(self) -> Counter[str]:
        heroes = self.table.game.view()["heroes"]
        return Counter(each for hero in heroes for each in (*hero["hand"], hero.get("stored")) if each)

    def _turn_began(self) -> bool:
        return any(isinstance(event, Played) and event.what == "turn" for event in self.table.game.events)

    def _hand_over(self) -> None:
        from bookc.runtime.bots import make_bot

        game = self.table.game
        if game.question is None:
            raise IllegalAnswer("the game is over")
        # A new one each time, as an old one's plans would know nothing of the moves made since.
        bot = make_bot("competent", game.book, self._seed)
        self._answers_by_line.append(0)
        for _ in range(_MOST_ANSWERS_IN_A_TURN):
            answer = str(bot.answer(game))
            self.log(answer)
            self._play(answer)
            if game.question is None or game.ending or self._turn_began():
                break
        self._finish_line()

    def _play(self, label: str) -> None:
        self.table.play(label)
        self._answers_by_line[-1] += 1
        self.screen.events(self.table.game)

    def _finish_line(self) -> None:
        self.table.store_or_warn()
        self.give_notices()
        self.put_question()
