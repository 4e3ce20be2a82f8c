-- The report and its supplement: their front matter, and the order of their parts.

local blocks = require("./blocks")
local format = require("./format")
local text = require("./text")

local M = {}

local WHOLE = { whole = true }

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
  if format.is("docx") then
    return pandoc.Blocks({ format.styled(pandoc.Para(names), "Author"), format.styled(places, "Affiliation") })
  end
  return pandoc.Blocks({ pandoc.Div(pandoc.Para(names), { id = "vs-authors" }),
    pandoc.Div(places, { id = "vs-affiliations" }) })
end

local PAGE_BREAK = pandoc.Blocks({
  pandoc.RawBlock("typst", "#pagebreak(weak: true)"),
  pandoc.RawBlock("openxml", '<w:p><w:pPr><w:keepNext/><w:pageBreakBefore/>'
    .. '<w:spacing w:before="0" w:after="0" w:line="20" w:lineRule="exact"/></w:pPr></w:p>'),
})

-- The list of references, if `content` cites the literature and the document has no list yet.
local function references(content, placement, level)
  local cites = false
  content:walk({ Cite = function(cite)
    for _, citation in ipairs(cite.citations) do cites = cites or not placement.report.by_id[citation.id] end
  end })
  if not cites or placement.taken.refs then return {} end
  placement.taken.refs = true
  return { pandoc.Header(level, "References", pandoc.Attr("vs-references")), pandoc.Div({}, { id = "refs" }) }
end

function M.report(placement, level)
  local report = placement.report
  local is_abstract = #report.summary > 0 and report.summary[1].kind == "abstract"
  local content = byline(report)
    .. { pandoc.Header(level, is_abstract and "Abstract" or "Summary", pandoc.Attr("vs-summary")) }
    .. blocks.build(report.summary, level + 1, placement, WHOLE)
    .. blocks.build(report.sections, level, placement, WHOLE)
  return content .. references(content, placement, level)
end

-- A web page has its contents at the side.
local function contents(placement, level)
  if format.is("typst") then return { pandoc.RawBlock("typst", ("#vs-contents(%d)"):format(level)) } end
  if format.is("html") then return {} end
  local lines = pandoc.List(placement.report.supplement):map(function(node)
    local here = placement.placed[node.id]
    return pandoc.Para(pandoc.Link(blocks.title(node, here.label), "#" .. here.id))
  end)
  return { format.styled(pandoc.Para(pandoc.Strong("Contents")), "Contents Title"), format.styled(lines, "Compact") }
end

function M.supplement(placement, level)
  local report, follows_report = placement.report, placement.has.report
  local content = blocks.build(report.supplement, level, placement, WHOLE)
  content:extend(references(content, placement, level))
  if #content == 0 then
    return pandoc.Blocks(follows_report and {} or pandoc.Para("This report has no supplement."))
  elseif follows_report then
    return PAGE_BREAK .. { pandoc.Header(level, "Supplement", pandoc.Attr("vs-supplement")) } .. content
  end
  return byline(report) .. contents(placement, level) .. content
end

-- What the document sets itself is left as it is.
function M.describe(placement, meta)
  local report, has = placement.report, placement.has
  if report.simulated and placement.marked and not format.is("docx") then
    meta["vs-mark"] = report.simulated.mark
  end
  if not (has.report or has.supplement) then return end
  local subtitle = has.report and report.subtitle or "Supplementary material"
  if not meta.title then
    meta.title = text.plain(report.title)
    if format.is("html") then
      meta.pagetitle = pandoc.Inlines(has.report and report.title or "Supplement: " .. report.title)
    end
  end
  if subtitle ~= "" then meta.subtitle = meta.subtitle or text.plain(subtitle) end
  meta.csl = meta.csl or report.folder .. "/style.csl"
  local font = meta.mainfont and pandoc.utils.stringify(meta.mainfont) or report.font
  if format.is("typst") then
    local function raw(words) return pandoc.Inlines(pandoc.RawInline("typst", text.typst_string(words))) end
    meta.papersize = meta.papersize or report.paper
    meta["vs-font"] = font ~= "" and raw(font) or nil
    meta["vs-authors"] = pandoc.List(report.authors):map(function(author) return raw(author.name) end)
  elseif format.is("html") then
    local family = font:gsub("[^%w \128-\255]", function(c) return ("\\%06x"):format(c:byte()) end)
    meta["vs-font"] = font ~= "" and pandoc.Inlines(pandoc.RawInline("html", '"' .. family .. '"')) or nil
    meta["vs-paper"] = report.paper == "a4" and "A4" or "letter"
  end
end

return M
