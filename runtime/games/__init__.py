"""The shipped games. Importing a game's `spec` registers it, and loads none of its rules."""

# In the order in which the reference lists them.
# isort: off
from bookc.runtime.games.comanauts.spec import COMANAUTS
from bookc.runtime.games.aftermath.spec import AFTERMATH

__all__ = ["AFTERMATH", "COMANAUTS"]
