-- Finds and reads the bundle that `vestibstats prepare` wrote for this document.

local M = {}
local loaded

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

local function index(nodes, by_id)
  for _, node in ipairs(nodes) do
    if node.id then by_id[node.id] = node end
    index(node.blocks or {}, by_id)
  end
end

-- The report, with `folder` (from the document's own) and `by_id`; nil if it names no study.
function M.find()
  if loaded then return loaded end
  local project = quarto.project.directory
  if not project then return nil end
  local results = pandoc.path.join({ quarto.project.offset, "_results" })
  local document = pandoc.path.make_relative(quarto.doc.input_file, project)
  local name = M.read_file(pandoc.path.join({ results, "_documents", document .. ".txt" }))
  if not name then return nil end
  local folder = pandoc.path.join({ results, name })
  loaded = pandoc.json.decode(M.read_file(pandoc.path.join({ folder, "report.json" })), false)
  loaded.folder, loaded.by_id = folder, {}
  for _, part in ipairs({ "summary", "sections", "appendices" }) do
    index(loaded[part], loaded.by_id)
  end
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
