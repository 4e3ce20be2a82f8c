-- Runs once Quarto has numbered the tables and figures: adds the images, and lays out the floats.

local blocks = require("./blocks")
local bundle = require("./bundle")
local text = require("./text")

local TEXT_WIDTH_INCHES, TEXT_HEIGHT_INCHES = 6.69, 8.4

local function image(span)
  local id = span.attributes["vs-figure"]
  if not id then return nil end
  local report = bundle.require()
  local node = report.by_id[id]
  local path = pandoc.path.join({ report.folder, node.file })
  if quarto.doc.is_format("typst") then
    return pandoc.RawInline("typst", ("#vs-image(%s, %s, %fin, %fin)"):format(
      text.typst_string(path .. ".pdf"), text.typst_string(node.alt), node.width, node.height))
  elseif quarto.doc.is_format("html") then
    -- Screens are read from further away than paper.
    local style = ("width:%.1frem"):format(node.width * 7.2)
    return pandoc.Image({}, path .. ".svg", "", { class = "vs-image", ["fig-alt"] = node.alt, style = style })
  end
  local scale = math.min(1, TEXT_WIDTH_INCHES / node.width, TEXT_HEIGHT_INCHES / node.height)
  local file = path .. (quarto.doc.is_format("latex") and ".pdf" or ".png")
  return pandoc.Image(pandoc.Inlines(node.alt), file, "", { width = ("%fin"):format(scale * node.width) })
end

local crossref = {}

local function noun(float)
  return pandoc.utils.stringify(crossref[float.identifier:sub(1, 3) .. "-title"] or float.type)
end

local function label(float)
  local delimiter = pandoc.utils.stringify(crossref["title-delim"] or ":")
  return pandoc.Strong(("%s\u{a0}%d%s"):format(noun(float), float.order.order, delimiter))
end

local function in_html(float)
  local function raw(markup) return pandoc.Blocks(pandoc.RawBlock("html", markup)) end
  local words = pandoc.Inlines({ label(float), pandoc.Space() }) .. float.caption_long.content
  local caption = raw("<figcaption>") .. { pandoc.Plain(words) } .. raw("</figcaption>")
  local body = float.content.content
  return raw(('<figure id="%s" class="vs-float">'):format(float.identifier))
    .. (float.type == "Table" and caption .. body or body .. caption) .. raw("</figure>")
end

-- Quarto would put a float inside a table of one cell, where a long table cannot repeat its header.
local function in_word(float)
  local caption = pandoc.Para(
    pandoc.Inlines({ pandoc.Span(label(float), { id = float.identifier }), pandoc.Space() })
    .. float.caption_long.content)
  if float.type == "Table" then
    return pandoc.Blocks({ blocks.styled(caption, "Table Caption") }) .. float.content.content
  end
  return { blocks.styled(float.content.content, "Figure"), blocks.styled(caption, "Image Caption") }
end

local function in_typst(float)
  local opening = ('#vs-float(<%s>, "quarto-float-%s", %s, ['):format(
    float.identifier, float.identifier:sub(1, 3), text.typst_string(noun(float)))
  local content = pandoc.Blocks({ pandoc.RawBlock("typst", opening), float.caption_long, pandoc.RawBlock("typst", "], [") })
  return content .. float.content.content .. { pandoc.RawBlock("typst", "])") }
end

local function lay_out(float)
  if not float.classes:includes("vs-float") then return nil end
  if quarto.doc.is_format("html") then return in_html(float) end
  if quarto.doc.is_format("docx") then return in_word(float) end
  if quarto.doc.is_format("typst") then return in_typst(float) end
end

return {
  { Meta = function(meta) crossref = meta.crossref or {} end, Span = image },
  { FloatRefTarget = lay_out },
}
