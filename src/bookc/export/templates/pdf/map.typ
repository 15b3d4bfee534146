// Maps and their legends. Every border and marker has a shape or a letter, so none depends on colour.
#let hues = (red: rgb("#c2362b"), green: rgb("#2f8a3e"), blue: rgb("#2466b8"), yellow: rgb("#d69e00"))
#let tints = ("#f8f3e7", "#eee6d3", "#f3efe9", "#e7e6d8").map(rgb)
#let borders = (
  open: "open", red: "red", green: "green", blue: "blue", yellow: "yellow",
  door: "door", locked: "locked door", gap: "gap: no way across", wall: "wall: no way across, no sight",
)
#let markers = (
  start: ("S", hues.green, "start"),
  enemies: ("E", hues.red, "enemies enter"),
  search: ("?", rgb("#8a6d1c"), "search"),
  scavenge: ("?", rgb("#8a6d1c"), "scavenge"),
  hiding: ("H", quiet, "hiding spot"),
  "point of interest": ("!", hues.blue, "point of interest"),
  objective: ("O", rgb("#b3541e"), "objective"),
  insight: ("i", rgb("#1b7f86"), "insight"),
  "rabbit hole": ("R", rgb("#8d3c8f"), "rabbit hole"),
  exit: ("X", ink, "exit"),
  action: ("A", accent, "action"),
)

#let token(sign, fill, size: 1.35em) = box(width: size, height: size, radius: size, fill: fill,
  align(center + horizon, text(size: size * 0.72, weight: "bold", fill: white, sign)))
#let marker(name) = token(..markers.at(name).slice(0, 2))

#let border(from, to, kind, weight) = {
  let stretch(paint, width, ..more) = place(line(start: from, end: to, stroke: (paint: paint, thickness: width * weight, ..more.named())))
  let sign(letter, paint) = place(
    dx: (from.at(0) + to.at(0)) / 2 - 4.5 * weight, dy: (from.at(1) + to.at(1)) / 2 - 4.5 * weight,
    block(width: 9 * weight, height: 9 * weight, fill: white, stroke: weight + paint, radius: weight,
      align(center + horizon, text(size: 7 * weight, weight: "bold", fill: paint.darken(25%), letter))),
  )
  if kind == "open" { stretch(quiet, 0.8, dash: (2 * weight, 2.5 * weight)) }
  else if kind == "edge" { stretch(ink, 1.5, cap: "square") }
  else if kind == "wall" { stretch(ink, 4.2, cap: "square") }
  else if kind == "gap" { stretch(ink, 4.6); stretch(white, 3) }
  else if kind in hues { stretch(hues.at(kind), 2.6); sign(upper(kind.first()), hues.at(kind)) }
  else { stretch(ink, 4.2, dash: (1.2 * weight, 1.2 * weight)); sign(if kind == "door" { "D" } else { "L" }, ink) }
}

#let draw-map(map, width, height) = {
  let cell = calc.min(map-cell, width / map.columns, height / map.rows)
  let (weight, roomy) = (calc.min(1pt, cell / 34), cell >= 13mm)
  let signs(space) = space.markers.map(marker).join(h(0.15em, weak: true))
  let caption(space) = [#typed(space.name)#if space.link != none [ \ #span(space.link)]]
  let kinds = map.edges.map(edge => edge.last())
  if map.title != "" { block(sticky: true, width: 100%, align(center, caps(typed(map.title), fill: accent))) }
  align(center, block(width: cell * map.columns, height: cell * map.rows, breakable: false, above: 0.9em, below: 0.9em, {
    set align(left + top)
    for space in map.spaces {
      let fill = tints.at(space.tint)
      for (x, y, w, h) in space.patches {
        place(dx: x * cell, dy: y * cell, rect(width: w * cell, height: h * cell, fill: fill, stroke: 0.3pt + fill))
      }
    }
    for kind in ("edge", ..borders.keys()) {
      for (x1, y1, x2, y2, _) in map.edges.filter(edge => edge.last() == kind) {
        border((x1 * cell, y1 * cell), (x2 * cell, y2 * cell), kind, weight)
      }
    }
    for space in map.spaces {
      let (x, y, w, h) = space.label
      let words = if roomy [#text(size: if cell > 22mm { 11pt } else { 9.5pt }, style: "italic", caption(space))#if space.markers != () [ \ #signs(space)]] else {
        text(size: calc.min(9pt, cell * 0.55), weight: "bold", typed(space.letter))
      }
      place(dx: x * cell, dy: y * cell, block(width: w * cell, height: h * cell, align(center + horizon,
        fitted(w * cell - 10 * weight, h * cell - 10 * weight, align(center, words)))))
    }
  }))
  set text(size: 8.5pt)
  let sample(kind) = box(width: 24pt, height: 6pt, align(left + top, border((0pt, 3pt), (24pt, 3pt), kind, 0.85pt)))
  let legend = borders.pairs().filter(((kind, _)) => kind in kinds).map(((kind, name)) => box[#sample(kind) #h(1pt) #name])
  legend += markers.pairs().filter(((name, _)) => map.spaces.any(space => name in space.markers)).map(((name, it)) => box[#marker(name) #it.last()])
  block(width: 100%, below: 0.9em, align(center, legend.join(h(1.1em, weak: true))))
  if not roomy {
    block(below: 0.9em, map.spaces.map(space => [*#typed(space.letter)*~#typed(space.name) #signs(space) #if space.link != none { span(space.link) }]).join(h(1em, weak: true)))
  }
}
