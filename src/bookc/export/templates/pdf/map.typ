// Puts names and icons over a map's picture, and sets its legend.
#let drawn(svg, ..size) = image(bytes(svg), format: "svg", ..size)
#let map-icons(map, space, size) = space.markers.map(name => box(drawn(map.icons.at(name).svg, width: size))).join(h(size / 12, weak: true))
// A space with too little room for its name shows its letter, and the legend has the rest.
#let is-cramped(space) = space.room.at(0) < 44 or space.room.at(1) < 30

#let map-label(map, space, unit) = context {
  let (paper, dark) = (rgb(map.palette.paper), rgb(map.palette.ink))
  let (wide, high) = space.room.map(side => calc.max(side - 14, side * 0.8) * unit)
  let size = calc.max(7.5pt, calc.min(12pt, 13 * unit))
  set text(size: size, fill: dark, weight: "semibold", hyphenate: false)
  set par(justify: false, leading: 0.35em)
  set align(center)
  let plate(body, ..width) = box(fill: paper, stroke: 0.05em + dark, radius: 0.25em, inset: (x: 0.45em, y: 0.35em), ..width, body)
  let name = [#typed(space.name)#if space.link != none [ \ #span(space.link)]]
  let body = if is-cramped(space) { plate(typed(space.letter)) } else {
    let longest = calc.max(0pt, ..space.name.split(" ").map(word => measure(text(size: size, word)).width))
    wide = calc.max(wide, calc.min(longest + size, 1.6 * wide))
    stack(spacing: size / 4, plate(name), ..if space.markers != () { (par(leading: 1pt, map-icons(map, space, size * 2.1)),) })
  }
  let (x, y) = space.point
  let shrunk = calc.min(1, calc.max(space.room.at(0) - 8, space.room.at(0) * 0.8) * unit / wide)
  place(dx: x * unit - wide / 2, dy: y * unit - high / 2, block(width: wide, height: high,
    align(center + horizon, scale(shrunk * 100%, fitted(wide, high, align(center, body))))))
}

// The map with its labels, as large as fits in the box.
#let map-picture(map, width, height) = {
  let unit = calc.min(width / map.width, height / map.height)
  let size = (width: map.width * unit, height: map.height * unit)
  block(..size, breakable: false, {
    set align(left + top)
    if map.art != none { place(image(map.art.file, ..size, fit: "stretch")) }
    place(drawn(map.svg, ..size))
    for space in map.spaces { place(block(..size, map-label(map, space, unit))) }
  })
}

#let map-legend(map) = {
  set text(size: 8.5pt)
  set par(justify: false)
  let entry(it, height) = box[#box(baseline: height / 2 - 0.3em, drawn(it.svg, height: height)) #typed(it.meaning)]
  let entries = map.borders.map(it => entry(it, 13pt)) + map.icons.values().map(it => entry(it, 13pt))
  block(width: 100%, align(center, entries.join(h(1.1em, weak: true))))
  let key = map.spaces.filter(is-cramped).map(space => [*#typed(space.letter)*~#typed(space.name)~#box(baseline: 0.25em, map-icons(map, space, 11pt)) #if space.link != none { span(space.link) }])
  if key != () { block(key.join(h(1em, weak: true))) }
}

#let draw-map(map, width, height) = {
  if map.title != "" { block(sticky: true, width: 100%, align(center, caps(typed(map.title), fill: accent))) }
  align(center, map-picture(map, calc.min(width, map-cell * (map.columns + 1)), height))
  map-legend(map)
}
