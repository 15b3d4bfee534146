"""Seeded filler: prose, labels and names that vary as a book's do, in characters plain to both bookc and ink."""

from random import Random

MOODS = (
    "amber bitter broken crooked damp distant dusty faded green hollow iron narrow old pale quiet rusted sunken tall"
)
PLACES = "arch barn bridge cellar chapel dock ford forge gate hall kiln lane mill orchard pier stair tower well yard"
THINGS = "basket bell chest coat drum flask ladder lamp ledger letter map mirror net oar rope saddle spade trunk wheel"
PEOPLE = "baker beekeeper carter clerk cook drover ferryman glazier miller nurse pedlar piper smith warden weaver"
DEEDS = "carries counts drops examines guards hides lifts mends offers paints polishes remembers sells weighs wraps"
HANDLING = "Borrow Examine Lift Mend Move Search Shake Study Uncover Weigh"
GOING = ("Climb to", "Creep toward", "Follow the path to", "Head for", "Hurry to", "Make for", "Walk to")
SENTENCES = (
    "The {person} {deed} the {mood} {thing} beside the {place}.",
    "Beyond the {mood} {place}, someone {deed} a {thing} and says nothing.",
    "You wait by the {place} while the {person} {deed} your {thing}.",
    "Rain has found its way into the {place}, and the {thing} looks {mood}.",
    "Nobody asks why the {person} still {deed} that {thing}.",
    "It is a long way back to the {mood} {place}.",
    "Was the {thing} here when you last passed the {place}?",
)
_CHOICES = {
    "mood": MOODS.split(),
    "place": PLACES.split(),
    "thing": THINGS.split(),
    "person": PEOPLE.split(),
    "deed": DEEDS.split(),
    "handle": HANDLING.split(),
    "go": list(GOING),
}


class Words:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._names = 0

    def __getitem__(self, kind: str) -> str:
        return self._chance.choice(_CHOICES[kind])

    def fill(self, template: str) -> str:
        return template.format_map(self)

    def sentence(self) -> str:
        return self.fill(self._chance.choice(SENTENCES))

    def prose(self, length: int) -> str:
        """Exactly `length` words."""
        words: list[str] = []
        while len(words) < length:
            words += self.sentence().split()
        return " ".join(words[:length]).rstrip(".,?") + "."

    def line(self) -> str:
        """A line of a book's prose."""
        return f"> {self.sentence()}"

    def name(self, template: str) -> str:
        """A name that no other call returns."""
        self._names += 1
        return f"{self.fill(template)}_{self._names}"

    def label(self, template: str, taken: set[str]) -> str:
        """A label that is not yet in `taken`, and is added to it."""
        label = self.fill(template)
        while label in taken:
            label += self.fill(" by the {place}")
        taken.add(label)
        return label
