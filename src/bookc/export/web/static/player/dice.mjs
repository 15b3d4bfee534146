// Mulberry32: chance that any language can reproduce from a 32-bit seed.

/** The generator's next state, and each die's face. */
export function roll(chance, dice, sides) {
  const faces = Array.from({ length: dice }, () => {
    chance = (chance + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(chance ^ (chance >>> 15), chance | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) * sides) / 2 ** 32) + 1;
  });
  return { chance, faces };
}
