// Standees, tokens and mats. Each sheet is a front with nothing behind it, so the whole file prints on both sides.
#let cut = 0.3pt + rgb("#8d867c")
#let fold = (paint: ink, thickness: 0.5pt, dash: "dashed")
#let piece-sheet(title, advice, body) = {
  pagebreak(weak: true, to: "odd")
  page(paper: book.paper, margin: 0mm, place(center + horizon, block(width: 189mm, height: 265mm, {
    place(block(width: 100%, height: 8mm, align(left + horizon, text(size: 8.5pt)[#caps(title, weight: "bold", size: 11pt, fill: accent) #h(0.6em) #advice])))
    place(top + center, dy: 9mm, body)
  })))
}

// Its two faces meet at the top, and each has half of the base.
#let standee(it, number) = {
  let half = block(width: base-size, height: standee-height + base-size / 2, {
    place(top + left, standee-face(it, number: number))
    place(top + left, dy: standee-height, block(width: base-size, height: base-size / 2, clip: true,
      place(top + left, dy: -base-size / 2, circle(radius: base-size / 2, fill: kind-colour(it.kind).lighten(55%)))))
    place(top + left, dy: standee-height, line(length: base-size, stroke: fold))
  })
  block(width: base-size, height: 2 * standee-height + base-size, {
    place(top + left, rotate(180deg, half))
    place(bottom + left, half)
    place(horizon + left, line(length: base-size, stroke: (..fold, paint: white)))
    place(top + left, rect(width: 100%, height: 100%, stroke: cut))
  })
}
#for some in book.standees.map(it => range(it.copies).map(index => standee(it, copy-number(it, index)))).sum(default: ()).chunks(21) {
  piece-sheet([Standees], [Cut out each strip. Fold it in the middle and glue the pictures back to back. Fold the two feet outward, and glue them to card, a coin or a 25 mm base. A number matches the one on an enemy's card.],
    grid(columns: (base-size,) * 7, column-gutter: 2mm, ..some))
}

// One with two sides takes two cells of a row.
#let token-rows = {
  let (rows, used) = ((), 9)
  for it in book.tokens.sorted(key: it => int(it.reverse != none)) {
    let cells = if it.reverse == none { 1 } else { 2 }
    let body = box(stroke: cut, if cells == 1 { token(it) } else {
      stack(dir: ltr, token(it), line(angle: 90deg, length: token-size, stroke: fold), token(it.reverse))
    })
    for _ in range(it.copies) {
      if used + cells > 9 { rows.push(()); used = 0 }
      rows.last().push(body)
      used += cells
    }
  }
  rows.map(row => block(width: 9 * token-size, align(left, stack(dir: ltr, ..row))))
}
#for rows in token-rows.chunks(12) {
  piece-sheet([Tokens], [Glue the sheet to card, and cut along the solid lines. Where dashes join two, fold them back to back and glue them. #if book.tokens.any(it => it.reverse != none and it.sign != "") [Mix those that hide a prize with their numbers upward.]], stack(..rows))
}

#let dial(area) = layout(room => {
  let radius = calc.min(room.width, room.height) / 2
  let count = area.values.len()
  align(center + horizon, box(width: 2 * radius, height: 2 * radius, {
    let at(reach, angle, body) = place(center + horizon, dx: reach * calc.sin(angle), dy: -reach * calc.cos(angle), body)
    at(0mm, 0deg, circle(radius: radius, fill: accent.darken(15%)))
    at(0mm, 0deg, circle(radius: radius - 5.4mm, fill: card-paper, stroke: 0.8pt + gilt))
    for (index, value) in area.values.enumerate() {
      let (angle, starts) = (360deg * index / count, index == area.starts)
      at((radius + 4.6mm) / 2, angle, rotate(angle, rect(width: if calc.rem(index, 5) == 0 { 0.8pt } else { 0.3pt }, height: radius - 15.4mm, fill: quiet)))
      if starts { at(radius - 2.7mm, angle, circle(radius: 2.1mm, fill: gilt)) }
      at(radius - 2.7mm, angle, text(size: 7.5pt, weight: "bold", top-edge: "cap-height", fill: if starts { ink } else { white }, value))
    }
    at(0mm, 0deg, circle(radius: 9.5mm, stroke: hairline, inset: 0mm, align(center + horizon, caps([pointer], size: 7pt, fill: quiet))))
  }))
})

#let mat-area(area) = block(width: 100%, height: 100%, radius: 2mm, inset: if area.kind == "dial" { 0mm } else { 2.5mm },
  ..if area.kind in ("well", "slots") { (fill: white, stroke: 0.6pt + accent.lighten(45%)) }, {
  let title = caps(area.title, weight: "bold", size: 11pt, fill: accent)
  let head = [#title \ #text(size: if area.kind == "text" { 9.5pt } else { 8.5pt }, area.says)]
  if area.kind == "dial" {
    grid(rows: (auto, 1fr), columns: 1fr, row-gutter: 1.5mm, align(center)[#title #text(size: 8pt, area.says)], dial(area))
  } else if area.kind == "slots" {
    grid(rows: (1fr, auto), columns: 1fr, row-gutter: 2.5mm, grid(columns: (1fr,) * area.values.len(), rows: 1fr, gutter: 2mm, ..area.values.map(value => block(
      width: 100%, height: 100%, radius: 1.5mm, fill: accent.lighten(88%), align(center + horizon, text(size: 24pt, weight: "bold", fill: accent)[#text(size: 12pt)[▲] \ #value])))), head)
  } else {
    head
    if area.kind == "table" { table(columns: (auto,) + (1fr,) * (calc.quo(area.values.len(), 2) - 1), align: center, stroke: hairline, fill: white, inset: (x: 1mm, y: 2mm), ..area.values) }
  }
})

#let mat(it) = block(width: 189mm, height: 126mm, radius: 3mm, clip: true, fill: card-paper, stroke: 1.2pt + card-edge, {
  set align(left + top)
  let edge(labels, sign) = grid(columns: (1fr,) * labels.len(), rows: 8mm, fill: card-edge, align: center + horizon, stroke: (x: 0.6pt + card-paper),
    ..labels.map(label => text(fill: gilt, weight: "bold")[#text(size: 7pt, sign) #caps(label, size: 11pt)]))
  let areas = grid(columns: 1fr, rows: (1fr,) * it.rows.len(), gutter: 3mm, ..it.rows.map(row => grid(columns: (1fr,) * row.len(), rows: 1fr, gutter: 3mm, ..row.map(mat-area))))
  let title = caps(it.title, size: 15pt, weight: "bold", fill: accent) + h(1fr) + box(fitted(110mm, 4mm, align(right, caps(typed(book.title), size: 9pt, fill: quiet))))
  grid(columns: 1fr, rows: (auto, 1fr, auto),
    if it.above != () { edge(it.above, [▲]) },
    pad(4mm, grid(columns: 1fr, rows: (auto, 1fr), row-gutter: 3mm, title, if it.holds == "" { areas } else {
      grid(columns: (calc.min(card-width, 80mm) + 2mm, 1fr), rows: 1fr, gutter: 3mm, block(width: 100%, height: 100%, radius: 2mm, inset: 8mm, fill: accent.lighten(88%),
        align(center + horizon, emph(it.holds))), areas)
    })),
    if it.below != () { edge(it.below, [▼]) })
})
#for some in book.mats.map(it => (mat(it),) * it.copies).sum(default: ()).chunks(2) {
  piece-sheet([Mats], [Lay cards along an edge, where its labels point. On a dial, turn a pointer token to the number; it starts at the gold one.], stack(spacing: 3mm, ..some))
}
