// The look of the book and the cards. A book's own theme.typ can take in this one and then redefine any name.
#let fonts = ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono")
#let language = "en"
#let body-size = 10.5pt
#let margin = 16mm
#let ink = rgb("#1f1c19")
#let accent = (story: rgb("#1d4e6b"), comanauts: rgb("#5a2f7d"), aftermath: rgb("#8a3b17")).at(book.rules, default: black)
#let quiet = rgb("#5d5750")
#let hairline = 0.4pt + rgb("#b5ada2")
#let map-cell = 32mm
#let card-size = (63mm, 88mm)
#let cover-art = none
