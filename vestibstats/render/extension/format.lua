-- What differs between a render by Quarto and one by Pandoc alone (standalone.lua).

local M = {}

function M.is(name)
  if quarto then return quarto.doc.is_format(name) end
  return FORMAT:match("^" .. name) ~= nil
end

-- Quarto's own walk also enters its floats and callouts.
function M.walk(element, filter)
  if quarto then return quarto._quarto.ast.walk(element, filter) end
  return element:walk(filter)
end

-- Blocks in one of Word's paragraph styles.
function M.styled(blocks, style)
  return pandoc.Div(blocks, { ["custom-style"] = style })
end

return M
