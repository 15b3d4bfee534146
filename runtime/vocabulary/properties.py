"""What headers, pages, maps and cards may say about themselves."""

from bookc.runtime.vocabulary.declarations import CARDS
from bookc.runtime.vocabulary.geometry import BORDER_KIND, BORDERS
from bookc.runtime.vocabulary.kinds import Property
from bookc.runtime.vocabulary.look import PALETTES, TERRAINS

MARKERS = "start|enemies|search|scavenge|hiding"
_FOES = ("enemy", "demon")
_HEROES = ("avatar", "character")
_SLOTS = "head|body|hand|hands|paw|paws|accessory|stash|colony"


# The header

SETTING = Property(
    "setting",
    "setting {name:word} [{choice:word}] [: {numbers:number,}]",
    meaning="Overrides a ruled number.",
    on=("book",),
    many=True,
    signed=True,
)
DRAFT = Property("draft", "draft", meaning="Lifts the checks on a book's size.", on=("book",))
LATER_GAMES = Property(
    "later games",
    "later games start {page:page}",
    meaning="Where every game but the first opens.",
    opt_in=True,
    on=("book",),
)
PLAY_ON = Property(
    "play on",
    "play on",
    meaning="More games may follow any `end win`, and not only a win by the characters' goals.",
    opt_in=True,
    on=("book",),
)
PRIZES = Property("prizes", "prizes : {prizes:thing,}", "Scavenge prizes: {prizes}.", opt_in=True, on=("book",))
FOR = Property(
    "for", "for {book:label}", meaning="The title of the book that it extends.", on=("pack",), takes_any_label=True
)

# Pages and maps

IN = Property("in", "in {comazone:comazone}", opt_in=True, on=("page",))
GOAL = Property(
    "goal",
    "goal {goal:label} [if {if:condition}]",
    "Goal: {goal}",
    "Only a character's has a condition, and must.",
    on=("page", "mission", "character"),
)
SEARCH = Property("search", "search : {items:item,}", "A search finds: {items}.", opt_in=True, on=("page",))
MAP = Property(
    "map",
    "map",
    meaning="Holds rows of cells after `|`, or a `canvas` and shapes, and then spaces and borders.",
    on=("page",),
    opens="map",
)
ART = Property("art", "art {path:label}", meaning="A picture, by its path in the book's folder.", on=("map", *CARDS))
SPACE = Property(
    "space",
    f"space {{letter:word}} {{name:word}} [{{title:label}}] [: {{markers:{MARKERS},}}]",
    on=("map",),
    many=True,
)
CANVAS = Property(
    "canvas",
    "canvas {width:number} by {height:number}",
    meaning="The size of what a map's [shapes](maps.md) are drawn on.",
    on=("map",),
)
SHAPE = Property(
    "shape",
    "shape {space:word} : {corners:point,}",
    meaning="The corners of a space, in order, measured from the canvas's top left.",
    on=("map",),
    many=True,
)
TOUCH = Property(
    "touch",
    "touch {one:word} {other:word} : {touch:yes|no}",
    meaning="Overrides whether two shapes are neighbours.",
    on=("map",),
    many=True,
)
BORDER = Property(
    "border",
    f"border {{one:word}} {{other:word}} : {BORDER_KIND} [{{oneway:=one}} way]",
    meaning="Touching spaces share an open border unless told. One that is `one way` leads from the first to the "
    "second. A kind of the book's own may join spaces that don't touch.",
    on=("map",),
    many=True,
)
SIGHT = Property(
    "sight",
    "sight {one:word} {other:word} : {sight:clear|blocked}",
    meaning="Overrides what the grid or the shapes say.",
    on=("map",),
    many=True,
)
TERRAIN = Property(
    "terrain",
    f"terrain {{spaces:word,}} : {{terrain:{'|'.join(TERRAINS)}}}",
    meaning="How those spaces [look](look.md). It has no rules.",
    on=("map",),
    many=True,
)
PALETTE = Property(
    "palette",
    f"palette {{palette:{'|'.join(PALETTES)}}}",
    meaning="The [colours](look.md) of the maps under it. The nearest to a map wins.",
    on=("book", "comazone", "page", "map"),
)

# Cards

TAGS = Property("tags", "tags [:] {tags:word,}", "{tags}.", "Types and keywords. A tag is a group.", on=CARDS)
COPIES = Property(
    "copies",
    "copies {copies:number}",
    "Copies: {copies}.",
    "1 unless told.",
    on=("environment", "item", "enemy", "status", "ability", "encounter"),
)
START = Property("start", "start {page:page}", meaning="Its introduction.", opt_in=True, on=("comazone",))
DEMON = Property("demon", "demon {demon:demon}", "Inner demon: {demon}.", opt_in=True, on=("comazone",))
TOTEM = Property("totem", "totem {totem:totem}", "Totem: {totem}.", opt_in=True, on=("comazone",))
CLUE = Property(
    "clue", "clue", meaning="Holds the prose of one clue.", opt_in=True, on=("demon",), opens="block", many=True
)
ENDING = Property(
    "ending",
    "ending",
    meaning="Holds the prose read when it falls as the Prime.",
    opt_in=True,
    on=("demon",),
    opens="block",
)
DEFENSE = Property("defense", "defense {defense:number}", "Defense {defense}.", on=(*_FOES, "figure"))
LIFE = Property(
    "life",
    "life {life:number}",
    "Life {life}.",
    "For an avatar, the bonus.",
    on=(*_HEROES, "enemy", "figure"),
    signed=True,
)
ACTION = Property(
    "action",
    "action {low:number} [.. {high:number}] {title:label} : speed {speed:number} [, range "
    "{range:number}] [, strength {strength:number}] [, {toxic:=toxic}]",
    "{low}[–{high}] {title}: speed {speed}[, range {range}][, strength {strength}][, {toxic}].",
    "With no strength, it doesn't attack, but with a range it still picks a `target`. "
    "Its block holds its special rules.",
    on=_FOES,
    opens="card",
    many=True,
)
SAYS = Property(
    "says",
    "says {says:label}",
    meaning="[Your own words](board.md#your-own-words) for the rule, or for the action's special rules.",
    on=("standing rule", "action"),
    takes_any_label=True,
)
LOOT = Property("loot", "loot [:] {loot:thing,}", "Loot: {loot}.", on=("enemy", "encounter"))
COMMUNICATE = Property(
    "communicate", "communicate {difficulty:number}", "Communicate {difficulty}.", opt_in=True, on=("enemy",)
)
BOSS = Property("boss", "boss", "Boss.", opt_in=True, on=("enemy",))
SWARM = Property("swarm", "swarm", "Swarm.", "Any number of tokens share its one card.", opt_in=True, on=("enemy",))
STARTS_WITH = Property(
    "starts with",
    "starts with {cards:thing,}",
    "Starts with {cards}.",
    "For a sheet, its default status.",
    on=(*_HEROES, "sheet"),
)
HOME = Property("home", "home {comazone:comazone}", "From {comazone}.", opt_in=True, on=("avatar",))
SUSPICIOUS = Property(
    "suspicious", "suspicious in {comazones:comazone,}", "Suspicious in {comazones}.", opt_in=True, on=("avatar",)
)
CLASS = Property("class", "class {class:word}", "Class: {class}.", opt_in=True, on=("character", "ability"))
SPECIES = Property("species", "species {species:word}", "Species: {species}.", opt_in=True, on=("character",))
INFLUENCE = Property("influence", "influence {card:influence}", "Influence: {card}.", opt_in=True, on=("character",))
COST = Property("cost", "cost {cost:number}", "Cost {cost}.", opt_in=True, on=("ability",))
SLOT = Property(
    "slot", f"slot {{slot:{_SLOTS}}}", "Slot: {slot}.", "`hands` and `paws` fill two.", on=("item", "totem")
)
RANGE = Property("range", "range {range:number}", "Range {range}.", on=("item",))
QUEST = Property(
    "quest",
    "quest",
    "Quest item.",
    "The party's. It takes no slot and can't be dropped, so the proof tracks it.",
    on=("item",),
)
REPAIR = Property("repair", "repair {cost:number}", "Repair {cost}.", opt_in=True, on=("item", "vehicle"))
POWERED = Property(
    "powered",
    "powered {batteries:number} [{title:label}]",
    "Batteries {batteries}[ ({title})]:",
    "Holds what the batteries add. Each block takes batteries of its own.",
    opt_in=True,
    on=("item",),
    opens="card",
    many=True,
)
LEADS_TO = Property(
    "leads to",
    "leads to {page:page}",
    "Leads to {page}.",
    "Its comazone's start unless told.",
    opt_in=True,
    on=("totem",),
)
USED_AT = Property(
    "used at",
    f"used at {{marker:{MARKERS}}}",
    "Used on a space marked {marker}.",
    "The rabbit hole unless told.",
    opt_in=True,
    on=("totem",),
)
NEGATIVE = Property("negative", "negative", "Negative.", "Nesting ends it.", opt_in=True, on=("status",))
REMOVAL = Property(
    "removal",
    "removal {attribute:attribute} {difficulty:number}",
    "To remove: {attribute} {difficulty}.",
    on=("status",),
)
GIVES = Property("gives", "gives {cards:thing,}", "Gives {cards}.", opt_in=True, on=("discovery",))
RANK = Property("rank", "{rank:main|side}", "A {rank} mission.", opt_in=True, on=("mission",))
AT = Property("at", "at {page:page}", "At {page}.", opt_in=True, on=("mission",))
ALLOWANCE = Property(
    "allowance", "allowance {allowance:number}", "Time allowance {allowance}.", opt_in=True, on=("mission",)
)
AVAILABLE = Property("available", "available if {if:condition}", opt_in=True, on=("mission",))
REPEAT = Property("repeat", "repeat", meaning="Still available once it is complete.", opt_in=True, on=("mission",))
FAST_TRAVEL = Property(
    "fast travel", "fast travel {time:number}", "Fast travel costs {time} time.", opt_in=True, on=("mission",)
)
VEHICLE_TRAVEL = Property(
    "vehicle travel", "vehicle travel {page:page}", "Vehicle travel turns to {page}.", opt_in=True, on=("mission",)
)
SETUP = Property(
    "setup",
    "setup",
    meaning="Holds what happens when it is chosen or drawn.",
    opt_in=True,
    on=("mission", "encounter"),
    opens="block",
)
ENDS_WHEN_WON = Property(
    "ends when won", "ends when won", meaning="No game follows the campaign's win.", opt_in=True, on=("book",)
)
PRIZE = Property(
    "prize",
    "prize {count:number} {prize:thing}",
    "Among the scavenge prizes: {count} {prize} under one token.",
    "It is dealt in turn with the `prizes`.",
    opt_in=True,
    on=("book",),
    many=True,
)
PLAYS_AS = Property(
    "plays as",
    "plays as {color:red|green|blue|yellow|white} {value:number}",
    "Once a game, play this as a {color} {value} in a test or a group task.",
    opt_in=True,
    on=("influence", "item", "ability"),
)
ADDS_ENEMIES = Property(
    "adds enemies",
    "adds enemy|enemies {cards:enemy,}",
    "Adds to the enemies that are drawn at random: {cards}.",
    "Until then, only an encounter that names them brings them.",
    opt_in=True,
    on=("discovery",),
)
ADDS_ENCOUNTERS = Property(
    "adds encounters",
    "adds encounter|encounters {cards:encounter,}",
    "Adds under the encounter deck: {cards}.",
    "Until then, they stay out of it.",
    opt_in=True,
    on=("discovery",),
)

# Figures and borders

_ON_THE_MAP = ("figure", "token", *_FOES)
ALLY = Property("ally", "ally", "An ally: enemies pursue and attack it.", "The party can't attack it.", on=("figure",))
ACTS_AS_ONE = Property("acts as one", "acts as one", "They act as one: all move, and they attack once.", on=("enemy",))
BLOCKS_SIGHT = Property("blocks sight", "blocks sight", "Nothing can be seen through its space.", on=_ON_THE_MAP)
CARRIES = Property(
    "carries", "carries {riders:group}", "When it moves, {riders} on its space go with it.", on=_ON_THE_MAP
)
LIKE = Property("like", f"like {{like:{BORDERS}}} [door]", "Counts as {like}.", "`open` unless told.", on=("border",))
CROSSING_TAKES = Property(
    "crossing takes",
    "crossing takes {effort:number}",
    "Crossing it takes {effort}.",
    "Dice, or movement points.",
    on=("border",),
)
