-- Replaces {{< vestibstats report | supplement | table NAME | figure NAME | section NAME >}}.
--
-- A filter does this, before Quarto's own pass over shortcodes, because a reference can only
-- be worded once it is known what else the document places.

local Placement = require("./placement")
local blocks = require("./blocks")
local bundle = require("./bundle")
local format = require("./format")
local options = require("./options")
local text = require("./text")
local whole_report = require("./whole_report")

local requests = {} -- the shortcodes, in order
local has = {} -- the kinds among them
local authors_ids, taken = {}, {} -- the identifiers of the author's own text; and all identifiers
local own_format -- whether the document has the options of report.yml
local top_level -- of the author's headings
local placement

local function note_settings(meta)
  own_format = meta["vs-own-format"]
  top_level = own_format and 1 or nil
  bundle.note_declared(meta.vestibstats)
end

local function note_identifier(element)
  taken[element.identifier], authors_ids[element.identifier] = true, true
end

local function note_heading(heading)
  note_identifier(heading)
  top_level = math.min(top_level or heading.level, heading.level)
end

local function mark(shortcode)
  if shortcode.name ~= "vestibstats" then return nil end
  local words, given = {}, {}
  for _, param in ipairs(shortcode.params) do
    if param.type == "param" then table.insert(words, param.value) end
    if param.type == "key-value" then given[param.key] = param.value end
  end
  local kind = words[1] or ""
  if kind == "value" or not options.KINDS[kind] then return nil end
  local request = options.read(words, given)
  request.kind, request.name, has[kind] = kind, words[2] or "", true
  table.insert(requests, request)
  return pandoc.Span({}, { ["vs-request"] = tostring(#requests) })
end

-- The header comes with our template, or in Word with our reference document.
local function has_running_header(report)
  if format.is("docx") then
    local reference = PANDOC_WRITER_OPTIONS.reference_doc or ""
    local ours = bundle.read_file(reference) == bundle.read_file(report.folder .. "/styles.docx")
    if not ours and reference:match("_results[/\\][^/\\]+[/\\]reference%.docx$") then
      bundle.fail(("`reference-doc` is another study's. Name %s/reference.docx."):format(report.folder))
    end
    return ours
  end
  return own_format and (format.is("html") or format.is("typst"))
end

local function current_placement()
  local report = bundle.require()
  placement = placement or Placement.new(report, has, taken, has_running_header(report))
  return placement
end

local function find(report, kind, name)
  local prefix = options.KINDS[kind].prefix
  local known = {}
  for id, node in pairs(report.by_id) do
    if id:sub(1, #prefix) == prefix then
      if id == prefix .. name or id == name then return node, id end
      table.insert(known, id:sub(#prefix + 1))
    end
  end
  bundle.fail_unknown(kind, name, known)
end

local function placed_blocks(request)
  local here = current_placement()
  -- In a PDF whose source has no first-level heading, Quarto moves every heading up by one.
  local level = request.level or top_level or 2
  if request.kind == "report" then
    -- Where no document is given to the supplement, it follows the report.
    local appended = not (has.supplement or here.report.supplement_apart)
    return whole_report.report(here, level) .. (appended and whole_report.supplement(here, level) or {})
  elseif request.kind == "supplement" then
    return whole_report.supplement(here, level)
  end
  local node, alias = find(here.report, request.kind, request.name)
  return blocks.build({ node }, level, here, { alias = alias, caption = request.caption, inches = request.inches })
end

-- A shortcode on a line of its own parts the paragraph that it is in.
local function place(paragraph)
  local inlines, content, words = paragraph.content, pandoc.Blocks({}), pandoc.Inlines({})
  local function is_edge(at) return not inlines[at] or inlines[at].t == "SoftBreak" end
  for at, inline in ipairs(inlines) do
    local number = inline.t == "Span" and inline.attributes["vs-request"]
    if number and is_edge(at - 1) and is_edge(at + 1) then
      if #words > 0 then content:insert(pandoc.Para(words)) end
      content:insert(pandoc.Div(placed_blocks(requests[tonumber(number)]), { class = "vs-placed" }))
      words = pandoc.Inlines({})
    elseif #words > 0 or inline.t ~= "SoftBreak" then
      words:insert(inline)
    end
  end
  if #content == 0 then return nil end
  return #words > 0 and content .. { pandoc.Para(words) } or content
end

local function misplaced(span)
  local request = requests[tonumber(span.attributes["vs-request"] or "")]
  if request then bundle.fail(("the shortcode for a %s needs a line of its own."):format(request.kind)) end
end

-- What the captions that the author gave cite, apart from things in the report.
local function keys_in_captions(report)
  local keys = {}
  for _, request in ipairs(requests) do
    text.inlines(request.caption or ""):walk({ Cite = function(cite)
      for _, citation in ipairs(cite.citations) do keys[citation.id] = not report.by_id[citation.id] end
    end })
  end
  return keys
end

local function resolve_references(doc, here)
  local authors_keys = keys_in_captions(here.report)
  doc = format.walk(doc, { Div = function(div)
    if div.classes:includes("vs-placed") then return here:resolve(div, authors_keys).content end
  end })
  -- Our references now name the floats that Quarto numbers, which this pass must leave alone.
  for _, placed in pairs(here.placed) do
    authors_ids[placed.id] = authors_ids[placed.id] or not (placed.label or placed.id:match("^sec%-"))
  end
  doc = format.walk(doc, here:references(function(id) return authors_ids[id] end))
  here:add_bibliography(doc.meta)
  return doc
end

local function add_stylesheet(name)
  if format.is("html") then
    quarto.doc.add_html_dependency({ name = "vestibstats-" .. name, version = "1.0.0", stylesheets = { name .. ".css" } })
  end
end

local function complete(doc)
  if own_format then add_stylesheet("report") end
  if not bundle.find() then return nil end
  local here = current_placement()
  whole_report.describe(here, doc.meta)
  if format.is("typst") then quarto.doc.include_file("in-header", "blocks.typ") end
  add_stylesheet("blocks")
  return resolve_references(doc, here)
end

return {
  { Meta = note_settings },
  { Header = note_heading, Div = note_identifier, FloatRefTarget = note_identifier, Shortcode = mark },
  { Para = place, Plain = place },
  { Span = misplaced },
  { Pandoc = complete },
}
