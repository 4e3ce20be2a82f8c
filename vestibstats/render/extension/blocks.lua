-- Turns the nodes of report.json into Pandoc blocks.

local text = require("./text")

local M = {}

local RAW = quarto.doc.is_format("typst") and "typst"
  or quarto.doc.is_format("docx") and "openxml"
  or quarto.doc.is_format("html") and "html"

function M.styled(blocks, style)
  return pandoc.Div(blocks, { ["custom-style"] = style })
end

local function prose(piece, format)
  local blocks = text.blocks(piece.markdown)
  if format == "openxml" then
    return { M.styled(blocks, piece.style) }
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

local function float(node, id, kind, content)
  return quarto.FloatRefTarget({
    identifier = id,
    type = kind,
    classes = pandoc.List({ "vs-float" }),
    attributes = {},
    content = pandoc.Div(content, { class = "quarto-scaffold" }),
    caption_long = pandoc.Plain(text.inlines(node.caption)),
  })
end

local function heading(node, id, level, label)
  local title = text.inlines(node.title)
  if label then
    -- "Appendix A" keeps its noun; "Section 2.1" and "Appendix A.1" lose theirs.
    local number = label:match("^Appendix\u{a0}%a$") and label .. "." or label:match("[%w.]+$")
    local mark = pandoc.Span(number, { class = "vs-section-number" })
    title = pandoc.Inlines({ mark, pandoc.Space() }) .. title
  end
  return pandoc.Header(level, title, pandoc.Attr(id))
end

-- `placing` has `identify(node)`, which gives its identifier in this document, and the
-- `labels` that number the headings, if the document does not number them itself.
function M.build(nodes, level, placing)
  local blocks = pandoc.Blocks({})
  for _, node in ipairs(nodes) do
    local id = node.id and placing.identify(node)
    if node.kind == "prose" then
      blocks:extend(text.blocks(node.markdown))
    elseif node.kind == "markup" then
      blocks:extend(markup(node))
    elseif node.kind == "table" then
      blocks:insert((float(node, id, "Table", markup(node))))
    elseif node.kind == "figure" then
      -- finish.lua puts the image here, once Quarto can no longer find shortcodes in its text.
      local image = pandoc.Span({}, { ["vs-figure"] = node.id })
      blocks:insert((float(node, id, "Figure", { pandoc.Para({ image }) })))
    else
      blocks:insert(heading(node, id, level, placing.labels[node.id]))
      blocks:extend(M.build(node.blocks, level + 1, placing))
    end
  end
  return blocks
end

return M
