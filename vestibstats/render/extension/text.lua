-- Text that comes out as it went in, whatever the format.

local format = require("./format")

local M = {}

function M.typst_string(words)
  return '"' .. words:gsub('[\\"]', "\\%0"):gsub("{", "\\u{7b}") .. '"'
end

-- Pandoc lets some of Typst's shorthands through (`...`, `-1`, quotes); a string has none.
local function literal(word)
  if not (word.text:match("^%w+[,:]?$") or word.text:match("^%a+%.$")) then
    return pandoc.RawInline("typst", "#" .. M.typst_string(word.text) .. ";")
  end
end

local function protected(content)
  return format.is("typst") and content:walk({ Str = literal }) or content
end

function M.plain(words)
  return protected(pandoc.Inlines(words))
end

function M.blocks(markdown)
  local dialect = "markdown-raw_html-raw_tex-yaml_metadata_block-pandoc_title_block-example_lists"
  return protected(pandoc.read(markdown, dialect).blocks)
end

function M.inlines(markdown)
  return pandoc.utils.blocks_to_inlines(M.blocks(markdown))
end

return M
