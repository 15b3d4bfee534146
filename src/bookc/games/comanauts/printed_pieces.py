"""Comanauts' tokens and mats, and the chits that stand in for its bag of dice."""

from bookc.compiler.board.draft import Draft
from bookc.export.pieces.kit import Area, Kit, Mat, Token, dial, enemy_slots, enough, map_tokens, pointers

_ATTRIBUTES = (
    ("Strength", "weight", "red"),
    ("Agility", "feather", "green"),
    ("Smarts", "lamp", "yellow"),
    ("Resistance", "shield", "blue"),
    ("Any", "star", "purple"),
)
_DICE = (
    "Each square chit with a die in its corner stands for one die of its colour. Put them all in a mug or a sock: "
    "that is the bag. Draw, reserve, spend and discard chits wherever the rules say dice. To roll one, roll any "
    "ordinary six-sided die. Leave a die on the inner child's chit to show what it rolled."
)


def kit_of(draft: Draft) -> Kit:
    setting, players = draft.setting, draft.game.players[-1]
    life = Area("well", "Life", f"{setting('starting_life')} tokens, and the avatar's bonus.")
    player = Mat(
        "Player mat",
        [
            [life, Area("well", "Clarity", f"{setting('starting_clarity')} at first. Pay 1 to reroll a die.")],
            [Area("well", "Reserved die", "One, unrolled."), Area("well", "Suspicious", "While the avatar is.")],
        ],
        players,
        holds="Your avatar, with your reserves face down beneath it. Your sheet and statuses lie beside the mat.",
        above=("Head", "Body", "Accessory"),
        below=("Hand", "Hand or accessory", f"Inventory of {setting('inventory_size')}"),
    )
    threat = f"Safe: it fills at {setting('threat_limit')}. Hostile: enemies act once there is a die for each."
    table = Mat(
        "The table",
        [
            [enemy_slots(draft, "Lay their cards in a row above this mat, in this order.")],
            [Area("well", "Threat track", threat), Area("well", "Discarded dice", "They refill an empty bag.")],
        ],
    )
    insight = Area("well", "Insight", f"Every {setting('insight_per_clue')} reveal a clue.")
    party = Mat(
        "The party",
        [
            [dial("Group task", 30), insight, Area("well", "Inner child die", "It stays until the page changes.")],
            [Area("text", "Ordinary dice, and the bag", _DICE), Area("well", "Situation", "Safe or hostile.")],
        ],
    )
    mats = [player, table, party]
    dice = [Token(title, glyph, suit, setting("attribute_dice")) for title, glyph, suit in _ATTRIBUTES]
    dice += [
        Token("Clarity", "gem", "white", setting("clarity_dice")),
        Token("Threat", "claws", "black", setting("threat_dice")),
        Token("Suspicious", "eye", "black", setting("suspicious_dice")),
        Token("Inner child", "child", "teal"),
    ]
    tokens = [
        Token("Life", "heart", "red", max(24, players * (setting("starting_life") + 2))),
        Token("Clarity", "gem", "teal", max(30, players * setting("starting_clarity"))),
        Token("Insight", "lamp", "purple", enough(draft, "insight", 4) + setting("insight_per_clue") - 1),
        Token("Search", "magnifier", "yellow", enough(draft, "search", 6)),
        Token("Suspicious", "eye", "orange", players),
        *map_tokens(draft),
        pointers(mats),
    ]
    return Kit(tokens, [Token("Inner child", "child", "teal")], mats, dice)
