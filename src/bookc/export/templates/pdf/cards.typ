// Sheets of cards, each followed by its backs, mirrored for a printer that turns the paper on its long edge.
// With no bleed the cards touch, so that one cut serves two.
#let (pitch-x, pitch-y) = (card-width + 2 * bleed, card-height + 2 * bleed)
#let (across, down) = (calc.max(1, calc.floor((sheet-width - 14mm) / pitch-x)), calc.max(1, calc.floor((sheet-height - 14mm) / pitch-y)))
#let (x0, y0) = ((sheet-width - across * pitch-x) / 2, (sheet-height - down * pitch-y) / 2)

#let cut-marks = {
  let mark(x, y, angle) = place(line(start: (x, y), angle: angle, length: if bleed > 0mm { 3mm } else { 4mm }, stroke: 0.4pt + black))
  let cuts(count, pitch) = range(count).map(n => (n * pitch + bleed, (n + 1) * pitch - bleed)).flatten().dedup(key: at => calc.round(at.mm(), digits: 2))
  for x in cuts(across, pitch-x) {
    mark(x0 + x, y0 - 1mm, -90deg)
    mark(x0 + x, y0 + down * pitch-y + 1mm, 90deg)
  }
  for y in cuts(down, pitch-y) {
    mark(x0 - 1mm, y0 + y, 180deg)
    mark(x0 + across * pitch-x + 1mm, y0 + y, 0deg)
  }
}

// The edge's colour runs past the cut by `spill`.
#let imposed(bodies, spill, mirrored: false) = {
  let corners = range(bodies.len()).map(index => {
    let column = calc.rem(index, across)
    (x0 + bleed + pitch-x * if mirrored { across - 1 - column } else { column }, y0 + bleed + pitch-y * calc.quo(index, across))
  })
  for (x, y) in corners { place(dx: x - spill, dy: y - spill, rect(width: card-width + 2 * spill, height: card-height + 2 * spill, fill: card-edge)) }
  for ((x, y), body) in corners.zip(bodies) { place(dx: x, dy: y, body) }
}

#let numbered(card, number) = block(width: card-width, height: card-height, {
  place(front(card))
  if number != none { place(bottom + right, dx: -2.9mm, dy: -2.9mm, roundel(4.4mm, ink, str(number))) }
})

#for cards in book.cards.map(card => range(card.copies).map(index => (card, copy-number(card, index)))).sum(default: ()).chunks(across * down) {
  page(paper: book.paper, margin: 0mm, imposed(cards.map(copy => numbered(..copy)), calc.max(bleed, 0.5mm)) + cut-marks)
  // A printer seldom lands the two sides within a millimetre of each other.
  page(paper: book.paper, margin: 0mm, imposed(cards.map(((card, _)) => back(card.deck)), calc.max(bleed, 2mm), mirrored: true))
}

#set page(paper: book.paper, margin: margin)
#context for card in book.cards.filter(card => text-size(card) == none) {
  block(sticky: true, above: 2em, below: 1em, text(size: 15pt, weight: "bold", fill: colour(card), typed(card.title)))
  card-text(card)
}
