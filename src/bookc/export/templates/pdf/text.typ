// Draws the lines of a passage or a card. The writer's words arrive as strings, so they are never markup.
#let wash = accent.lighten(93%)
#set document(title: book.title, date: none)
#set text(font: fonts, size: body-size, fill: ink, lang: language, hyphenate: false, overhang: false)
#set par(leading: 0.55em, spacing: 0.7em)
#set block(spacing: 0.7em)

// A long word may break anywhere. In a box, it does so only if no line could hold it.
// Spaces after an opening bracket, or before a closing sign, allow no break, and so don't end a word.
#let long-word = regex(`(?:[(\[{] +|[^ \n]| +[!?.,:;)\]}/—]){14,}`.text)
#let sign = regex("[[:punct:]\u{a0}\u{2010}-\u{205e}]")
#let may-break = h(0.001pt)
#let typed(words) = {
  let from = 0
  for found in words.matches(long-word) {
    let pieces = found.text.clusters()
    // No line may begin with a closing sign, unless it is in a box.
    if found.text.matches(sign).len() > 8 { pieces = pieces.map(piece => if sign in piece { box(piece) } else { piece }) }
    let broken = pieces.chunks(if pieces.len() > 40 { 3 } else { 7 }).map(array.join).join(may-break)
    [#words.slice(from, found.start)#if pieces.len() > 40 { broken } else { box(broken) }]
    from = found.end
  }
  [#words.slice(from)]
}

#let caps(words, ..style) = text(tracking: 0.06em, ..style, smallcaps(all: true, words))
#let tick-box(name) = box(inset: (x: 0.08em), box(
  stroke: 0.6pt + ink, radius: 1pt, inset: (x: 0.3em), outset: (top: 0.26em, bottom: 0.22em),
  text(size: 0.8em, weight: "bold", style: "normal", fill: ink, name),
))
#let styles = (
  emphasis: body => text(style: "italic", body),
  strong: body => text(weight: "bold", body),
  term: body => text(weight: "semibold", smallcaps(body)),
  aside: body => text(size: 0.9em, fill: accent, body),
  blank: body => text(fill: accent)[⟨#smallcaps(body)⟩],
)

#let (term, aside, blank) = styles

#let span(it) = if type(it) == str { typed(it) } else if "box" in it { tick-box(it.box) } else if "to" in it {
  link(label(it.to), box(text(weight: "bold", style: "normal", fill: accent, it.text)))
} else {
  it.styles.fold(typed(it.text), (body, style) => styles.at(style)(body))
}
#let spans(all) = {
  let unbroken = 0
  for it in all {
    let words = if type(it) == str { it } else { it.at("text", default: " ") }
    if unbroken > 20 and words.match(regex(`^\w`.text)) != none { may-break; unbroken = 0 }
    unbroken = words.split(" ").last().len() + if " " in words { 0 } else { unbroken }
    span(it)
  }
}

// Shrinks what would not fit in a frame.
#let fitted(width, height, body) = context {
  let found = (1, 1.25, 1.6, 2.2, 3.2, 5, 8).find(zoom => measure(block(width: width * zoom, body)).height <= height * zoom)
  let zoom = if found == none { calc.max(8, measure(block(width: width * 8, body)).height / height) } else { found }
  if zoom == 1 { block(width: width, body) } else { scale(100% / zoom, reflow: true, block(width: width * zoom, body)) }
}

#let bullet(sign, body) = pad(left: 1em, place(dx: -1em, text(fill: accent, sign)) + body)
#let pointer = box(baseline: -0.08em, polygon(fill: accent, (0em, 0em), (0.42em, 0.25em), (0em, 0.5em)))
#let diamond(size: 0.5em, fill: accent) = box(polygon(fill: fill, (size / 2, 0pt), (size, size / 2), (size / 2, size), (0pt, size / 2)))
#let ring = box(circle(radius: 0.22em, stroke: 0.7pt + accent))
#let marked(sign, body) = block(width: 100%, inset: (left: 0.95em), place(dx: -0.95em, dy: 0.1em, sign) + body)

// A rosette that is a title's own.
#let emblem(title, radius, paint) = {
  let sum = array(bytes(title)).fold(7, (sum, byte) => calc.rem(sum * 31 + byte, 100003))
  let (petals, slim) = (10 + 2 * calc.rem(sum, 6), 0.2 + 0.05 * calc.rem(calc.quo(sum, 6), 6))
  block(width: 2 * radius, height: 2 * radius, {
    for (reach, shade) in ((1, paint.lighten(45%)), (0.62, paint)) {
      for petal in range(petals) {
        place(center + horizon, rotate(180deg * petal / petals,
          ellipse(width: 2 * radius * reach, height: 2 * radius * reach * slim, stroke: 0.45pt + shade)))
      }
    }
    place(center + horizon, diamond(size: radius * 0.13, fill: paint))
  })
}

#let picture(it) = layout(room => {
  let art = image(it.file, width: room.width, alt: it.spans.first())
  let tallest = 1.1 * room.width
  align(center, if measure(art).height > tallest { image(it.file, height: tallest, alt: it.spans.first()) } else { art })
})

#let draw-line(it) = {
  let words = spans(it.spans)
  let kind = it.kind
  let body = if kind == "prose" {
    block(width: 100%, spacing: 0.9em, text(size: 1.04em, words))
  } else if kind == "note" {
    block(width: 100%, fill: wash, inset: 0.55em, radius: 2pt, text(size: 0.95em, style: "italic", words))
  } else if kind in ("do", "way") {
    marked(pointer, text(size: 0.94em, fill: accent.darken(35%), words))
  } else if kind == "case" {
    marked(diamond(), text(size: 0.94em, fill: accent.darken(35%), words))
  } else if kind == "ask" {
    block(width: 100%, text(size: 0.97em, fill: accent.darken(35%), words))
  } else if kind == "row" {
    let edge = if it.cells != () [#box(width: 1fr, inset: (x: 0.25em), line(length: 100%, stroke: (paint: quiet, thickness: 0.5pt, dash: "dotted")))#sym.wj#spans(it.cells.first())]
    marked(ring, text(size: 0.94em, words + edge))
  } else if kind == "ending" {
    block(width: 100%, stroke: (y: 0.6pt + accent), inset: 0.55em, above: 0.8em, align(center)[
      #caps(spans(it.cells.first()), fill: accent, weight: "bold")
      #if it.spans != () [\ #text(size: 1.15em, style: "italic", words)]
    ])
  } else if kind == "picture" {
    block(width: 100%, sticky: true, picture(it)) + align(center, text(size: 0.85em, style: "italic", fill: quiet, words))
  } else if kind == "table" {
    let cell(all) = box(stroke: hairline, inset: (x: 0.3em, y: 0.25em), radius: 1pt, spans(all))
    block(width: 100%, par(leading: 0.25em, text(size: 0.85em, it.cells.map(cell).join(h(0.25em, weak: true)))))
  } else {
    block(width: 100%, text(size: 0.94em, words))
  }
  // Past five levels, a number stands in for the indentation.
  if it.depth > 5 { body = place(dx: -0.75em, text(size: 0.6em, fill: quiet, str(it.depth))) + body }
  for _ in range(calc.min(it.depth, 5)) {
    body = pad(left: 0.25em, block(width: 100%, stroke: (left: hairline), inset: (left: 0.8em), outset: (y: 0.35em), body))
  }
  body
}

// A heading stays with what it heads, and a riddle with its tables.
#let draw-lines(all) = for (index, it) in all.enumerate() {
  let next = all.at(index + 1, default: none)
  let is-riddle = all.at(index + 2, default: (kind: none)).kind == "table" and next.kind == "ask"
  let heads = next != none and (next.depth > it.depth or it.kind == "ask" or "table" in (it.kind, next.kind) or is-riddle)
  if heads { block(sticky: true, draw-line(it)) } else { draw-line(it) }
}

#let empty-box = box(width: 1.15em, height: 1.15em, stroke: 0.6pt + ink, radius: 1pt, baseline: 0.22em)
#let tick(name) = [#empty-box#sym.wj#h(0.35em)#sym.wj#name]
#let track(it) = {
  let outline(index) = if index == it.starts { 1.4pt + accent } else { hairline }
  if it.values.len() > 16 and it.values.all(value => value.len() < 3) {
    grid(columns: (1fr,) * 31, ..it.values.enumerate().map(((index, value)) => box(
      width: 92%, stroke: outline(index), radius: 0.7em, inset: (y: 0.36em), align(center, text(size: 0.75em, value)))))
  } else {
    it.values.enumerate().map(((index, value)) => box(
      stroke: outline(index), radius: 0.7em, inset: (x: 0.38em, y: 0.34em), text(size: 0.9em, typed(value)),
    )).join(h(0.22em, weak: true))
  }
}
