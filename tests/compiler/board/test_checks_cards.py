"""Cards, and the numbers that dice and cards can reach."""

from tests.compiler.board.near_misses import (
    RAT,
    Fault,
    aftermath,
    assert_found_and_mended,
    comanauts,
    each_fault,
    edited,
    setting,
)

FLUTTER = '  action 1..6 "Flutter": speed 2, strength 4\n'
DIZZY = "status dizzy\n  bonus -1 agility\n"


def items(hero, **slots):
    cards = "".join(f"item {name}\n" + (f"  slot {slot}\n" if slot else "") for name, slot in slots.items())
    return f"{cards}{hero} vetch\n  starts with {', '.join(slots)}"


def lifting(test):
    """With another way onward, or a test that can just be passed would be `long-odds`."""
    return f'on exit pantry: end win\non action "Lift"\n  test {test}\n    pass: end win'


def with_card(card):
    return "page hall\n", f"{card}\npage hall\n"


FAULTS = {
    "a gap on the die": Fault(
        "action-table", edited(comanauts(), ("1..6", "1..4")), "demon moth", "no action for 5 or 6", [("1..4", "1..6")]
    ),
    "an overlap": Fault(
        "action-table",
        edited(comanauts(), (FLUTTER, '  action 1..4 "Flit": speed 3\n  action 4..6 "Land": speed 0\n')),
        "action 4..6",
        "two actions for 4",
        [("4..6", "5..6")],
    ),
    "an action past the cards": Fault(
        "action-table",
        aftermath(cards=RAT + '  action 4 "Leap": speed 3'),
        "action 4",
        "no threat card selects",
        [setting("card_values: 1, 2, 3, 4")],
    ),
    "a gap among the book's own card values": Fault(
        "action-table",
        edited(aftermath(cards=RAT), setting("card_values: 1, 3, 5")),
        "enemy rat",
        "no action for 5",
        [("1..3", "1..5")],
    ),
    "no defense": Fault(
        "incomplete-enemy",
        edited(comanauts(), ("  defense 5\n", "")),
        "demon moth",
        "no defense",
        [(FLUTTER, FLUTTER + "  defense 5\n")],
    ),
    "no life": Fault(
        "incomplete-enemy",
        edited(aftermath(cards=RAT), ("life 1", "copies 2")),
        "enemy rat",
        "no life",
        [("copies 2", "life 1"), ("copies 2", "boss"), ("copies 2", "swarm")],
    ),
    "two hats": Fault(
        "starting-items",
        aftermath(cards=items("character", cap="head", hood="head", pin="paw")),
        "starts with",
        "one head slot, which is too little for `cap` and `hood`",
        [("hood\n  slot head", "hood\n  slot body")],
    ),
    "three paws": Fault(
        "starting-items",
        aftermath(cards=items("character", pike="paws", pin="paw")),
        "starts with",
        "two paws",
        [("slot paws", "slot paw"), ("pin\n  slot paw", "pin\n  slot head")],
    ),
    "two hands and two accessories": Fault(
        "starting-items",
        comanauts(cards=items("avatar", oar="hands", ring="accessory", watch="accessory")),
        "starts with",
        "three slots for hands and accessories",
        [("slot hands", "slot hand")],
    ),
    "a full backpack": Fault(
        "starting-items",
        aftermath(cards=items("character", nut="", pip="", rind="")),
        "starts with",
        "a backpack for 2 items",
        [setting("backpack_size 3"), ("item nut\n", "item nut\n  slot stash\n")],
    ),
    "a status for good": Fault(
        "no-removal",
        aftermath("on reach floor: active becomes dizzy", DIZZY),
        "status dizzy",
        "nothing ever ends",
        [
            *((DIZZY, f"{DIZZY}  {line}\n") for line in ("removal agility 3", "negative", "on nest: lose this")),
            with_card("item salts\n  on nest: bearer loses dizzy"),
        ],
    ),
    # Five cards of 3 and a 2 on the white die.
    "more than a hand of cards": Fault(
        "impossible-test",
        aftermath(lifting("strength 18")),
        "test strength",
        "it takes 18, and the best possible total is 17",
        [
            ("strength 18", "strength 17"),
            ("test strength", "test opposed strength"),
            setting("hand_size 6"),
            setting("resolution_die: 0, 3"),
            with_card("item lever\n  bonus +1 strength"),
            with_card("item tea\n  on nest: gain 1 cards"),
        ],
    ),
    "two characters' bonuses don't add up": Fault(
        "impossible-test",
        aftermath(lifting("strength 19"), "character ash\n  bonus +1 strength\ncharacter elm\n  bonus +1 strength"),
        "test strength",
        "total is 18",
        [("elm\n  bonus +1 strength", "elm\n  bonus +1 strength for everyone")],
    ),
    # Five dice drawn and one stored. Only five are red, and a colour's bonus counts for each of those.
    "more than a hand of dice": Fault(
        "impossible-test",
        comanauts(lifting("strength 42"), "avatar stoker\n  bonus +1 strength"),
        "test strength",
        "total is 41",
        [("strength 42", "strength 41"), setting("dice_drawn 6"), with_card("item cape\n  bonus +1 purple")],
    ),
    "a difficulty that grows with the party": Fault(
        "impossible-test", aftermath(lifting("strength 18 per player")), "test", "takes 18", [("18 per", "17 per")]
    ),
    "a removal test": Fault(
        "impossible-test", aftermath(cards=DIZZY + "  removal agility 21"), "removal", "shake off", [("21", "20")]
    ),
    "a communicate value": Fault(
        "impossible-test", aftermath(cards=RAT + "  communicate 19"), "communicate", "with `rat`", [("19", "18")]
    ),
    "a defense": Fault(
        "impossible-test",
        edited(comanauts(), ("defense 5", "defense 37")),
        "defense",
        "beat the defense of `moth`",
        [("37", "36"), with_card("item net\n  bonus -1 defense for moth"), with_card("item bat\n  bonus +1 melee")],
    ),
    "a calamity past the dial": Fault(
        "impossible-calamity",
        aftermath("on calamity 33: end loss"),
        "on calamity",
        "32 at most",
        [("33", "32"), setting("dial_top 31")],
    ),
    **{
        f"a quest item in `{line}`": Fault(
            "out-of-the-story",
            book(
                'on action "Use" if has key: lose key\non action "Find": gain key',
                f"item key\n  quest\nitem rope\n{card}\n  {line}",
            ),
            line,
            "the story keeps `key`",
            [(line, line.replace("key", "rope"))],
        )
        for book, card, line in [
            (aftermath, "character vetch", "starts with key"),
            (comanauts, 'enemy midge\n  defense 2\n  action 1..6 "Whine": speed 1', "loot key"),
        ]
    },
    "insight as a card's cost": Fault(
        "out-of-the-story",
        comanauts("", 'item rope\n  on action "Tug" costs 1 insight: bearer heals 1'),
        'on action "Tug"',
        "can't cost",
        [("1 insight:", "1 clarity:")],
    ),
    "a task on a card": Fault(
        "out-of-the-story",
        comanauts("", 'item rope\n  on task tug strength 5 "Tug": bearer heals 1'),
        "on task tug",
        "group task",
        [("task tug strength 5", "action")],
    ),
    "a calamity with no card": Fault(
        "impossible-calamity",
        edited(aftermath("on calamity 3: end loss"), setting("calamity_cards 0")),
        "on calamity",
        "no calamity card",
        [("cards 0", "cards 1")],
    ),
    "a calamity when time stands still": Fault(
        "impossible-calamity",
        edited(aftermath("on calamity 3: end loss"), setting("nest_dial scrap"), setting("defeat_dial scrap")),
        "on calamity",
        "2 at most",
        [("threat: end loss", "threat: raise time"), ("calamity 3", "calamity 2")],
    ),
}


@each_fault(FAULTS)
def test_fault_and_near_misses(fault):
    assert_found_and_mended(fault)
