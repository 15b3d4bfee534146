import bookc
from tests.compiler.board.near_misses import comanauts
from tests.support import compiled


def test_a_quest_item_can_lose_itself():
    text = comanauts('on action "Find": gain key', 'item key\n  quest\n  on action "Drop": lose this')
    game = bookc.Game(compiled(text), seed=1)
    for answer in ("2 players", "Find", "Drop"):
        game.answer(answer)
    assert game.values["key"] is False and "Drop" not in game.question.answers
