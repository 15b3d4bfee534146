// Cards to cut out. They touch, so that one cut serves two, and the marks stand outside them.
#let (card-width, card-height) = card-size
#let (sheet-width, sheet-height) = if book.paper == "a4" { (210mm, 297mm) } else { (8.5in, 11in) }
#let (across, down) = (calc.floor((sheet-width - 14mm) / card-width), calc.floor((sheet-height - 14mm) / card-height))
#let padding = 4mm
#let inner = card-width - 2 * padding
#let colours = (
  item: "#7a5c14", enemy: "#9c2b23", demon: "#3d1030", status: "#a3501a", environment: "#39663a", token: "#555555",
  avatar: "#1d5a8a", character: "#1d5a8a", sheet: "#41566b", totem: "#176b6f", ability: "#176b6f", influence: "#6b3f8c",
  encounter: "#6e2140", discovery: "#39663a", vehicle: "#41566b", structure: "#41566b",
)
#let suits = (red: "#b8322a", green: "#2f7d3b", blue: "#2460a8", yellow: "#a87900", white: "#8a8a8a", black: "#1f1c19")
#let colour(card) = if "suit" in card { rgb(suits.at(card.suit)) } else if card.kind in colours { rgb(colours.at(card.kind)) } else { accent }
#let head-height = 15mm

#let card-text(card) = {
  for line in card.lines { if line.kind == "prose" { text(style: "italic", draw-line(line)) } else { draw-line(line) } }
  for it in card.fields {
    let name = term(typed(it.name))
    block(if it.kind == "tick" { tick(name) } else if it.kind == "track" [#name #track(it)] else [#name (#it.hint):] + text(size: 0.85em, fill: quiet)[ lasts a #it.lasts])
  }
}

#let text-room(card) = card-height - head-height - 2 * padding - 5mm - if card.stats == () { 0mm } else { 10mm }
// None if it is too long to read at any size.
#let text-size(card) = (11pt, 10pt, 9pt, 8.2pt, 7.4pt, 6.6pt).find(size => (
  measure(block(width: inner, text(size: size, card-text(card)))).height <= text-room(card)
))

#let face(card) = context {
  let (paint, size) = (colour(card), text-size(card))
  place(dx: 2mm, dy: 2mm, rect(width: card-width - 4mm, height: card-height - 4mm, radius: 2mm, stroke: 0.8pt + paint))
  place(dx: 2mm, dy: 2mm, block(width: card-width - 4mm, height: head-height, fill: paint, radius: (top: 2mm), align(center + horizon,
    fitted(inner, head-height - 2.5mm, align(center, text(fill: white)[
      #text(size: 13pt, weight: "bold", par(leading: 0.35em, typed(card.title)))
      #caps(typed((card.kind, card.tags).filter(part => part != "").join(" · ")), size: 8pt)
    ])))))
  let top = head-height + padding + 1mm
  if card.stats != () {
    place(dx: padding, dy: top - 1mm, block(width: inner, height: 9mm, stroke: (bottom: hairline), grid(columns: (1fr,) * card.stats.len(), align: center,
      ..card.stats.map(((name, value)) => stack(spacing: 1mm, text(size: 14pt, weight: "bold", fill: paint, value), caps(name, size: 7pt))))))
    top += 10mm
  }
  place(dx: padding, dy: top, block(width: inner, if size == none {
    text(style: "italic")[This card says too much to fit. Its text is under its title, after the last sheet of cards.]
  } else { text(size: size, card-text(card)) }))
  // What room is left holds the card's number, or an ornament.
  let used = if size == none { 15mm } else { measure(block(width: inner, text(size: size, card-text(card)))).height }
  let left = text-room(card) - used - 3mm
  if left > 18mm {
    place(dy: top + used + 3mm, block(width: card-width, height: left, align(center + horizon, if "sign" in card {
      fitted(inner, left, align(center, text(size: 84pt, weight: "bold", fill: paint, card.sign)))
    } else { emblem(card.title, calc.min(left / 2 - 1mm, 16mm), paint.lighten(55%)) })))
  }
  place(bottom + center, dy: -3.2mm, fitted(inner, 2.6mm, align(center, caps(typed(book.title), size: 6pt, fill: quiet))))
}

// Folded in half, it has a name on one side and a code on the other.
#let seal(card) = {
  let half(body) = block(width: card-width, height: card-height / 2, inset: 2mm,
    block(width: 100%, height: 100%, radius: 2mm, stroke: 0.8pt + accent, align(center + horizon, fitted(inner, card-height / 2 - 8mm, align(center, body)))))
  place(half[#caps([Seal · edition #book.seed], size: 8pt, fill: accent) #parbreak() #text(size: 14pt, weight: "bold", typed(card.title)) #parbreak() #emph(typed(card.tags))
    #parbreak() #text(size: 7pt, fill: quiet)[Fold back along the dashes and glue, without reading the code.]])
  place(dy: card-height / 2, line(length: card-width, stroke: (paint: quiet, thickness: 0.5pt, dash: "dashed")))
  place(dy: card-height / 2, rotate(180deg, half[#caps([The Prime's code], size: 9pt, fill: accent) #parbreak() #text(size: 22pt, tracking: 0.08em, card.code)]))
}

// A card's worth of one token, to cut along the dashes.
#let chits(card) = grid(columns: (card-width / 3,) * 3, rows: (card-height / 4,) * 4, align: center + horizon,
  stroke: (paint: quiet, thickness: 0.4pt, dash: "dashed"),
  ..(fitted(card-width / 3 - 3mm, card-height / 4 - 3mm, align(center, text(weight: "bold", fill: accent, typed(card.title)))),) * 12)

#let sheets = book.cards.map(card => (card,) * card.copies).flatten().chunks(across * down)
#for cards in sheets {
  page(paper: book.paper, margin: 0mm, {
    let (x0, y0) = ((sheet-width - across * card-width) / 2, (sheet-height - down * card-height) / 2)
    let mark(x, y, angle) = place(line(start: (x, y), angle: angle, length: 4mm, stroke: 0.4pt + black))
    for column in range(across + 1) {
      mark(x0 + column * card-width, y0 - 0.5mm, -90deg)
      mark(x0 + column * card-width, y0 + down * card-height + 0.5mm, 90deg)
    }
    for row in range(down + 1) {
      mark(x0 - 0.5mm, y0 + row * card-height, 180deg)
      mark(x0 + across * card-width + 0.5mm, y0 + row * card-height, 0deg)
    }
    for (index, card) in cards.enumerate() {
      place(dx: x0 + calc.rem(index, across) * card-width, dy: y0 + calc.quo(index, across) * card-height,
        block(width: card-width, height: card-height, if card.kind == "seal" { seal(card) } else if card.kind == "chits" { chits(card) } else { face(card) }))
    }
  })
}

#set page(paper: book.paper, margin: margin)
#context for card in book.cards.filter(card => text-size(card) == none) {
  block(sticky: true, above: 2em, below: 1em, text(size: 15pt, weight: "bold", fill: colour(card), typed(card.title)))
  card-text(card)
}
