-- The full report: its front matter, and the order of its parts.

local blocks = require("./blocks")
local text = require("./text")

local M = {}

local function byline(report)
  local names, places = pandoc.Inlines({}), pandoc.Blocks({})
  for at, author in ipairs(report.authors) do
    if at > 1 then names:extend({ pandoc.Str(","), pandoc.Space() }) end
    names:extend(text.plain(author.name))
    if author.marks ~= "" then names:insert(pandoc.Superscript(author.marks)) end
  end
  for at, affiliation in ipairs(report.affiliations) do
    places:insert(pandoc.Para(
      pandoc.Inlines({ pandoc.Superscript(tostring(at)), pandoc.Space() }) .. text.plain(affiliation)))
  end
  if #names == 0 then return pandoc.Blocks({}) end
  if quarto.doc.is_format("docx") then
    return pandoc.Blocks({ blocks.styled(pandoc.Para(names), "Author"), blocks.styled(places, "Affiliation") })
  end
  return pandoc.Blocks({ pandoc.Div(pandoc.Para(names), { id = "vs-authors" }),
    pandoc.Div(places, { id = "vs-affiliations" }) })
end

local PAGE_BREAK = pandoc.Blocks({
  pandoc.RawBlock("typst", "#pagebreak(weak: true)"),
  pandoc.RawBlock("openxml", '<w:p><w:pPr><w:pageBreakBefore/><w:keepNext/>'
    .. '<w:spacing w:before="0" w:after="0" w:line="20" w:lineRule="exact"/></w:pPr></w:p>'),
})

local function cites_literature(content)
  local found = false
  content:walk({ Cite = function(cite)
    for _, citation in ipairs(cite.citations) do
      found = found or not (citation.id:match("^tbl%-") or citation.id:match("^fig%-") or citation.id:match("^sec%-"))
    end
  end })
  return found
end

function M.build(report, level, placing)
  local summary = blocks.build(report.summary, level + 1, placing)
  local sections = blocks.build(report.sections, level, placing)
  local appendices = blocks.build(report.appendices, level, placing)
  local content = pandoc.Blocks({ pandoc.RawBlock("typst", "#vs-first-page[") }) .. byline(report)
  content:insert(pandoc.Header(level, "Summary", pandoc.Attr("vs-summary")))
  content:extend(summary)
  content:insert(pandoc.RawBlock("typst", "]"))
  content:extend(PAGE_BREAK)
  content:insert(pandoc.RawBlock("typst", "#vs-contents()"))
  content:extend(sections)
  if cites_literature(summary .. sections .. appendices) then
    content:insert(pandoc.Header(level, "References", pandoc.Attr("vs-references")))
    content:insert(pandoc.Div({}, { id = "refs" }))
  end
  return #appendices > 0 and content .. PAGE_BREAK .. appendices or content
end

-- What the document sets itself is left as it is.
function M.describe(report, meta)
  if not meta.title then
    meta.title = text.plain(report.title)
    meta.pagetitle = pandoc.Inlines(report.title)
  end
  if report.subtitle ~= "" then meta.subtitle = meta.subtitle or text.plain(report.subtitle) end
  meta.csl = meta.csl or pandoc.path.join({ report.folder, "style.csl" })
  local font = meta.mainfont and pandoc.utils.stringify(meta.mainfont) or report.font
  if quarto.doc.is_format("typst") then
    local function raw(words) return pandoc.Inlines(pandoc.RawInline("typst", text.typst_string(words))) end
    meta.papersize = meta.papersize or report.paper
    meta["vs-font"] = font ~= "" and raw(font) or nil
    meta["vs-authors"] = pandoc.List(report.authors):map(function(author) return raw(author.name) end)
  elseif quarto.doc.is_format("html") then
    local family = font:gsub("[^%w \128-\255]", function(c) return ("\\%06x"):format(c:byte()) end)
    meta["vs-font"] = font ~= "" and pandoc.Inlines(pandoc.RawInline("html", '"' .. family .. '"')) or nil
    meta["vs-paper"] = report.paper == "a4" and "A4" or "letter"
  end
end

return M
