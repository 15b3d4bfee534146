// The book: its cover, how to play, the chapters and the record sheet.
#let gutter = 7mm
#let (sheet-width, sheet-height) = if book.paper == "a4" { (210mm, 297mm) } else { (8.5in, 11in) }
#let (text-width, text-height) = (sheet-width - 2 * margin, sheet-height - 2 * margin - 6mm)
#let column-width = (text-width - gutter) / 2
// As near the edge as a desk printer goes. A map keeps further from the binding.
#let (printable, binding) = (8mm, 12mm)
#let only-packs = book.only_packs
// A long book is set in volumes, which bookc joins. With --only-packs, some entries are elsewhere: in the book.
#let (volume, elsewhere) = (book.at("volume", default: none), book.at("elsewhere", default: (:)))
#let in-volumes = volume != none
#let is-front = not in-volumes or volume.sheet == 1
#let listing = if in-volumes { volume.contents } else { book.chapters }
#let target(name, body) = if in-volumes { link("bookc-here:" + name, body) } else [#body#label(name)]
#show: body => if not in-volumes and elsewhere.len() == 0 { body } else {
  show link: it => if type(it.dest) != label { it } else if str(it.dest) in elsewhere { it.body } else if in-volumes {
    link("bookc-to:" + str(it.dest), it.body)
  } else { it }
  body
}
#set page(paper: book.paper, margin: (x: margin, y: margin + 3mm), bleed: bleed)
#set columns(gutter: gutter)
#set list(marker: text(fill: accent)[•], body-indent: 0.4em)
#set enum(body-indent: 0.4em)
#show heading: it => it.body

#let flourish(width) = box(grid(columns: (width, auto, width), column-gutter: 5pt, align: horizon,
  line(length: 100%, stroke: 0.6pt + accent), diamond(size: 7pt), line(length: 100%, stroke: 0.6pt + accent)))

#let cover = page(margin: printable + 1mm, fill: if bleed > 0mm { accent } else { auto }, block(width: 100%, height: 100%, fill: accent, inset: 5mm,
  block(width: 100%, height: 100%, stroke: 0.8pt + accent.lighten(60%), inset: 14mm, align(center, {
    v(0.6fr)
    block(width: 100%, fill: rgb("#fbf7ee"), radius: 3pt, inset: 2mm, block(width: 100%, stroke: 0.6pt + accent, inset: (y: 10mm), {
      caps(if only-packs [An addition to] else { kind-of-book }, size: 14pt, fill: accent)
      v(5mm)
      fitted(134mm, 50mm, text(size: if only-packs { 26pt } else { 42pt }, par(leading: 0.45em, typed(book.title))))
      v(5mm)
      flourish(28mm)
      if book.packs != () {
        let packs = book.packs.map(typed).join(", ")
        v(4mm)
        if only-packs { fitted(134mm, 30mm, text(size: 36pt, packs)) } else { fitted(134mm, 14mm, text(size: 13pt, style: "italic")[with #packs]) }
      }
    }))
    v(1fr)
    if cover-art == none { emblem(book.title, 48mm, accent.lighten(70%)) } else { image(cover-art, width: 100%, height: 100mm, fit: "contain") }
    v(1fr)
    if book.sealed { caps([Edition #book.seed: use the cards of the same edition], size: 10pt, fill: accent.lighten(85%)) }
  }))))
#if is-front { cover }

// The head of a sheet says which pages are on it, as in a dictionary.
#let sheets-before = if in-volumes { volume.sheet - 1 } else { 0 }
#let running-title = fitted(110mm, 4mm, caps(typed(book.title), size: 8.5pt, fill: quiet))
#let sheet-head(keys) = grid(columns: (1fr, auto), column-gutter: gutter, align: bottom, running-title, text(size: 11pt, weight: "bold", fill: accent, keys))
#set page(
  header: context {
    let (sheet, keys) = (here().page(), ())
    let earlier = query(selector(<chapter>).before(here())).at(-1, default: none)
    for mark in query(selector(<chapter>).after(here())) {
      let at = mark.location().position()
      if at.page > sheet { break }
      if keys == () and at.x < sheet-width / 2 and at.y < margin + 12mm { earlier = none }
      keys.push(mark.value)
    }
    keys = (if earlier != none { (earlier.value,) } + keys).filter(key => key != "")
    sheet-head(if keys != () { (keys.first(), keys.last()).dedup().join(" – ") })
  },
  footer: context align(center, text(size: 7.5pt, fill: quiet)[sheet #(here().page() + sheets-before)]),
)

#let title-of(chapter) = if chapter.title == "" { "Page " + chapter.key } else { chapter.title }
#let page-number(key, size) = box(fill: accent, radius: 2pt, height: 1.55 * size, inset: (x: 0.48 * size), align(horizon, text(size: size, weight: "bold", fill: white, key)))
#let banner(key, title, kicker, size: 21pt, width: text-width, name-for-links: none) = block(
  width: 100%, above: 2.2em, below: 0.9em, stroke: (bottom: 1.2pt + accent), inset: (bottom: 0.48 * size), sticky: true, breakable: false, {
  [#metadata(key)<chapter>]
  let name = {
    if kicker != "" { block(below: 0.32 * size, caps(typed(kicker), size: 10pt, fill: accent)) }
    text(size: size, weight: "regular", heading(par(leading: 0.4em, typed(title))))
  }
  let name = if title.len() + kicker.len() > 90 { fitted(width - 25mm, 24mm, name) } else { name }
  if key == "" { name } else {
    grid(columns: (auto, 1fr), column-gutter: 0.5 * size, align: horizon, target(name-for-links, page-number(key, size)), name)
  }
})
#let chapter-head(chapter, ..style) = {
  banner(chapter.key, title-of(chapter), chapter.kicker, name-for-links: "part-" + chapter.key, ..style)
  if chapter.lead != () { block(width: 100%, sticky: true, draw-lines(chapter.lead)) }
}

// A short entry is kept whole. Counting its characters costs far less memory than measuring it.
#let is-short(lines, most: 450) = {
  let size = 0
  for it in lines {
    size += if it.kind in ("picture", "table") { 600 } else { 30 }
    for part in it.spans { size += if type(part) == str { part.len() } else { part.at("text", default: "").len() } }
  }
  size < most
}
#let entry(it) = block(width: 100%, above: 1.25em, below: 1.25em, breakable: not is-short(it.lines), {
  block(sticky: true, below: 0.65em, width: 100%)[
    #target(it.name, box(fill: accent, radius: 2pt, inset: (x: 0.4em), outset: (y: 0.25em), text(weight: "bold", fill: white, it.name)))
    #h(0.25em)
    #text(weight: "semibold", style: "italic", fill: accent, typed(it.heading))
    #box(width: 1fr, baseline: -0.25em, line(length: 100%, stroke: hairline))
  ]
  draw-lines(it.lines)
})

#let panel-title(it) = block(sticky: true, caps(typed(it.title), weight: "bold", fill: accent, size: 1.1em))
#let panel(it) = block(width: 100%, fill: wash, radius: 3pt, inset: 0.8em, above: 0.8em, below: 0.8em, breakable: not is-short(it.lines, most: 1100), panel-title(it) + draw-lines(it.lines))

// Typst can't balance columns. These measure whole parts, and share them between two.
// Links take no room, and without them one measurement serves for every pass.
#let height-at(width, size, part) = measure({ show link: it => it.body; set text(size: size); block(width: width, part) }).height
#let balanced(heights, gap) = {
  let (total, left, best) = (heights.sum(default: 0pt) + gap * heights.len(), 0pt, (at: 0, height: 0pt))
  for (index, height) in heights.enumerate() {
    left += height + gap
    let taller = calc.max(left, total - left) - gap
    if index == 0 or taller <= best.height { best = (at: index + 1, height: taller) }
  }
  best
}
#let side-by-side(parts, at, gap) = grid(columns: (1fr, 1fr), column-gutter: gutter,
  ..(parts.slice(0, at), parts.slice(at)).map(column => stack(spacing: gap, ..column.map(block.with(width: 100%)))))
#let in-columns(parts, grown: 1) = context {
  let split(size) = balanced(parts.map(height-at.with(column-width, size)), 1.3 * size)
  let size = if split(grown * body-size).height < text-height - 20mm { grown * body-size } else { body-size }
  set text(size: size)
  side-by-side(parts, split(size).at, 1.3 * size)
}

#let topic((title, body)) = block(width: 100%, above: 1.1em, below: 1.1em, block(sticky: true, caps(title, weight: "bold", fill: accent, size: 1.1em)) + body)
#let advice = (
  ([Entries], [Read only what you are sent to. Entry *3-2* is on page 3, whose number heads its sheet; a letter stands for a part of its own. Read the black text aloud, and do what follows a #pointer. Read what stands under a #diamond() only if it applies, and then carry on below.]),
  ([Finding your way], [*Go to* an entry, and leave this one for good. *Read* an entry *and come back,* keeping a finger here. *Turn to* a page, and begin a new visit there: move your bookmark, and take out every finger.]),
  ([The record sheet], [Names in #term[small capitals] are kept there. Tick what you gain, and rub out what you lose. A track starts at its heavy ring, and stops at its ends. To wipe a part of the sheet, put everything in it back as it began.]),
  ([Choices], [A choice is open only if all that stands in its brackets can be met. To *pay,* lower that track; you can't pay what isn't there. *Once* #tick-box("1") means that it is open only while that box on the record sheet is empty: tick the box as you take it.]),
  ([Gaps in the story], [For #blank[a name], say what the record sheet shows. In #aside[\[if …:] this #aside[| otherwise:] that#aside[\]], read whichever applies.]),
  ..if book.has_keeper { (([The keeper], [This book has secrets, so one of you is its keeper, who alone reads it and makes no guess or choice that a secret bears on. Names with a † are on the keeper’s sheet, which nobody else may see. The keeper changes, checks and wipes them in silence, rolls for them out of sight, and reads out only the text and the choices that apply. Beside a map, cover the text with a sheet of paper.]),) },
  ..own-advice,
  ..if listing.any(chapter => chapter.key == "A") { (([Riddles], [Agree on an answer, and add up its letters, ignoring capitals and accents. Most of the sums that you can look up are decoys.]),) },
)
#let pack-advice = (
  ([With the book], [Keep this beside the book, as it was printed with the same options. Before you read an entry or a page, look for its number here. An entry that isn't here is in the book.]),
  ([What it changes], [New pages and entries have numbers that the book doesn't use. Where an entry or a list here *replaces the book's,* pencil a mark beside the old one. If there is a record sheet at the back, use it in place of the book's.]),
)
#if is-front and only-packs {
  banner("", "Using This Pack", "")
  in-columns(pack-advice.map(topic))
}
#let has-rules = is-front and not book.at("same_rules", default: false)
#if has-rules {
  banner("", "How to Play", if only-packs { "Replaces the book's" } else { "" })
  block(below: 1.3em, text(size: 1.1em, style: "italic", needs))
  in-columns(advice.map(topic))
  block(width: 100%, fill: wash, radius: 3pt, inset: 1em, above: 1.5em, align(center, text(size: 1.25em)[Begin at #spans(book.opening).]))
}

#let contents = listing.map(chapter => {
  let key = text(weight: "bold", fill: accent, chapter.key)
  grid(columns: (auto, 1fr), column-gutter: 0.6em, box(width: calc.max(1.6, 0.55 * chapter.key.len()) * 1em, align(right, key)),
    link(label("part-" + chapter.key), typed(title-of(chapter))))
})
#if is-front and contents != () {
  block(above: 9mm, sticky: true, caps("Contents", weight: "bold", fill: accent, size: 1.1em))
  grid(columns: (1fr,) * 3, column-gutter: gutter, ..contents.chunks(calc.ceil(contents.len() / 3)).map(array.join))
}

#if has-rules and summary != () {
  // A long table of contents has run on to this sheet already.
  if listing.len() <= 36 { pagebreak() }
  banner("", "The Rules in Brief", "")
  in-columns(summary.map(topic), grown: 1.1)
}

// A map with its legend, on a left-hand sheet. It is turned if that makes it much larger.
#let map-sheet(chapter) = {
  let map = chapter.maps.first()
  let (wide, high) = (sheet-width - printable - binding, sheet-height - 2 * printable)
  let foot = grid(columns: (auto, 1fr), column-gutter: 3mm, align: horizon, page-number(chapter.key, 14pt), map-legend(map))
  let ways = ((wide, high), (high, wide)).map(((width, height)) => {
    let needs = measure(block(width: width, foot)).height
    let room = height - calc.min(needs, height / 3) - 2.5mm
    (width: width, height: height, room: room, unit: calc.min(width / map.width, room / map.height), fits: needs <= height / 3)
  })
  let is-turned = ways.last().unit > 1.08 * ways.first().unit
  let (width, height, room, unit, fits) = ways.at(int(is-turned))
  let body = block(width: width, height: height, align(center + horizon, stack(spacing: 2.5mm,
    ..if room - unit * map.height > 22mm { (fitted(width, 14mm, text(size: 24pt, fill: accent, typed(title-of(chapter)))), 5mm) },
    map-picture(map, width, room),
    if fits { block(width: width, foot) } else { fitted(width, height / 3, foot) },
  )))
  page(margin: (left: printable, right: binding, y: printable), header: none, footer: none, {
    report("map", chapter.key, int(unit.mm() * 1000))
    if is-turned { rotate(-90deg, reflow: true, body) } else { body }
  })
}

// The facing sheet has every panel, and as many of the entries as fit, in the largest of these sizes that fits them all.
#let sizes = (1.05, 1, 0.95, 0.9, 0.85, 0.8).map(share => share * body-size)
#let facing-height = text-height + 5mm
#let panel-inset = 3mm
#let panel-parts(panels) = for it in panels {
  let starts = range(it.lines.len()).filter(index => it.lines.at(index).depth == 0)
  for (from, to) in starts.zip(starts.slice(1) + (it.lines.len(),)) {
    (if from == 0 { panel-title(it) } + draw-lines(it.lines.slice(from, to)) + if to == it.lines.len() { v(0.4em) },)
  }
}
#let plan-facing(chapter) = {
  let room = facing-height - height-at(text-width, body-size, chapter-head(chapter)) - 8mm
  let (rules, entries) = (panel-parts(chapter.panels), chapter.passages.map(entry))
  let triggers-at = rules.len() - chapter.panels.last().lines.filter(it => it.depth == 0).len()
  let attempt(size) = {
    let lines = rules.map(height-at.with(column-width - panel-inset, size))
    let top = balanced(lines, 0.7 * size)
    // The triggers have a column to themselves, if that costs little.
    let apart = calc.max(..(lines.slice(0, triggers-at), lines.slice(triggers-at)).map(each => each.sum(default: 0pt) + 0.7 * size * (each.len() - 1)))
    if triggers-at > 0 and apart <= top.height + 3.5 * size { top = (at: triggers-at, height: apart) }
    let free = room - top.height - 2 * panel-inset
    let (heights, below, all) = ((), balanced((), 0pt), 0pt)
    for part in entries {
      let more = heights + (height-at(column-width, size, part),)
      all = balanced(more, 1.3 * size).height
      if all > free { break }
      (heights, below) = (more, balanced(more, 1.3 * size))
    }
    let fullness = (top.height + all * entries.len() / calc.max(1, calc.min(entries.len(), heights.len() + 1))) / (room - 2 * panel-inset)
    (size: size, rules: top, entries: below, count: heights.len(), room: room, spare: free - below.height, fullness: fullness)
  }
  let fits(plan) = plan.count == entries.len() and plan.spare >= 0pt
  // Each attempt costs memory, so the first one says where to look. Height goes roughly as the size to the power 1.6.
  let first = attempt(sizes.at(2))
  let likely = sizes.position(size => first.fullness * calc.pow(size / first.size, 1.6) <= 1)
  for size in sizes.slice(if likely == none { -1 } else { calc.min(likely, 3) }) {
    let plan = attempt(size)
    if fits(plan) { return plan }
  }
  // Small type is worth it only if it saves turning the sheet.
  if first.count > 0 { first } else { attempt(sizes.last()) }
}
#let facing-sheet(chapter, plan) = page(header: sheet-head(chapter.key), margin: (x: margin, top: margin + 3mm, bottom: margin - 2mm), {
  chapter-head(chapter)
  set text(size: plan.size)
  let rules = block(width: 100%, fill: wash, radius: 3pt, inset: panel-inset, side-by-side(panel-parts(chapter.panels), plan.rules.at, 0.7 * plan.size))
  if plan.spare < 0pt {
    report("shrunk", chapter.key)
    fitted(text-width, plan.room, rules)
  } else { block(above: 3mm, below: 4mm, breakable: false, rules) }
  side-by-side(chapter.passages.slice(0, plan.count).map(entry), plan.entries.at, 1.3 * plan.size)
  if plan.count < chapter.passages.len() {
    report("continued", chapter.key, plan.count)
    place(bottom + right, dy: 4mm, link(label("more-" + chapter.key), text(size: 9.5pt, fill: accent, style: "italic")[
      From entry #chapter.passages.at(plan.count).name on, see “Continued”, after the last map.]))
  } else if plan.spare > 24mm {
    place(bottom + center, block(height: plan.spare, align(horizon, emblem(chapter.title, calc.min(16mm, plan.spare / 2 - 6mm), accent.lighten(35%)))))
  }
})

// Chapters with no spread of their own run on in two columns.
#let flowing(chapter) = {
  for map in chapter.maps {
    place(auto, float: true, scope: "parent", clearance: 6mm, block(width: text-width, draw-map(map, text-width, text-height * if map.rows > 8 { 0.6 } else { 0.45 })))
  }
  chapter-head(chapter, size: 16pt, width: column-width)
  let (panels, entries) = (chapter.panels.map(panel), chapter.passages.map(entry))
  let opening = calc.min(1, entries.len())
  (if chapter.page { entries.slice(0, opening) + panels + entries.slice(opening) } else { entries + panels }).join()
}
#let continued(chapter, from) = {
  banner(chapter.key, title-of(chapter), "Continued", name-for-links: "more-" + chapter.key, size: 16pt, width: column-width)
  chapter.passages.slice(from).map(entry).join()
}
// A map must be on the left. What that leaves empty before it is ruled for notes.
#let ruled-lines(height) = for _ in range(int(height / 9mm)) { block(spacing: 0pt, width: 100%, height: 9mm, stroke: (bottom: hairline)) }
#let notes(height) = if height > 45mm { v(9mm); caps("Notes", weight: "bold", fill: accent, size: 1.1em); ruled-lines(height - 16mm) }
#let room-for-notes = block(width: 100%, height: 1fr, spacing: 0pt, layout(room => {
  let at = here().position()
  if at.x < sheet-width / 2 { place(dx: column-width + gutter, dy: margin + 3mm - at.y, block(width: column-width, ruled-lines(text-height))) }
  notes(room.height)
}))
#let to-the-left = {
  set page(header: sheet-head[Notes], background: pad(x: margin + bleed, ruled-lines(text-height)))
  pagebreak(weak: true, to: if is-front { "even" } else { "odd" })
}

#context {
  let last-spread = book.chapters.rev().find(chapter => chapter.page and chapter.maps != ())
  let (run, overflow, follows-a-spread) = ((), (), not is-front)
  if in-volumes { run = volume.continued.map(((chapter, from)) => continued(chapter, from)) }
  for chapter in book.chapters {
    if chapter.page and chapter.maps != () {
      if run != () { page(columns: 2, run.join() + room-for-notes) }
      if run != () or not follows-a-spread { pagebreak(weak: true); to-the-left }
      let plan = plan-facing(chapter)
      map-sheet(chapter)
      facing-sheet(chapter, plan)
      if plan.count < chapter.passages.len() and not in-volumes { overflow.push(continued(chapter, plan.count)) }
      (run, follows-a-spread) = (if chapter.key == last-spread.key { overflow } else { () }, true)
    } else { run.push(flowing(chapter)) }
  }
  if run != () { page(columns: 2, run.join()) }
}

#let record-of(parts) = {
  set par(leading: 0.75em)
  for part in parts {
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
#for (secret, title, kicker) in ((true, "Keeper’s Sheet", "Copy this, and show it to nobody"), (false, "Record Sheet", "Copy this, and use a pencil")) {
  let parts = book.record.filter(part => part.secret == secret)
  if parts == () { continue }
  let record = record-of(parts)
  pagebreak(weak: true)
  banner("", title, kicker)
  // It is to be copied, so it shrinks a little rather than spill on to another sheet.
  context {
    let room = text-height - 20mm
    let zoom = (1.1, 1.2, 1.3).find(zoom => measure(block(width: text-width * zoom, record)).height <= room * zoom)
    if zoom == none or measure(block(width: text-width, record)).height <= room { record } else {
      scale(100% / zoom, reflow: true, block(width: text-width * zoom, record))
    }
  }
}
