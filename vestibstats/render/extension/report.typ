$numbering.typ()$

$definitions.typ()$

$for(header-includes)$
$header-includes$
$endfor$

#let vs-title = [$title$]
#let vs-muted = luma(70)

#set document(title: vs-title, author: ($for(vs-authors)$$vs-authors$,$endfor$), date: none)
#set text(
  font: ($if(vs-font)$$vs-font$, $endif$"Libertinus Serif"), size: 10.5pt,
  lang: "en", region: "GB", hyphenate: false,
)
#set par(justify: true, leading: 0.58em, spacing: 0.95em)
#set page(
  paper: "$if(papersize)$$papersize$$else$a4$endif$",
  margin: (x: 20mm, top: 20mm, bottom: 22mm),
  footer: context {
    set text(size: 8pt, fill: vs-muted)
    set par(justify: false)
    let has-room = counter(page).get().first() > 1 and measure(vs-title).width < 150mm
    grid(columns: (1fr, auto), if has-room { vs-title }, counter(page).display("1 of 1", both: true))
  },
)
#set list(indent: 0.4em, spacing: 0.75em)
#set figure.caption(separator: [. ])

#show heading: set par(justify: false)
#show heading: set text(size: 10.5pt)
#show heading: set block(above: 1.4em, below: 0.75em)
#show heading.where(level: 1): set text(size: 13.5pt)
#show heading.where(level: 2): set text(size: 11.5pt)
#show heading.where(level: 3): set text(style: "italic")
#show link: set text(fill: rgb("005A8C"))
#show ref: set text(fill: rgb("005A8C"))
#show <vs-affiliations>: set text(size: 0.82em, fill: vs-muted)
#show <vs-affiliations>: set par(spacing: 0.55em)
#show <refs>: set text(size: 9pt)
#show <refs>: set par(justify: false, spacing: 0.8em, leading: 0.5em, hanging-indent: 1.6em)

#block(below: 1.1em, width: 100%, stroke: (bottom: 0.8pt), inset: (bottom: 0.9em), {
  set par(justify: false, leading: 0.45em)
  show title: set text(size: 19pt)
  title(vs-title)
$if(subtitle)$
  block(above: 0.9em, text(size: 11.5pt, fill: vs-muted)[$subtitle$])
$endif$
})

$body$
