-- A table or a figure with its caption, as each format sets it.
--
-- A float has `id`, `caption` and `content`, and `may_move` if the PDF may set it elsewhere on
-- the page. It has a `number` if Quarto does not number it.

local format = require("./format")
local text = require("./text")

local M = {}

M.TEXT_WIDTH_INCHES = 6.69
local TEXT_HEIGHT_INCHES = 8.4
local REMS_PER_INCH = 7.2 -- more than life size, as screens are read from further away than paper

function M.css_width(inches)
  return ("%.1frem"):format(inches * REMS_PER_INCH)
end

-- A filter function that turns the mark which blocks.lua left for a figure into its image.
function M.image(span, report)
  local node = report.by_id[span.attributes["vs-figure"]]
  local path = report.folder .. "/" .. node.file
  local width = tonumber(span.attributes.inches)
  local height = node.height * width / node.width
  if format.is("typst") then
    return pandoc.RawInline("typst", ("#vs-image(%s, %s, %fin, %fin)"):format(
      text.typst_string(path .. ".pdf"), text.typst_string(node.alt), width, height))
  elseif format.is("html") then
    local alt = quarto and "fig-alt" or "alt"
    return pandoc.Image({}, path .. ".svg", "", { class = "vs-image", [alt] = node.alt, style = "width:" .. M.css_width(width) })
  end
  local scale = math.min(1, M.TEXT_WIDTH_INCHES / width, TEXT_HEIGHT_INCHES / height)
  local file = path .. (format.is("latex") and ".pdf" or ".png")
  return pandoc.Image(pandoc.Inlines(node.alt), file, "", { width = ("%fin"):format(scale * width) })
end

local function is_table(float)
  return float.id:match("^tbl%-") ~= nil
end

local function raw(name, markup)
  return pandoc.Blocks(pandoc.RawBlock(name, markup))
end

local function in_html(float, label)
  local words = pandoc.Inlines({ pandoc.Strong(label), pandoc.Space() }) .. float.caption
  local caption = raw("html", "<figcaption>") .. { pandoc.Plain(words) } .. raw("html", "</figcaption>")
  return raw("html", ('<figure id="%s" class="vs-float">'):format(float.id))
    .. (is_table(float) and caption .. float.content or float.content .. caption) .. raw("html", "</figure>")
end

-- Quarto would put a float inside a table of one cell, where a long table cannot repeat its header.
local function in_word(float, label)
  local caption = pandoc.Para(
    pandoc.Inlines({ pandoc.Span(pandoc.Strong(label), { id = float.id }), pandoc.Space() }) .. float.caption)
  if is_table(float) then
    return pandoc.Blocks({ format.styled(caption, "Table Caption") }) .. float.content
  end
  return pandoc.Blocks({ format.styled(float.content, "Figure"), format.styled(caption, "Image Caption") })
end

-- `label` is the caption's start, such as "Table 2.".
function M.labelled(float, label)
  return (format.is("html") and in_html or in_word)(float, label)
end

-- Typst writes the label itself, from the `noun`.
function M.in_typst(float, noun)
  local opening = ('#vs-float(<%s>, "%s", %s, number: %s, may-move: %s, ['):format(
    float.id, float.id:sub(1, 3), text.typst_string(noun),
    float.number and text.typst_string(float.number) or "auto", tostring(float.may_move))
  return raw("typst", opening) .. { pandoc.Plain(float.caption) } .. raw("typst", "], [")
    .. float.content .. raw("typst", "])")
end

return M
