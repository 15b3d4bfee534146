/** A compiled book or a save is damaged, is from a newer bookc, or doesn't fit the book. */
export class FormatError extends Error {
  name = "FormatError";
}

/** The answer isn't one that the pending question allows. The game is unchanged. */
export class IllegalAnswer extends Error {
  name = "IllegalAnswer";
}

/** Checks what every stored file begins with. */
export function checkEnvelope(document, format, version, noun) {
  if (document?.format !== format) throw new FormatError(`this isn't a ${noun}: its "format" isn't "${format}"`);
  if (!Number.isInteger(document.version) || document.version < 1) {
    throw new FormatError(`this ${noun} is damaged: it has no version`);
  }
  if (document.version > version) {
    throw new FormatError(
      `this ${noun} is from a newer bookc (its format is version ${document.version}, and this player reads up to ${version})`,
    );
  }
}
