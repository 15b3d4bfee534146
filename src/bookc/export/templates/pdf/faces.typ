// How one card, back, token or standee looks. cards.typ, pieces.typ and images.typ lay them out.
#let (card-width, card-height) = card-size
#let (sheet-width, sheet-height) = if book.paper == "a4" { (210mm, 297mm) } else { (8.5in, 11in) }
// Every card has this edge on both sides, so a crooked cut can't mark one.
#let card-edge = accent.darken(62%)
#let card-paper = rgb("#fffaf0")
#let gilt = rgb("#e6c882")
#let rim = 2.5mm
#let panel-width = card-width - 2 * rim
#let inner = panel-width - 5mm
#let head-height = 11.5mm
#let colours = (
  item: "#7a5c14", enemy: "#9c2b23", demon: "#5c1445", status: "#a3501a", environment: "#39663a", token: "#555555",
  avatar: "#1d5a8a", character: "#1d5a8a", sheet: "#41566b", totem: "#176b6f", ability: "#176b6f", influence: "#6b3f8c",
  encounter: "#6e2140", discovery: "#39663a", vehicle: "#41566b", structure: "#41566b",
)
#let suits = (red: "#b8322a", green: "#2f7d3b", blue: "#2460a8", yellow: "#a87900", white: "#77736c", black: "#1f1c19")
#let kind-colour(kind) = if kind in colours { rgb(colours.at(kind)) } else { accent }
#let colour(card) = if "suit" in card { rgb(suits.at(card.suit)) } else { kind-colour(card.kind) }
#let drawn-svg(source, ..size) = image(bytes(source), format: "svg", ..size)

// The writer's picture is cropped to fill the frame. One of bookc's own keeps its subject whole.
#let artwork(art, width, height, radius: 0mm, zoom: 1, lower: 0mm) = block(width: width, height: height, radius: radius, clip: true, fill: card-paper, {
  if "file" in art { image(art.file, width: width, height: height, fit: "cover") } else {
    place(drawn-svg(art.backdrop, width: width, height: height, fit: "cover"))
    let side = zoom * if art.stands { calc.min(0.94 * height, width) } else { 0.78 * calc.min(width, height) }
    place(center + if art.stands { bottom } else { horizon }, dy: lower, drawn-svg(art.subject, width: side, height: side))
  }
})
#let roundel(size, paint, body) = box(width: size, height: size, radius: size / 2, fill: card-paper, stroke: 0.9pt + paint,
  align(center + horizon, text(size: 0.62 * size, weight: "bold", fill: paint, top-edge: "cap-height", context {
    let zoom = calc.min(1, 0.8 * size / measure(body).width)
    scale(zoom * 100%, reflow: true, box(width: measure(body).width + 0.01pt, body))
  })))
#let caption(width, height, body, ..style) = align(center + horizon, fitted(width, height, align(center, text(..style, par(leading: 0.38em, body)))))

#let card-text(card) = {
  set par(leading: 0.48em)
  for line in card.lines { if line.kind == "prose" { text(style: "italic", draw-line(line)) } else { draw-line(line) } }
  for it in card.fields {
    let name = term(typed(it.name))
    block(if it.kind == "tick" { tick(name) } else if it.kind == "track" [#name #track(it)] else [#name (#it.hint):] + text(size: 0.85em, fill: quiet)[ lasts a #it.lasts])
  }
}
#let stats-height(card) = if card.stats == () { 0mm } else { 7mm }
// For the picture and the text together.
#let card-room(card) = card-height - 2 * rim - head-height - stats-height(card) - 8mm
#let text-height(card, size) = measure(block(width: inner, text(size: size, card-text(card)))).height
// The text and the picture give way by turns. None if the text is too long to read at any size.
#let text-size(card) = {
  let steps = ((10pt, 40mm), (9.2pt, 33mm), (8.5pt, 26mm), (8pt, 20mm), (7.4pt, 14mm), (6.6pt, 12mm), (7.4pt, 0mm), (6.6pt, 0mm))
  let found = steps.find(((size, art)) => text-height(card, size) + art <= card-room(card))
  if found != none { found.first() }
}

#let framed(fill, body) = block(width: card-width, height: card-height, fill: card-edge, inset: rim,
  block(width: 100%, height: 100%, radius: 2mm, clip: true, fill: fill, body))

#let face(card) = context {
  let (paint, size) = (colour(card), text-size(card))
  let words = if size == none {
    text(size: 9pt, style: "italic")[This card says too much to fit. Its text is under its title, after the last sheet of cards.]
  } else { text(size: size, card-text(card)) }
  let spare = card-room(card) - measure(block(width: inner, words)).height
  let is-bare = card.lines == () and card.fields == ()
  let art-height = if is-bare { spare + 3.5mm } else if spare < 12mm { 0mm } else { calc.min(spare, 48mm) }
  let value = card.at("sign", default: "").match(regex(`^\d+$`.text))
  // In the corner, where it shows in a fanned hand.
  let corner = if value != none { roundel(9mm, paint, value.text) } else if art-height == 0mm { artwork(card.art, 9mm, 9mm, radius: 4.5mm) }
  let indent = if corner == none { 0mm } else { 9mm }
  framed(card-paper, {
    place(block(width: 100%, height: head-height, fill: paint, inset: (left: indent), caption(inner - indent, head-height - 2mm, fill: white)[
      #text(size: 12pt, weight: "bold", typed(card.title)) \
      #caps(typed((card.kind, card.tags).filter(part => part != "").join(" · ")), size: 8pt)
    ]))
    if corner != none { place(dx: 1.3mm, dy: (head-height - 9mm) / 2, corner) }
    let y = head-height + art-height
    if art-height > 0mm {
      place(dy: head-height, artwork(card.art, panel-width, art-height))
      for at in (head-height, y) { place(dy: at, line(length: 100%, stroke: 0.9pt + gilt)) }
    }
    if value != none { place(center, dy: y - 19mm, roundel(17mm, paint, value.text)) }
    if card.stats != () {
      place(dy: y + 0.15mm, block(width: 100%, height: 7mm, fill: paint.lighten(85%), caption(inner, 6mm, card.stats.map(((name, value)) => box(
        text(size: 13pt, weight: "bold", fill: paint, value) + h(0.8mm) + caps(name, size: 7pt),
      )).join(h(2mm, weak: true) + [ ]))))
    }
    place(dx: 2.5mm, dy: y + stats-height(card) + 2.5mm, block(width: inner, words))
    place(bottom + center, dy: -1.2mm, fitted(inner - 10mm, 2.6mm, align(center, caps(typed(book.title), size: 6pt, fill: quiet))))
  })
}

// Folded in half, it has a name on one side and a code on the other. Only the code differs on that side.
#let seal(card) = {
  let half(body) = block(width: card-width, height: card-height / 2, fill: card-edge, inset: rim,
    block(width: 100%, height: 100%, radius: 2mm, fill: card-paper, inset: 1.2mm, block(width: 100%, height: 100%, radius: 1.2mm, stroke: 0.6pt + accent,
      align(center + horizon, fitted(inner - 2mm, card-height / 2 - 11mm, align(center, body))))))
  block(width: card-width, height: card-height, {
    place(half[#caps([Seal · edition #book.seed], size: 8pt, fill: accent) #parbreak() #text(size: 14pt, weight: "bold", typed(card.title)) #parbreak() #emph(typed(card.tags))
      #parbreak() #text(size: 7pt, fill: quiet)[Fold back along the dashes and glue, without reading the code.]])
    place(dy: card-height / 2, rotate(180deg, half[#caps([The Prime's code], size: 9pt, fill: accent) #parbreak() #text(size: 22pt, tracking: 0.08em, card.code)]))
    place(dy: card-height / 2, line(length: card-width, stroke: (paint: white, thickness: 0.5pt, dash: "dashed")))
  })
}
#let front(card) = if card.kind == "seal" { seal(card) } else { face(card) }

// It is given the deck alone, and so can't tell one card from another.
#let back(deck) = block(width: card-width, height: card-height, fill: card-edge, inset: 5mm, {
  // A seal's back is folded inside it, where solid ink keeps the name from showing through.
  if deck != "seal" {
    let paint = kind-colour(deck)
    let lattice = range(-9, 16).map(n => "M" + repr(n * 10).replace("−", "-") + " 0l90 135m0 -135l-90 135").join()
    block(width: 100%, height: 100%, radius: 2.5mm, clip: true, fill: paint.darken(18%), stroke: 0.9pt + gilt, {
      place(drawn-svg("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 60 90'><path d='" + lattice + "' stroke-width='.3' stroke='" + paint.lighten(14%).to-hex() + "'/></svg>", width: 100%, height: 100%, fit: "cover"))
      place(center + horizon, dy: -7mm, circle(radius: 19mm, fill: card-edge, stroke: 0.9pt + gilt))
      place(center + horizon, dy: -7mm, circle(radius: 17mm, fill: paint, stroke: 0.4pt + gilt))
      place(center + horizon, dy: -7mm, drawn-svg(book.backs.at(deck).subject, width: 23mm))
      place(center + horizon, dy: 22mm, block(width: 100%, height: 10mm, fill: card-edge, stroke: (y: 0.6pt + gilt),
        caption(inner - 6mm, 8mm, caps(deck), size: 17pt, weight: "bold", fill: gilt)))
    })
  }
})

#let token-size = 21mm
// Round, but for a chit that stands for a die. Either can be cut out square.
#let token(it) = block(width: token-size, height: token-size, inset: 1mm, {
  let (size, is-die) = (token-size - 2mm, it.kind == "die")
  let radius = if is-die { 2mm } else { size / 2 }
  block(width: size, height: size, radius: radius, clip: true, stroke: 0.9pt + rgb(it.art.tint), {
    if it.id == "pointer" and it.kind == "rules" { artwork(it.art, size, size, zoom: 1.2) } else {
      place(artwork(it.art, size, size - 5.5mm, lower: if is-die { 0mm } else { 0.7mm }))
      if it.sign != "" { place(center, dy: 1.7mm, roundel(11mm, rgb(it.art.tint), it.sign)) }
      place(bottom, block(width: size, height: 6mm, fill: rgb(it.art.tint), inset: (bottom: if is-die { 0mm } else { 2mm }),
        caption(if is-die { size - 2mm } else { size - 5.5mm }, 3.4mm, typed(it.title), size: if is-die { 7.5pt } else { 6.5pt }, weight: "bold", fill: white)))
    }
    if is-die {
      place(dx: 0.9mm, dy: 0.9mm, box(width: 3.6mm, height: 3.6mm, radius: 0.7mm, fill: white, stroke: 0.4pt + ink,
        for at in (0.55mm, 1.45mm, 2.35mm) { place(dx: at, dy: at, circle(radius: 0.35mm, fill: ink)) }))
    }
  })
})

#let (base-size, standee-height) = (25mm, 30mm)
// `number` ties one of several to its card.
#let standee-face(it, number: none) = block(width: base-size, height: standee-height, {
  place(artwork(it.art, base-size, standee-height - 6mm))
  place(bottom, block(width: 100%, height: 6mm, fill: kind-colour(it.kind), caption(base-size - 2mm, 5mm, typed(it.title), size: 7.5pt, weight: "bold", fill: white)))
  if number != none { place(dx: 0.8mm, dy: 0.8mm, roundel(4.6mm, ink, str(number))) }
})

#let copy-number(it, index) = if it.copies > 1 and it.kind in ("enemy", "figure") { index + 1 }
