-- Runs once Quarto has numbered the tables and figures: adds the images, and lays out the floats.

local bundle = require("./bundle")
local floats = require("./floats")
local format = require("./format")

local crossref = {}

local function image(span)
  if span.attributes["vs-figure"] then return floats.image(span, bundle.require()) end
end

-- Quarto words the label, as it knows a book's chapters and the document's language.
local function label(target)
  target.caption_long = pandoc.Plain("caption")
  quarto.doc.crossref.decorate_caption_with_crossref(target)
  local words = pandoc.utils.stringify(target.caption_long):gsub("%s*caption$", "")
  return pandoc.Inlines(words)
end

local function lay_out(target)
  if not target.classes:includes("vs-float") then return nil end
  local float = {
    id = target.identifier,
    caption = target.caption_long.content:clone(),
    content = target.content.content,
    may_move = target.classes:includes("vs-may-move"),
  }
  if format.is("typst") then
    return floats.in_typst(float, pandoc.utils.stringify(crossref[float.id:sub(1, 3) .. "-title"] or target.type))
  elseif format.is("html") or format.is("docx") then
    return floats.labelled(float, label(target))
  end
end

return {
  { Meta = function(meta) crossref = meta.crossref or {} end, Span = image },
  { FloatRefTarget = lay_out },
}
