-- The plugin's own options, in `vim.g.skill_lsp`. The server's are in settings.lua.
local M = {}

M.NAMES = { "lenses", "hints", "progress" }

--- Each is on unless the user turns it off. Vimscript's false is 0.
---@param name "lenses"|"hints"|"progress"
---@return boolean
function M.is_on(name)
  local options = vim.g.skill_lsp
  return type(options) ~= "table" or (options[name] ~= false and options[name] ~= 0)
end

return M
