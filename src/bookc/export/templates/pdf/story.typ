// What a story book adds to "How to Play".
#let kind-of-book = "An Adventure Book"
#let needs = [You need a pencil, an eraser, some dice, a bookmark and a copy of the record sheet, which is at the back.]
#let own-advice = (
  ([Actions], [When an entry tells you to choose an action, pick one from your page's list and read its entry.]),
  ([Tests and rolls], [A test names an attribute and a difficulty. Settle it by the rules that your table plays with, and read the result. To roll 2d6, add up two six-sided dice.]),
)
#let summary = ()
