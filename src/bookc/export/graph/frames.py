"""The parts of a game's frame that a writer knows by name. The compiler's other entries are folded into their users."""

from bookc.runtime.model import book as m

SETUP = f"{m.BETWEEN_GAMES[1]}.start"
JOURNEYS = "@travel"
"""The key of the choice of where to travel."""
NEXUS = "The Nexus", "Players choose a comazone"
ANY_MAP = "On any map", "What the rules allow or impose"
CARDS = "Cards and header"

NAMED = {
    SETUP: ("A game begins", "Players set up"),
    "@frame.travel": ("Travel", "Players move on the travel map"),
    "@mission": ("Choose a mission", ""),
    "@frame.victory": ("The Prime falls", "Its ending is read"),
    "@frame.success": ("The mission succeeds", ""),
    "@frame.failure": ("The mission fails", ""),
    "@frame.mission_end": ("The mission ends", ""),
    "@frame.end_game": ("The game ends", "Goals are checked"),
    "@frame.won": ("Enough goals are met", ""),
    "@frame.lost": ("The colony is lost", ""),
}
"""A title and a caption, by the entry's id."""

CONDITIONS = {"prime": "if prime is {}", "mission": "if mission is {}", "comazone": "if drawn to start"}
"""The frame's own tests that are worth a label, by the state that they test."""
