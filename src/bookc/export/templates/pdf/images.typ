// One page for each of `book.images`, as large as what it shows.
#set page(width: auto, height: auto, margin: 0mm, fill: none)
#let map-side = 250mm

#for it in book.images {
  if it.shows == "map" {
    let width = map-side * calc.min(1, it.of.width / it.of.height)
    page(fill: white, block(width: calc.max(width, 80mm), stack(align(center, map-picture(it.of, map-side, map-side)), pad(3mm, map-legend(it.of)))))
  } else if it.shows in ("card", "back") {
    page(margin: bleed, fill: card-edge, if it.shows == "back" { back(it.of) } else {
      context if text-size(it.of) == none { report("long", it.index) }
      front(it.of)
    })
  } else {
    page(if it.shows == "token" { token(it.of) } else { standee-face(it.of) })
  }
}
