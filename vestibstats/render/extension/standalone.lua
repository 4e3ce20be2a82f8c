-- The report or its supplement by Pandoc alone, which is several times quicker than a render.
-- `vestibstats report` runs this in a bundle's folder, with `vs-part` in the metadata.

package.path = pandoc.path.directory(PANDOC_SCRIPT_FILE) .. "/?.lua;" .. package.path

local Placement = require("./placement")
local bundle = require("./bundle")
local floats = require("./floats")
local whole_report = require("./whole_report")

function Pandoc(doc)
  local part, report = doc.meta["vs-part"], bundle.read(".")
  local here = Placement.new(report, { [part] = true }, {}, true)
  local content = here:resolve(whole_report[part](here, 1), {}):walk({ Span = function(span)
    if span.attributes["vs-figure"] then return floats.image(span, report) end
  end })
  whole_report.describe(here, doc.meta)
  here:add_bibliography(doc.meta)
  local finished = pandoc.utils.citeproc(pandoc.Pandoc(content, doc.meta))
  -- Word would keep these among the file's properties.
  finished.meta.bibliography, finished.meta.csl, finished.meta["vs-part"] = nil, nil, nil
  return finished
end
