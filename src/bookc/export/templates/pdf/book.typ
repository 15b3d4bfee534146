// The book: its cover, how to play, the chapters and the record sheet.
#let gutter = 7mm
#let (sheet-width, sheet-height) = if book.paper == "a4" { (210mm, 297mm) } else { (8.5in, 11in) }
#let (text-width, text-height) = (sheet-width - 2 * margin, sheet-height - 2 * margin - 6mm)
#let column-width = (text-width - gutter) / 2
#set page(paper: book.paper, margin: (x: margin, y: margin + 3mm))
#set list(marker: text(fill: accent)[•], body-indent: 0.4em)
#set enum(body-indent: 0.4em)
#show heading: it => it.body

#let flourish(width) = box(grid(columns: (width, auto, width), column-gutter: 5pt, align: horizon,
  line(length: 100%, stroke: 0.6pt + accent), diamond(size: 7pt), line(length: 100%, stroke: 0.6pt + accent)))

#page(margin: 14mm, block(width: 100%, height: 100%, stroke: 2pt + accent, inset: 2mm,
  block(width: 100%, height: 100%, stroke: 0.5pt + accent, inset: 16mm, align(center, {
    v(1fr)
    caps(kind-of-book, size: 14pt, fill: accent)
    v(8mm)
    fitted(140mm, 55mm, text(size: 42pt, par(leading: 0.45em, typed(book.title))))
    v(7mm)
    flourish(28mm)
    v(1fr)
    if cover-art == none { emblem(book.title, 42mm, accent) } else { image(cover-art, width: 100%, height: 100mm, fit: "contain") }
    v(1.4fr)
    if book.packs != () { fitted(140mm, 14mm, text(size: 12pt, style: "italic")[with #book.packs.map(typed).join(", ")]) }
    if book.sealed { block(above: 3mm, caps([Edition #book.seed: use the cards of the same edition], size: 9pt, fill: quiet)) }
  }))))

// The head of a sheet says which pages are on it, as in a dictionary.
#set page(
  header: context {
    let sheet = here().page()
    let marks = query(<chapter>).filter(mark => mark.location().page() <= sheet)
    let begun = marks.filter(mark => mark.location().page() == sheet)
    let carried = marks.len() > begun.len() and (begun == () or begun.first().location().position().y > margin + 12mm)
    let keys = (if carried { (marks.at(-begun.len() - 1),) } else { () } + begun).map(mark => mark.value).filter(key => key != "")
    set text(size: 8.5pt, fill: quiet)
    grid(columns: (1fr, auto), column-gutter: gutter, align: bottom, fitted(110mm, 4mm, caps(typed(book.title))),
      if keys != () { text(size: 11pt, weight: "bold", fill: accent, (keys.first(), keys.last()).dedup().join(" – ")) })
  },
  footer: context align(center, text(size: 7.5pt, fill: quiet)[sheet #counter(page).display()]),
)

#let banner(key, title, kicker) = block(width: 100%, below: 0.9em, stroke: (bottom: 1.2pt + accent), inset: (bottom: 3mm), sticky: true, {
  [#metadata(key)<chapter>]
  let name = {
    if kicker != "" { block(below: 0.75em, caps(typed(kicker), size: 10pt, fill: accent)) }
    text(size: 21pt, weight: "regular", heading(typed(if title == "" { "Page " + key } else { title })))
  }
  let name = if title.len() + kicker.len() > 120 { fitted(text-width - 40mm, 30mm, name) } else { name }
  if key == "" { name } else {
    grid(columns: (auto, 1fr), column-gutter: 4mm, align: horizon,
      box(fill: accent, radius: 2pt, height: 11.5mm, inset: (x: 3.6mm), align(horizon, text(size: 21pt, weight: "bold", fill: white, key))), name)
  }
})

#let entry(it) = block(width: 100%, above: 1.25em, below: 1.25em, {
  block(sticky: true, below: 0.65em, width: 100%)[
    #box(fill: accent, radius: 2pt, inset: (x: 0.4em), outset: (y: 0.25em), text(weight: "bold", fill: white, it.name))#label(it.name)
    #h(0.25em)
    #text(weight: "semibold", style: "italic", fill: accent, typed(it.heading))
    #box(width: 1fr, baseline: -0.25em, line(length: 100%, stroke: hairline))
  ]
  draw-lines(it.lines)
})

#let panel(it) = block(width: 100%, fill: wash, radius: 3pt, inset: 0.8em, above: 0.8em, below: 0.8em, {
  block(sticky: true, caps(it.title, weight: "bold", fill: accent, size: 1.1em))
  draw-lines(it.lines)
})

// Sets parts in two columns of about one height, which Typst can't do by itself, and keeps each part whole.
// One that is too tall for a column runs on, at the width of the sheet.
#let in-columns(head, parts, above: 11mm) = context {
  let column(part) = block(width: column-width, part)
  // Typst keeps a layout of every link for each of its passes, and links take no room.
  let heights = parts.map(part => measure({ show link: it => it.body; column(part) }).height + 1.3 * body-size)
  let height-of(from, to) = heights.slice(from, to).sum(default: 0pt)
  let filled(from, room) = {
    let to = from
    while to < parts.len() and height-of(from, to + 1) <= room { to += 1 }
    to
  }
  let (from, head, above) = (0, head, above)
  if parts == () { block(above: above, width: 100%, head) }
  for _ in parts {
    if from == parts.len() { break }
    let head-height = measure(block(width: text-width, head)).height
    let room = text-height - head-height - body-size
    let to = filled(filled(from, room), room)
    let wide(part) = pad(x: 12%, text(size: if parts.len() == 1 { 1.06em } else { 1em }, part))
    if to == from {
      block(above: above, width: 100%, sticky: true, breakable: head-height > text-height, head)
      wide(parts.at(from))
      to += 1
    } else {
      let split = range(from + 1, to + 1).rev().sorted(key: at => calc.max(height-of(from, at), height-of(at, to))).first()
      block(above: above, width: 100%, breakable: false, head + if parts.len() == 1 { wide(parts.first()) } else {
        columns(2, gutter: gutter, column(parts.slice(from, split).join()) + colbreak() + column(parts.slice(split, to).join()))
      })
    }
    (from, head, above) = (to, [], 1.3em)
  }
}

#let topic((title, body)) = block(width: 100%, above: 1.1em, below: 1.1em, block(sticky: true, caps(title, weight: "bold", fill: accent, size: 1.1em)) + body)
#let advice = (
  ([Entries], [Read only what you are sent to. Entry *3-2* is on page 3, whose number heads its sheet; a letter stands for a part of its own. Read the black text aloud, and do what follows a #pointer. Read what stands under a #diamond() only if it applies, and then carry on below.]),
  ([Finding your way], [*Go to* an entry, and leave this one for good. *Read* an entry *and come back,* keeping a finger here. *Turn to* a page, and begin a new visit there: move your bookmark, and take out every finger.]),
  ([The record sheet], [Names in #term[small capitals] are kept there. Tick what you gain, and rub out what you lose. A track starts at its heavy ring, and stops at its ends. To wipe a part of the sheet, put everything in it back as it began.]),
  ([Choices], [A choice is open only if all that stands in its brackets can be met. To *pay,* lower that track; you can't pay what isn't there. *Once* #tick-box("1") means that it is open only while that box on the record sheet is empty: tick the box as you take it.]),
  ([Gaps in the story], [For #blank[a name], say what the record sheet shows. In #aside[\[if …:] this #aside[| otherwise:] that#aside[\]], read whichever applies.]),
  ..own-advice,
  ..if book.chapters.any(chapter => chapter.key == "A") { (([Riddles], [Agree on an answer, and add up its letters, ignoring capitals and accents. Most of the sums that you can look up are decoys.]),) },
)
#in-columns(banner("", "How to Play", "") + block(below: 1.3em, text(size: 1.1em, style: "italic", needs)), advice.map(topic))
#block(width: 100%, fill: wash, radius: 3pt, inset: 1em, above: 1.5em, align(center, text(size: 1.25em)[Begin at #spans(book.opening).]))

#let contents = book.chapters.map(chapter => {
  let key = text(weight: "bold", fill: accent, chapter.key)
  grid(columns: (auto, 1fr), column-gutter: 0.6em, box(width: calc.max(1.6, 0.55 * chapter.key.len()) * 1em, align(right, key)),
    link(label("part " + chapter.key), typed(if chapter.title == "" { "Page " + chapter.key } else { chapter.title })))
})
#block(above: 9mm, sticky: true, caps("Contents", weight: "bold", fill: accent, size: 1.1em))
#grid(columns: (1fr,) * 3, column-gutter: gutter, ..contents.chunks(calc.ceil(contents.len() / 3)).map(array.join))

#if summary != () {
  pagebreak()
  in-columns(banner("", "The Rules in Brief", ""), summary.map(topic))
}
#pagebreak()

#for chapter in book.chapters {
  let head = [#banner(chapter.key, chapter.title, chapter.kicker)#label("part " + chapter.key)]
  head += draw-lines(chapter.lead)
  let (panels, entries) = (chapter.panels.map(panel), chapter.passages.map(entry))
  let opening = if chapter.page { calc.min(1, entries.len()) } else { 0 }
  if chapter.page and chapter.maps != () {
    // The map, and what players consult as they play, share a sheet. The entries come after it.
    let left = panels.slice(0, -1) + entries.slice(0, opening)
    let below = grid(columns: (1fr, 1fr), column-gutter: gutter, left.join(), panels.last())
    pagebreak(weak: true)
    context {
      let spare = text-height - measure(block(width: text-width, head + below)).height - 22mm
      let least = text-height * if chapter.maps.first().rows > 8 { 0.7 } else { 0.36 }
      let map = draw-map(chapter.maps.first(), text-width - 2mm, calc.max(spare, least))
      if spare >= least { head + map + below } else { in-columns(head + map, (..left, panels.last())) }
    }
    in-columns([], entries.slice(opening), above: 1.5em)
  } else {
    for map in chapter.maps { head += draw-map(map, text-width - 2mm, text-height * if map.rows > 8 { 0.6 } else { 0.28 }) }
    in-columns(head + v(0.5em), if chapter.page { entries.slice(0, opening) + panels + entries.slice(opening) } else { entries + panels })
  }
}

#let record = {
  set par(leading: 0.75em)
  for part in book.record {
    let ticks = part.fields.filter(it => it.kind == "tick").map(it => tick(term(typed(it.name))))
    let rows = part.fields.filter(it => it.kind != "tick").map(it => (term(typed(it.name)), if it.kind == "track" { track(it) } else if it.kind == "ticks" {
      it.values.map(value => if value.len() < 40 { box(tick(typed(value))) } else { tick(typed(value)) }).join(h(1.1em, weak: true))
    } else [#box(width: 1fr, height: 1.2em, stroke: (bottom: hairline)) #text(size: 0.85em, style: "italic", fill: quiet, it.hint)]))
    let square(name) = box(width: 7.5mm, height: 7.5mm, stroke: 0.6pt + ink, radius: 1pt, inset: 2pt, align(left + top, text(size: 7pt, weight: "bold", name)))
    if part.boxes != () { rows.push((term[boxes], par(leading: 0.4em, part.boxes.map(square).join(h(0.4em, weak: true))))) }
    block(width: 100%, stroke: 0.6pt + accent, radius: 3pt, inset: 0.9em, above: 1.1em, {
      block(sticky: true, below: 0.9em)[#caps(part.title, weight: "bold", fill: accent, size: 1.15em) #h(1fr) #text(size: 0.9em, style: "italic", fill: quiet, part.hint)]
      if ticks != () { block(below: 0.9em, grid(columns: (1fr,) * 3, gutter: 0.75em, ..ticks)) }
      if rows != () { grid(columns: (28mm, 1fr), gutter: 0.8em, align: horizon, ..rows.flatten()) }
    })
  }
}
#if book.record != () {
  pagebreak(weak: true)
  banner("", "Record Sheet", "Copy this, and use a pencil")
  // It is to be copied, so it shrinks a little rather than spill on to another sheet.
  context {
    let room = text-height - 20mm
    let zoom = (1.1, 1.2, 1.3).find(zoom => measure(block(width: text-width * zoom, record)).height <= room * zoom)
    if zoom == none or measure(block(width: text-width, record)).height <= room { record } else {
      scale(100% / zoom, reflow: true, block(width: text-width * zoom, record))
    }
  }
}
