"""Mulberry32: chance that any language can reproduce from a 32-bit seed."""

_MASK = 0xFFFFFFFF


def next_random(state: int) -> tuple[int, int]:
    """The generator's next state, and its 32-bit output."""
    state = (state + 0x6D2B79F5) & _MASK
    mixed = ((state ^ (state >> 15)) * (state | 1)) & _MASK
    mixed ^= (mixed + ((mixed ^ (mixed >> 7)) * (mixed | 61))) & _MASK
    return state, mixed ^ (mixed >> 14)


def roll(state: int, dice: int, sides: int) -> tuple[int, tuple[int, ...]]:
    """The generator's next state, and each die's face."""
    faces = []
    for _ in range(dice):
        state, output = next_random(state)
        faces.append((output * sides >> 32) + 1)
    return state, tuple(faces)
