-- Checks what follows a shortcode's name, and reads its options.

local bundle = require("./bundle")
local floats = require("./floats")

local M = {}

M.KINDS = {
  report = { options = { "level" } },
  supplement = { options = { "level" } },
  section = { options = { "level" }, prefix = "sec-", named = true },
  table = { options = { "caption", "width" }, prefix = "tbl-", named = true },
  figure = { options = { "caption", "width" }, prefix = "fig-", named = true },
  value = { options = {}, named = true },
}
local INCHES = { ["in"] = 1, cm = 1 / 2.54, mm = 1 / 25.4, ["%"] = floats.TEXT_WIDTH_INCHES / 100 }

local function inches(width)
  local amount, unit = width:match("^([%d.]+) ?([%a%%]+)$")
  local length = (tonumber(amount) or 0) * (INCHES[unit] or 0)
  if length < 1 or length > 12 then
    bundle.fail(("`width=%s` is not a width on a page. Write one such as 80%%, 89mm, 12cm or 3.5in."):format(width))
  end
  return length
end

-- `words` start with the kind; `given` maps each option to its text.
function M.read(words, given)
  local kind = M.KINDS[words[1]]
  local extra = words[kind.named and 3 or 2]
  if extra then
    bundle.fail(("the shortcode for a %s does not take '%s'. Put quotes around words with spaces."):format(words[1], extra))
  end
  for key in pairs(given) do
    if not pandoc.List(kind.options):includes(key) then
      local known = #kind.options > 0 and "`" .. table.concat(kind.options, "` and `") .. "`" or "none"
      bundle.fail(("the shortcode for a %s has no option `%s`. It takes %s."):format(words[1], key, known))
    end
  end
  if given.level and not given.level:match("^[1-5]$") then bundle.fail("`level` must be from 1 to 5.") end
  return { level = tonumber(given.level), caption = given.caption, inches = given.width and inches(given.width) }
end

return M
