-- Replaces {{< vestibstats report | table NAME | figure NAME | section NAME >}}.
--
-- A filter does this, before Quarto's own pass over shortcodes, because a reference can only
-- be worded once it is known what else the document places.

local blocks = require("./blocks")
local bundle = require("./bundle")
local text = require("./text")
local whole_report = require("./whole_report")

local PREFIXES = { table = "tbl-", figure = "fig-", section = "sec-" }

local authors_ids = {} -- the identifiers that the author's own text has
local taken, placed = {}, {} -- all identifiers; and ours, each to the one it has here
local is_whole = false
local top_level -- of the author's headings

local function find(report, kind, name)
  local prefix = PREFIXES[kind]
  local node = report.by_id[prefix .. name] or report.by_id[name]
  if node and node.kind == kind then return node end
  local known = {}
  for id, other in pairs(report.by_id) do
    if other.kind == kind then table.insert(known, id:sub(#prefix + 1)) end
  end
  bundle.fail_unknown(kind, name, known)
end

-- The author keeps an identifier that we have too, such as sec-methods.
local function identify(node)
  local id, count = node.id, 1
  while taken[id] do
    count = count + 1
    id = node.id .. "-" .. count
  end
  taken[id], placed[node.id] = true, placed[node.id] or id
  return id
end

local function mark(shortcode)
  local words, options = {}, {}
  for _, param in ipairs(shortcode.params) do
    if param.type == "param" then table.insert(words, param.value) end
    if param.type == "key-value" then options[param.key] = param.value end
  end
  if shortcode.name == "vestibstats" and (words[1] == "report" or PREFIXES[words[1] or ""]) then
    return pandoc.Span({}, { ["vs-kind"] = words[1], name = words[2] or "", level = options.level or "" })
  end
end

local function placed_blocks(span)
  local report, kind = bundle.require(), span.attributes["vs-kind"]
  if not span.attributes.level:match("^[1-5]?$") then bundle.fail("`level` must be from 1 to 5.") end
  -- In a PDF whose source has no first-level heading, Quarto moves every heading up by one.
  local level = tonumber(span.attributes.level) or top_level or 2
  if kind == "report" then
    is_whole = true
    return whole_report.build(report, level, { identify = identify, labels = report.labels })
  end
  local node = find(report, kind, span.attributes.name)
  return blocks.build({ node }, level, { identify = identify, labels = {} })
end

-- A shortcode on a line of its own parts the paragraph that it is in.
local function place(paragraph)
  local inlines, content, words = paragraph.content, pandoc.Blocks({}), pandoc.Inlines({})
  local function is_edge(at) return not inlines[at] or inlines[at].t == "SoftBreak" end
  for at, inline in ipairs(inlines) do
    if inline.t == "Span" and inline.attributes["vs-kind"] and is_edge(at - 1) and is_edge(at + 1) then
      if #words > 0 then content:insert(pandoc.Para(words)) end
      content:insert(pandoc.Div(placed_blocks(inline), { class = "vs-placed" }))
      words = pandoc.Inlines({})
    elseif #words > 0 or inline.t ~= "SoftBreak" then
      words:insert(inline)
    end
  end
  if #content == 0 then return nil end
  return #words > 0 and content .. { pandoc.Para(words) } or content
end

local function misplaced(span)
  if span.attributes["vs-kind"] then
    bundle.fail(("the shortcode for a %s needs a line of its own."):format(span.attributes["vs-kind"]))
  end
end

-- The words for one reference to something in the report.
local function refer(report, citation, id)
  local node, label = report.by_id[id], report.labels[id]
  local title = node.kind == "section" and pandoc.Inlines(pandoc.Quoted("DoubleQuote", text.inlines(node.title)))
  if not placed[id] then
    return (label and text.plain(label) or title) .. pandoc.Inlines(" of the full report")
  end
  if title then -- by its title in a manuscript, whose headings may have no numbers
    return { pandoc.Link(is_whole and label and text.plain(label) or title, "#" .. placed[id]) }
  end
  citation.id = placed[id]
  return { pandoc.Cite({ pandoc.Str("@" .. citation.id) }, { citation }) }
end

local function referring(report, is_ours, check)
  return function(cite)
    local words, found = pandoc.Inlines({}), false
    for at, citation in ipairs(cite.citations) do
      local id = citation.id:gsub("^%u", string.lower)
      if at > 1 then words:extend(pandoc.Inlines(", ")) end
      if report.by_id[id] and (is_ours or not authors_ids[id]) then
        found = true
        words:extend(refer(report, citation, id))
      else
        check(citation.id)
        words:insert(pandoc.Cite({ pandoc.Str("@" .. citation.id) }, { citation }))
      end
    end
    return found and words or nil, false
  end
end

local function resolve_references(doc, report)
  local bibliography = bundle.read_file(pandoc.path.join({ report.folder, "references.bib" }))
  local cited = false
  local function must_be_known(key)
    if not bibliography:find("{" .. key .. ",", 1, true) then
      bundle.fail(("the report refers to @%s, which it does not have. This is a fault in vestibstats."):format(key))
    end
    cited = true
  end
  local ours = { Cite = referring(report, true, must_be_known) }
  local theirs = referring(report, false, function() end)
  doc = quarto._quarto.ast.walk(doc, { Div = function(div)
    if div.classes:includes("vs-placed") then return quarto._quarto.ast.walk(div, ours).content end
  end })
  -- Ours now have the identifiers that they were given, which the second pass must leave alone.
  for _, id in pairs(placed) do authors_ids[id] = authors_ids[id] or not id:match("^sec%-") end
  doc = quarto._quarto.ast.walk(doc, { Cite = theirs })
  if cited then
    local given = doc.meta.bibliography or pandoc.List()
    if pandoc.utils.type(given) ~= "List" then given = pandoc.List({ given }) end
    doc.meta.bibliography = pandoc.List({ pandoc.path.join({ report.folder, "references.bib" }) }) .. given
  end
  return doc
end

local function add_stylesheet(name)
  if quarto.doc.is_format("html") then
    quarto.doc.add_html_dependency({ name = "vestibstats-" .. name, version = "1.0.0", stylesheets = { name .. ".css" } })
  end
end

local function note_identifier(element)
  taken[element.identifier], authors_ids[element.identifier] = true, true
end

local function note_heading(heading)
  note_identifier(heading)
  top_level = math.min(top_level or heading.level, heading.level)
end

return {
  { Meta = function(meta) top_level = meta["vs-own-format"] and 1 or nil end },
  { Header = note_heading, Div = note_identifier, FloatRefTarget = note_identifier, Shortcode = mark },
  { Para = place, Plain = place },
  { Span = misplaced },
  {
    Pandoc = function(doc)
      if doc.meta["vs-own-format"] then add_stylesheet("report") end
      local report = bundle.find()
      if not report then return nil end
      if is_whole then whole_report.describe(report, doc.meta) end
      if quarto.doc.is_format("typst") then quarto.doc.include_file("in-header", "blocks.typ") end
      add_stylesheet("blocks")
      return resolve_references(doc, report)
    end,
  },
}
