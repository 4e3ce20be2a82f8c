$numbering.typ()$

$definitions.typ()$

$for(header-includes)$
$header-includes$
$endfor$

#let vs-title = [$title$]
#let vs-muted = luma(70)

#set document(title: vs-title, author: ($for(vs-authors)$$vs-authors$,$endfor$), date: none)
#set text(
  font: ($if(vs-font)$$vs-font$, $endif$"Libertinus Serif"), size: 10pt,
  lang: "en", region: "GB", hyphenate: false,
)
#set par(justify: true, leading: 0.54em, spacing: 0.9em)
#set page(
  paper: "$if(papersize)$$papersize$$else$a4$endif$",
  margin: (x: 20mm, top: 20mm, bottom: 20mm),
$if(vs-mark)$
  header: align(right, text(size: 8.5pt, weight: "bold", fill: rgb("8A3F07"))[$vs-mark$]),
$endif$
  footer: context {
    set text(size: 8pt, fill: vs-muted)
    set par(justify: false)
    let has-room = counter(page).get().first() > 1 and measure(vs-title).width < 150mm
    grid(columns: (1fr, auto), if has-room { vs-title }, counter(page).display("1 of 1", both: true))
  },
)
#set list(indent: 0.4em, spacing: 0.65em)
#set figure.caption(separator: [. ])

#show heading: set par(justify: false)
#show heading: set text(size: 10pt)
#show heading: set block(above: 1.25em, below: 0.65em)
#show heading.where(level: 1): set text(size: 12pt)
#show heading.where(level: 2): set text(size: 10.5pt)
#show heading.where(level: 3): set text(style: "italic")
#show link: set text(fill: rgb("005A8C"))
#show ref: set text(fill: rgb("005A8C"))
#show <vs-affiliations>: set text(size: 0.82em, fill: vs-muted)
#show <vs-affiliations>: set par(spacing: 0.55em)
#show <vs-abstract>: set par(spacing: 0.72em)
#show <vs-abstract>: it => block(width: 100%, stroke: (bottom: 0.4pt), inset: (bottom: 0.9em), it)
#show <refs>: set text(size: 8.3pt)
#show <refs>: set par(justify: false, spacing: 0.6em, leading: 0.45em, hanging-indent: 1.6em)

// It floats, so that no table or figure can rise above it.
#place(top, float: true, clearance: 1em, block(width: 100%, stroke: (bottom: 0.8pt), inset: (bottom: 0.9em), {
  set par(justify: false, leading: 0.45em)
  show title: set text(size: 17pt)
  title(vs-title)
$if(subtitle)$
  block(above: 0.9em, text(size: 11pt, fill: vs-muted)[$subtitle$])
$endif$
}))

$body$
