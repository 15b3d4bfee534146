"""`bookc play --bot`: a bot plays, and what happens is printed."""

from bookc.cli.play.prompt import Conversation
from bookc.cli.play.session import G
from bookc.runtime.bots import Skill, make_bot
from bookc.runtime.messages.events import PageOpened
from bookc.simulation.playing import MOST_ANSWERS, MOST_GAMES
from bookc.simulation.tally import is_one_long_campaign


def watch(conversation: Conversation[G], skill: Skill, seed: int, games: int | None, start: str | None) -> bool:
    """False if the bot gave up. `bookc simulate` counts on the game and the bot being asked nothing else."""
    session, screen = conversation.session, conversation.display
    game, answers = session.game, 0
    bot = make_bot(skill, game.book, seed, start)
    games_left = games or (MOST_GAMES if is_one_long_campaign(game.book) else 1)
    screen.say(game.book.title, "bold")
    screen.say(f"The {skill} bot plays, with seed {seed}.", "dim")
    conversation.tell()
    while game.question and games_left and answers < MOST_ANSWERS:
        answer = bot.answer(game)
        conversation.log(answer)
        session.play(answer)
        answers += 1
        if game.ending:
            games_left, answers = games_left - 1, 0
        # Writing after every move would take longer than the game.
        if any(isinstance(event, PageOpened) for event in game.events):
            session.store_or_warn()
        conversation.tell()
    session.store()
    if game.question and games_left:
        screen.say(f"The bot gives up, after {MOST_ANSWERS:,} answers without an ending.", "bold red")
        return False
    if game.question:
        screen.say("The campaign could go on; --games says how many games the bot plays.", "dim")
    return True
