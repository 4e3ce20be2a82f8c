// The tables, figures, callouts and listings of vestibstats, in a report or in a manuscript.

#let vs-rule = 0.4pt + black
#let vs-heavy-rule = 0.8pt + black

// Lets a long name such as `caloric_peak_velocity_left` break, without adding a character.
#let vs-breakable(body) = {
  let anywhere(part) = if part.clusters().len() > 22 { part.clusters().join(box()) } else { part }
  show regex("[^\s]{23,}"): word => word.text.split("_").map(anywhere).join("_" + box())
  body
}

// A number that may break before its interval, and nowhere else.
#let vs-broken(..parts) = parts.pos().map(box).join([ ])

// `widths` are in ems. A cell is content, or a number as the strings up to and after its units
// digit, by which it lines up with the others in its column.
#let vs-table(
  size: 9pt, short: true, sample: none, text-columns: 1,
  widths: (), spanners: (), header: (), rows: (), notes: (),
) = layout(room => {
  let (words, ems) = sample
  let excess = calc.max(1, measure(text(size: 1pt, words)).width.pt() / ems)
  let size = calc.min(size, room.width / widths.sum() / excess)
  set text(size: size, hyphenate: false, number-width: "tabular", number-type: "lining")
  set par(justify: false, leading: 0.45em, spacing: 0.45em, first-line-indent: 0pt)
  set align(left)
  show: vs-breakable
  context {
    let count = widths.len()
    let sides = range(count).map(column => {
      let cells = rows.filter(row => "cells" in row).map(row => row.cells.at(column))
      let numbers = cells.filter(cell => type(cell) == array)
      (0, 1).map(side => calc.max(0pt, ..numbers.map(n => measure(n.at(side)).width)))
    })
    let body-cell(row, column, cell) = if type(cell) == array {
      let (before, after) = sides.at(column)
      let shift = before - measure(cell.first()).width
      box(width: before + after + 0.1pt, align(left, h(shift) + cell.join()))
    } else if column == 0 {
      pad(left: row.depth * 0.9em, cell)
    } else {
      cell
    }
    let spanner((words, span)) = table.cell(
      colspan: span, align: center + bottom, inset: (x: 0.45em, top: 0.5em, bottom: 0pt),
      if words != "" {
        block(width: 100%, stroke: (bottom: vs-rule), inset: (bottom: 0.4em), strong(words))
      },
    )
    let title(words) = table.cell(
      align: bottom, inset: (x: 0.45em, y: 0.5em), stroke: (bottom: vs-rule), strong(words),
    )
    let start = here()
    let continued = context if here().page() > start.page() {
      let tables = figure.where(kind: "quarto-float-tbl").or(figure.where(kind: "vs-tbl"))
      let float = query(tables.before(start)).last()
      let number = numbering(float.numbering, ..float.counter.at(float.location()))
      place(top + left, dy: -1.4em)[*#float.supplement #number* (continued)]
    }
    let line(row) = if "heading" in row {
      // As a header, it is never left alone at the foot of a page.
      (table.header(level: 2 + row.depth, table.cell(
        colspan: count, inset: (x: 0.45em, top: 0.5em, bottom: 0.3em),
        pad(left: row.depth * 0.9em, strong(row.heading)),
      )),)
    } else {
      row.cells.enumerate().map(((column, cell)) => table.cell(
        breakable: false, body-cell(row, column, cell),
      ))
    }
    block(breakable: not short, width: 100%, {
      block(
        sticky: notes.len() > 0 and short, below: 0.6em, inset: (bottom: 0.15em),
        stroke: (y: vs-heavy-rule),
        table(
          columns: widths.map(width => width * 1fr),
          align: (column, _) => if column < text-columns { left } else { center },
          inset: (x: 0.45em, y: 0.31em),
          stroke: none,
          table.header(
            table.cell(colspan: count, inset: 0pt, continued),
            ..spanners.map(spanner), ..header.map(title),
          ),
          ..rows.map(line).join(default: ()),
        ),
      )
      set text(size: 8pt)
      for note in notes { block(spacing: 0.6em, note) }
    })
  }
})

// At its own size, or smaller if the page is.
#let vs-image(path, alt, width, height) = layout(room => {
  let scale = calc.min(1, room.width / width, 0.86 * room.height / height)
  align(center, image(path, alt: alt, width: scale * width))
})

// `kind` is "tbl" or "fig". Without a `number` of its own, it is numbered with Quarto's floats.
#let vs-float(name, kind, noun, number: auto, may-move: false, caption, body) = {
  let is-table = kind == "tbl"
  show figure: set block(breakable: is-table and not may-move, spacing: 1.4em)
  show figure: set place(clearance: 1.5em)
  show figure.caption: it => block(sticky: is-table, breakable: false, width: 100%, {
    set align(left)
    set text(size: 0.9em)
    set par(leading: 0.48em)
    strong[#it.supplement~#context it.counter.display(it.numbering)#it.separator]
    it.body
  })
  let caption = figure.caption(position: if is-table { top } else { bottom }, caption)
  let series = if number == auto {
    (kind: "quarto-float-" + kind)
  } else {
    (kind: "vs-" + kind, numbering: (..) => number)
  }
  let placement = if may-move { auto }
  [#figure(body, caption: caption, supplement: noun, placement: placement, ..series) #name]
}

#let vs-callout(kind, title, body) = {
  let (edge, fill) = if kind == "warning" { ("B45309", "FDF6EC") } else { ("0072B2", "F0F6FA") }
  block(width: 100%, fill: rgb(fill), stroke: (left: 2pt + rgb(edge)), inset: (x: 0.9em, y: 0.7em), {
    set text(size: 0.95em)
    block(sticky: true, below: 0.65em, strong(title))
    body
  })
}

#let vs-listing(content) = block(width: 100%, fill: luma(246), inset: 0.7em, {
  set par(justify: false, hanging-indent: 2em, leading: 0.45em, spacing: 0.45em)
  set text(font: "DejaVu Sans Mono", size: 7.5pt, hyphenate: false, ligatures: false)
  show: vs-breakable
  for line in content.split("\n") { par(if line == "" { " " } else { line }) }
})

#let vs-contents(level) = {
  set outline.entry(fill: repeat(gap: 0.35em, text(fill: luma(120))[.]))
  block(above: 1.4em, below: 0.8em, strong[Contents])
  block(below: 1.8em, outline(title: none, target: heading.where(level: level)))
}
