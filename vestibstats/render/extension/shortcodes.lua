-- {{< vestibstats value NAME >}}. place.lua has already replaced the shortcodes for blocks.

local bundle = require("./bundle")
local options = require("./options")
local text = require("./text")

local BLOCKS = pandoc.List({ "report", "supplement", "table", "figure", "section" })
local values -- thousands, so read only if one is asked for

local function shortcode(args, given, _, _, context)
  local kind, name = pandoc.utils.stringify(args[1] or ""), pandoc.utils.stringify(args[2] or "")
  if BLOCKS:includes(kind) then
    bundle.fail(("the shortcode for a %s needs a line of its own, and `filters: [vestibstats]`"
      .. " in _quarto.yml."):format(kind))
  elseif kind ~= "value" then
    bundle.fail_unknown("shortcode", kind, BLOCKS .. { "value" })
  end
  -- Quarto's table of options has a value for every key, so ours is a plain copy.
  local named = {}
  for key, value in pairs(given) do named[key] = value end
  options.read(pandoc.List(args):map(pandoc.utils.stringify), named)
  values = values or pandoc.json.decode(bundle.read_file(bundle.require().folder .. "/values.json"), false)
  if not values[name] then
    local known = {}
    for candidate in pairs(values) do table.insert(known, candidate) end
    bundle.fail_unknown("value", name, known)
  end
  return context == "text" and values[name] or text.plain(values[name])
end

return { vestibstats = shortcode }
