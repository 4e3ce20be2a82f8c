-- What one document has placed of a report, and so how it words a reference to each thing.

local bundle = require("./bundle")
local format = require("./format")
local text = require("./text")

local Placement = {}
Placement.__index = Placement

-- `has` says whether the document holds the whole `report`, and the whole `supplement`.
-- `taken` is the set of the author's identifiers. `marked` says that a running header marks
-- simulated data.
function Placement.new(report, has, taken, marked)
  return setmetatable({
    report = report, has = has, taken = taken, marked = marked,
    placed = {}, -- by our identifier: the `id` that it has here, and its `label` if it keeps ours
    cites = false,
  }, Placement)
end

-- The author keeps an identifier that we have too, such as sec-methods.
function Placement:identify(node, label, alias)
  local id, count = node.id, 1
  while self.taken[id] do
    count = count + 1
    id = node.id .. "-" .. count
  end
  self.taken[id] = true
  for _, name in ipairs({ node.id, alias }) do
    self.placed[name] = self.placed[name] or { id = id, label = label }
  end
  return id
end

local function title_of(node)
  return pandoc.Inlines(pandoc.Quoted("DoubleQuote", text.inlines(node.title)))
end

function Placement:elsewhere(node)
  local label = self.report.labels[node.id]
  local words = label and text.plain(label) or node.title and title_of(node)
    or text.plain(node.file and node.file .. ".pdf" or ("tables/%s.csv"):format(node.id:sub(#"tbl-" + 1)))
  if node.part == "extras" and (self.has.report or self.has.supplement) then return words end
  if node.part == "supplement" then
    return self.has.report and words or words .. pandoc.Inlines(" of the supplement")
  end
  return words .. pandoc.Inlines(self.has.supplement and " of the report" or " of the full report")
end

function Placement:refer(citation, id)
  local node = self.report.by_id[id]
  local here = self.placed[id] or self.placed[node.id]
  if not here then return self:elsewhere(node) end
  if here.label then return { pandoc.Link(text.plain(here.label), "#" .. here.id) } end
  -- A manuscript's headings may have no numbers.
  if node.kind == "section" then return { pandoc.Link(title_of(node), "#" .. here.id) } end
  citation.id = here.id
  return { pandoc.Cite({ pandoc.Str("@" .. citation.id) }, { citation }) }
end

-- A filter that words the references to the report, but for those that `is_foreign` claims.
function Placement:references(is_foreign)
  return { Cite = function(cite)
    local words, found = pandoc.Inlines({}), false
    for at, citation in ipairs(cite.citations) do
      local id = citation.id:gsub("^%u", string.lower)
      if at > 1 then words:extend(pandoc.Inlines(", ")) end
      if not is_foreign(id, citation.id) and self.report.by_id[id] then
        found = true
        words:extend(self:refer(citation, id))
      else
        words:insert(pandoc.Cite({ pandoc.Str("@" .. citation.id) }, { citation }))
      end
    end
    return found and words or nil, false
  end }
end

-- Words the references in blocks of ours. `authors_keys` are cited by captions that the author gave.
function Placement:resolve(blocks, authors_keys)
  self.bibliography = self.bibliography or bundle.read_file(self.report.folder .. "/references.bib")
  return format.walk(blocks, self:references(function(id, key)
    if authors_keys[key] then return true end
    if self.report.by_id[id] then return false end
    if not self.bibliography:find("{" .. key .. ",", 1, true) then
      bundle.fail(("the report refers to @%s, which it does not have. This is a fault in vestibstats."):format(key))
    end
    self.cites = true
    return true
  end))
end

function Placement:add_bibliography(meta)
  if not self.cites then return end
  local given = meta.bibliography or pandoc.List()
  if pandoc.utils.type(given) ~= "List" then given = pandoc.List({ given }) end
  meta.bibliography = pandoc.List({ self.report.folder .. "/references.bib" }) .. given
end

return Placement
