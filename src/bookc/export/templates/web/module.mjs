// {{ title }} and its player, exported by bookc.

{{ script }}
export const { Game } = modules["player/game.mjs"];
export const { FormatError, IllegalAnswer } = modules["player/errors.mjs"];
export const book = {{ book }};
export const pictures = new Map({{ pictures }});
