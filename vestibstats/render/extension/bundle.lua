-- Finds and reads the bundle that `vestibstats prepare` wrote for this document.

local M = {}
local loaded
local declared -- the document's `vestibstats` setting, as Quarto merged it

-- Quarto's `error` only logs, and the render would go on.
function M.fail(message)
  io.stderr:write("\nERROR: vestibstats: " .. message .. "\n")
  os.exit(1)
end

function M.read_file(path)
  local file = io.open(path, "rb")
  if not file then return nil end
  local content = file:read("a")
  file:close()
  return content
end

local function index(nodes, part, by_id)
  for _, node in ipairs(nodes) do
    node.part = part
    if node.id then by_id[node.id] = node end
    index(node.blocks or {}, part, by_id)
  end
end

-- The report in a bundle, with its `folder`, and `by_id` for its identifiers and aliases.
function M.read(folder)
  local report = pandoc.json.decode(M.read_file(folder .. "/report.json"), false)
  report.folder, report.by_id = folder, {}
  for _, part in ipairs({ "summary", "sections", "supplement", "extras" }) do
    index(report[part], part, report.by_id)
  end
  for alias, id in pairs(report.aliases) do report.by_id[alias] = report.by_id[id] end
  return report
end

-- With forward slashes, which Windows takes too and Typst insists on, and no needless `..`.
local function tidy(path)
  local steps = {}
  for step in path:gmatch("[^/\\]+") do
    if step == ".." and #steps > 0 and steps[#steps] ~= ".." then
      table.remove(steps)
    elseif step ~= "." then
      table.insert(steps, step)
    end
  end
  return table.concat(steps, "/")
end

function M.note_declared(setting)
  declared = setting
end

-- `prepare` reads the settings files, but cannot see the command line of `quarto render`.
local function require_declared(link, document)
  if link.conflict and not quarto.doc.is_format("html:js") then M.fail(link.conflict) end
  if pandoc.utils.type(declared) ~= "table" or not declared.study then return end
  local name, other = pandoc.utils.stringify(declared.study), false
  if pandoc.path.is_absolute(name) then return end
  for _, folder in ipairs({ pandoc.path.directory(document), "." }) do
    local path = tidy(folder .. "/" .. name)
    if path == link.source then return end
    other = other or M.read_file(quarto.project.directory .. "/" .. path) ~= nil
  end
  if other then
    M.fail(("this document names the study %s, but the results are those of %s."
      .. " Name the study in the document's own front matter."):format(name, link.source))
  end
end

-- The report of this document's study, in a `folder` from the document's own; nil if it has none.
function M.find()
  if loaded then return loaded end
  local project = quarto.project.directory
  if not project then return nil end
  local results = tidy(quarto.project.offset .. "/_results")
  local document = pandoc.path.make_relative(quarto.doc.input_file, project)
  local found = M.read_file(results .. "/_documents/" .. tidy(document) .. ".json")
  if not found then return nil end
  local link = pandoc.json.decode(found, false)
  require_declared(link, document)
  loaded = M.read(results .. "/" .. link.bundle)
  loaded.supplement_apart = link.supplement_apart
  return loaded
end

function M.require()
  return M.find() or M.fail(
    "there are no results for this document. Name its study with `vestibstats: {study: FILE}`,"
    .. " and render it in a project that has `pre-render: vestibstats prepare`.")
end

local function edit_distance(a, b)
  local above = {}
  for j = 0, #b do above[j] = j end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local change = a:byte(i) == b:byte(j) and 0 or 1
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + change)
    end
    above = row
  end
  return above[#b]
end

-- Fails, and offers the three names that are nearest to the unknown one.
function M.fail_unknown(kind, name, known)
  local distance = {}
  for _, candidate in ipairs(known) do
    local a, b = name:lower(), candidate:lower()
    distance[candidate] = edit_distance(a, b) / math.max(#a, #b) - (b:find(a, 1, true) and 1 or 0)
  end
  table.sort(known, function(a, b)
    if distance[a] == distance[b] then return a < b end
    return distance[a] < distance[b]
  end)
  local message = ("there is no %s named '%s'."):format(kind, name)
  if #known > 0 then
    message = message .. (" Did you mean '%s'?"):format(
      table.concat(known, "' or '", 1, math.min(3, #known)))
  end
  if loaded then
    message = message .. (" %s/contents.csv lists every name."):format(loaded.folder)
  end
  M.fail(message)
end

return M
