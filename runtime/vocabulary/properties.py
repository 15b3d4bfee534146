"""Cards, maps and packs, and what each may say about itself."""

from bookc.runtime.vocabulary.effects import BORDERS
from bookc.runtime.vocabulary.row import AFTERMATH, BOTH, COMANAUTS, Row, Rules

CARDS: dict[str, tuple[Rules, ...]] = {
    **dict.fromkeys(("item", "enemy", "status", "environment", "token"), BOTH),
    **dict.fromkeys(("comazone", "demon", "avatar", "totem", "sheet"), COMANAUTS),
    **dict.fromkeys(
        ("mission", "character", "ability", "influence", "encounter", "discovery", "vehicle", "structure"), AFTERMATH
    ),
}

DECLARATIONS = (
    *(
        Row("declaration", kind, f"{kind} {{name:word}} [{{title:label}}]", rules=rules, opens="card")
        for kind, rules in CARDS.items()
    ),
    Row(
        "declaration",
        "travel",
        "travel {name:word} [{title:label}]",
        meaning="A map whose spaces name pages.",
        rules=AFTERMATH,
        opens="map",
    ),
    Row("declaration", "pack", "pack {name:word} [{title:label}]", meaning="A pack's header.", opens="header"),
    Row(
        "declaration",
        "extend",
        "extend page {page:page}",
        meaning="Adds entries, variables and triggers to a page.",
        opens="page",
    ),
)

MARKERS = "start|enemies|search|scavenge|hiding"
_FOES = ("enemy", "demon")
_HEROES = ("avatar", "character")
_SLOTS = "head|body|hand|hands|paw|paws|accessory|stash|colony"


def _property(
    name: str, pattern: str, on: tuple[str, ...], says: str, rules: tuple[Rules, ...] = BOTH, meaning: str = ""
) -> Row:
    return Row("property", name, pattern, says, meaning, rules, on=on)


PROPERTIES = (
    # The header
    Row(
        "property",
        "setting",
        "setting {name:word} [{choice:word}] [: {numbers:number,}]",
        meaning="Overrides a ruled number.",
        on=("book",),
        many=True,
    ),
    _property("draft", "draft", ("book",), "", meaning="Lifts the checks on a book's size."),
    _property(
        "later games",
        "later games start {page:page}",
        ("book",),
        "",
        AFTERMATH,
        "Where every game but the first opens.",
    ),
    _property("play on", "play on", ("book",), "", AFTERMATH, "After the campaign is won, more games may be played."),
    _property("prizes", "prizes : {prizes:thing,}", ("book",), "Scavenge prizes: {prizes}.", AFTERMATH),
    _property("for", "for {book:label}", ("pack",), "", meaning="The title of the book that it extends."),
    # Pages and maps
    _property("in", "in {comazone:comazone}", ("page",), "", COMANAUTS),
    _property(
        "goal",
        "goal {goal:label} [if {if:condition}]",
        ("page", "mission", "character"),
        "Goal: {goal}",
        meaning="Only a character's has a condition, and must.",
    ),
    _property("search", "search : {items:item,}", ("page",), "A search finds: {items}.", COMANAUTS),
    Row(
        "property",
        "map",
        "map",
        meaning="Holds rows of cells after `|`, then spaces and borders.",
        on=("page",),
        opens="map",
    ),
    Row("property", "space", f"space {{letter:word}} {{name:word}} [: {{markers:{MARKERS},}}]", on=("map",), many=True),
    Row(
        "property",
        "border",
        f"border {{one:word}} {{other:word}} : {{kind:{BORDERS}}} [door]",
        meaning="Touching spaces share an open border unless told.",
        on=("map",),
        many=True,
    ),
    Row(
        "property",
        "sight",
        "sight {one:word} {other:word} : {sight:clear|blocked}",
        meaning="Overrides what the grid says.",
        on=("map",),
        many=True,
    ),
    # Cards
    _property(
        "tags", "tags [:] {tags:word,}", tuple(CARDS), "{tags}.", meaning="Types and keywords. A tag is a group."
    ),
    _property(
        "copies",
        "copies {copies:number}",
        ("item", "enemy", "status", "ability", "encounter"),
        "Copies: {copies}.",
        meaning="1 unless told.",
    ),
    _property("start", "start {page:page}", ("comazone",), "", COMANAUTS, "Its introduction."),
    _property("demon", "demon {demon:demon}", ("comazone",), "Inner demon: {demon}.", COMANAUTS),
    _property("totem", "totem {totem:totem}", ("comazone",), "Totem: {totem}.", COMANAUTS),
    Row(
        "property",
        "clue",
        "clue",
        meaning="Holds the prose of one clue.",
        rules=COMANAUTS,
        on=("demon",),
        opens="block",
        many=True,
    ),
    Row(
        "property",
        "ending",
        "ending",
        meaning="Holds the prose read when it falls as the Prime.",
        rules=COMANAUTS,
        on=("demon",),
        opens="block",
    ),
    _property("defense", "defense {defense:number}", _FOES, "Defense {defense}."),
    _property("life", "life {life:number}", (*_HEROES, "enemy"), "Life {life}.", meaning="For an avatar, the bonus."),
    Row(
        "property",
        "action",
        "action {low:number} [.. {high:number}] {title:label} : speed {speed:number} "
        "[, range {range:number}] [, strength {strength:number}] [, {toxic:=toxic}]",
        "{low}[–{high}] {title}: speed {speed}[, range {range}][, strength {strength}][, {toxic}].",
        "With no strength, it doesn't attack. Its block holds its special rules.",
        on=_FOES,
        opens="card",
        many=True,
    ),
    _property("loot", "loot [:] {loot:thing,}", ("enemy", "encounter"), "Loot: {loot}."),
    _property("communicate", "communicate {difficulty:number}", ("enemy",), "Communicate {difficulty}.", AFTERMATH),
    _property("boss", "boss", ("enemy",), "Boss.", AFTERMATH),
    _property("swarm", "swarm", ("enemy",), "Swarm.", AFTERMATH, "Any number of tokens share its one card."),
    _property(
        "starts with",
        "starts with {cards:thing,}",
        (*_HEROES, "sheet"),
        "Starts with {cards}.",
        meaning="For a sheet, its default status.",
    ),
    _property("home", "home {comazone:comazone}", ("avatar",), "From {comazone}.", COMANAUTS),
    _property(
        "suspicious", "suspicious in {comazones:comazone,}", ("avatar",), "Suspicious in {comazones}.", COMANAUTS
    ),
    _property("class", "class {class:word}", ("character", "ability"), "Class: {class}.", AFTERMATH),
    _property("species", "species {species:word}", ("character",), "Species: {species}.", AFTERMATH),
    _property("influence", "influence {card:influence}", ("character",), "Influence: {card}.", AFTERMATH),
    _property("cost", "cost {cost:number}", ("ability",), "Cost {cost}.", AFTERMATH),
    _property(
        "slot", f"slot {{slot:{_SLOTS}}}", ("item", "totem"), "Slot: {slot}.", meaning="`hands` and `paws` fill two."
    ),
    _property("range", "range {range:number}", ("item",), "Range {range}."),
    _property(
        "quest",
        "quest",
        ("item",),
        "Quest item.",
        meaning="The party's. It takes no slot and can't be dropped, so the proof tracks it.",
    ),
    _property("repair", "repair {cost:number}", ("item", "vehicle"), "Repair {cost}.", AFTERMATH),
    Row(
        "property",
        "powered",
        "powered {batteries:number}",
        "Batteries {batteries}:",
        "Holds what the batteries add.",
        AFTERMATH,
        on=("item",),
        opens="card",
    ),
    _property(
        "leads to",
        "leads to {page:page}",
        ("totem",),
        "Leads to {page}.",
        COMANAUTS,
        "Its comazone's start unless told.",
    ),
    _property(
        "used at",
        f"used at {{marker:{MARKERS}}}",
        ("totem",),
        "Used on a space marked {marker}.",
        COMANAUTS,
        "The rabbit hole unless told.",
    ),
    _property("negative", "negative", ("status",), "Negative.", AFTERMATH, "Nesting ends it."),
    _property(
        "removal",
        "removal {attribute:attribute} {difficulty:number}",
        ("status",),
        "To remove: {attribute} {difficulty}.",
    ),
    _property("gives", "gives {cards:thing,}", ("discovery",), "Gives {cards}.", AFTERMATH),
    _property("rank", "{rank:main|side}", ("mission",), "A {rank} mission.", AFTERMATH),
    _property("at", "at {page:page}", ("mission",), "At {page}.", AFTERMATH),
    _property("allowance", "allowance {allowance:number}", ("mission",), "Time allowance {allowance}.", AFTERMATH),
    _property("available", "available if {if:condition}", ("mission",), "", AFTERMATH),
    _property("repeat", "repeat", ("mission",), "", AFTERMATH, "Still available once it is complete."),
    _property("fast travel", "fast travel {time:number}", ("mission",), "Fast travel costs {time} time.", AFTERMATH),
    _property(
        "vehicle travel", "vehicle travel {page:page}", ("mission",), "Vehicle travel turns to {page}.", AFTERMATH
    ),
    Row(
        "property",
        "setup",
        "setup",
        meaning="Holds what happens when it is chosen or drawn.",
        rules=AFTERMATH,
        on=("mission", "encounter"),
        opens="block",
    ),
)
