-- Turns the nodes of report.json into Pandoc blocks.

local floats = require("./floats")
local format = require("./format")
local text = require("./text")

local M = {}

local RAW = format.is("typst") and "typst" or format.is("docx") and "openxml" or format.is("html") and "html"
-- A table with more lines may not fit on one page, so it stays in the text, where it can break.
local MOST_MOVING_LINES = 38
-- In the supplement a figure stays by its heading, unless that could leave half a page blank.
local MOST_FIXED_INCHES = 4.5

local function prose(piece, raw)
  local blocks = text.blocks(piece.markdown)
  if raw == "openxml" then
    return { format.styled(blocks, piece.style) }
  elseif #blocks == 1 and blocks[1].t == "Para" then
    return { pandoc.Plain(blocks[1].content) }
  end
  return blocks
end

-- For a format that we have no markup for, such as LaTeX, Pandoc converts the HTML.
local function converted(pieces)
  local html, held = {}, {}
  for at, piece in ipairs(pieces) do
    held[at] = type(piece) == "table" and prose(piece, "html")
    html[at] = held[at] and ('<div data-piece="%d"></div>'):format(at) or piece
  end
  return pandoc.read(table.concat(html), "html-native_spans").blocks:walk({
    Div = function(div) return held[tonumber(div.attributes.piece or "")] or div.content end,
  })
end

local function markup(node)
  if not RAW then return converted(node.html) end
  local blocks = pandoc.Blocks({})
  for _, piece in ipairs(node[RAW]) do
    blocks:extend(type(piece) == "table" and prose(piece, RAW) or { pandoc.RawBlock(RAW, piece) })
  end
  return blocks
end

local function narrowed(content, inches)
  local share = math.min(1, inches / floats.TEXT_WIDTH_INCHES)
  if RAW == "openxml" then
    local width = ('<w:tblW w:w="%d" w:type="pct"/><w:jc w:val="center"/>'):format(math.floor(5000 * share))
    return content:walk({ RawBlock = function(raw)
      return pandoc.RawBlock(RAW, (raw.text:gsub("<w:tblW .-/>", width)))
    end })
  elseif RAW == "typst" then
    content:insert(1, pandoc.RawBlock(RAW, ("#pad(x: %f%%)["):format(50 * (1 - share))))
    return content .. { pandoc.RawBlock(RAW, "]") }
  end
  return pandoc.Blocks(pandoc.Div(content, { style = "margin:auto;max-width:" .. floats.css_width(inches) }))
end

local function float_content(node, inches)
  if node.kind == "table" then return inches and narrowed(markup(node), inches) or markup(node) end
  -- The image takes this mark's place once Quarto can no longer find shortcodes in its text.
  return pandoc.Blocks(pandoc.Para(pandoc.Span({}, { ["vs-figure"] = node.id, inches = tostring(inches or node.width) })))
end

local function may_move(node)
  if node.part == "supplement" then return node.kind == "figure" and node.height > MOST_FIXED_INCHES end
  return node.part == "sections" and (node.kind == "figure" or node.lines <= MOST_MOVING_LINES)
end

local function float(node, placement, how)
  local report = placement.report
  -- Quarto numbers a report's floats along with the author's own, but knows no series S1, S2.
  local label = how.whole and (node.part == "supplement" or not quarto) and report.labels[node.id] or nil
  local caption = text.inlines(how.caption or node.caption)
  if report.simulated and not placement.marked then
    if not pandoc.utils.stringify(caption):match("[.?!]$") then caption:extend(text.plain(".")) end
    caption = caption .. { pandoc.Space() } .. text.plain(report.simulated.sentence)
  end
  local made = {
    id = placement:identify(node, label, how.alias),
    caption = caption,
    content = float_content(node, how.inches),
    may_move = how.whole and may_move(node) or false,
  }
  if label and RAW == "typst" then
    local noun, number = label:match("^(%a+)\u{a0}(.+)$")
    made.number = number
    return floats.in_typst(made, noun)
  elseif label then
    return floats.labelled(made, label .. ".")
  end
  return { (quarto.FloatRefTarget({
    identifier = made.id,
    type = node.kind == "table" and "Table" or "Figure",
    classes = pandoc.List({ "vs-float", made.may_move and "vs-may-move" or nil }),
    attributes = {},
    content = pandoc.Div(made.content, { class = "quarto-scaffold" }),
    caption_long = pandoc.Plain(caption),
  })) }
end

-- With the number of its `label`, if it has one.
function M.title(node, label)
  local title = text.inlines(node.title)
  if not label then return title end
  local number = pandoc.Span(label:match("[%dS.]+$"), { class = "vs-section-number" })
  return pandoc.Inlines({ number, pandoc.Space() }) .. title
end

local function abstract(node)
  local style = RAW == "openxml" and { ["custom-style"] = "Abstract" } or { id = "vs-abstract" }
  return pandoc.Div(text.blocks(node.markdown), style)
end

-- `how` has `whole` for a whole document, which keeps our numbers. For one placed item it may have
-- the `alias` that it was asked for by, and the author's `caption` and width in `inches`.
function M.build(nodes, level, placement, how)
  local blocks = pandoc.Blocks({})
  for _, node in ipairs(nodes) do
    if node.kind == "prose" then
      blocks:extend(text.blocks(node.markdown))
    elseif node.kind == "abstract" then
      blocks:insert(abstract(node))
    elseif node.kind == "markup" then
      blocks:extend(markup(node))
    elseif node.kind == "section" then
      local label = how.whole and placement.report.labels[node.id] or nil
      blocks:insert(pandoc.Header(level, M.title(node, label), pandoc.Attr(placement:identify(node, label, how.alias))))
      blocks:extend(M.build(node.blocks, level + 1, placement, { whole = how.whole }))
    else
      blocks:extend(float(node, placement, how))
    end
  end
  return blocks
end

return M
