"""The words for how a map looks. None of them has any rules."""

TERRAINS = (
    *("brick", "carpet", "cloth", "cloud", "cobbles", "crates", "earth", "embers", "floorboards", "glass", "grass"),
    *("gravel", "ice", "leaves", "metal", "paper", "rails", "rock", "roof", "sand", "snow", "stone", "straw"),
    *("tiles", "water"),
)
PALETTES = (
    *("autumn", "candy", "desert", "dusk", "ember", "forest"),
    *("frost", "meadow", "night", "parchment", "rust", "sea"),
)
