-- The public interface. A status line calls it in every buffer, so it loads the rest only when needed.
local M = {}

--- Runs a command on the current buffer's text, saved or not.
---@param name? string A short name, such as "rateSkill". Without one, a menu asks.
---@param words? string[] What would follow the name in `:LspCommand`.
function M.run(name, words)
  local runner = require("skill-lsp.runner")
  if name then
    runner.run(name, words or {})
  else
    runner.pick()
  end
end

--- The grade and any running jobs, such as "B 81 | Live eval of pdf 40%", or "" in other buffers.
---@param buffer? integer
---@return string
function M.status(buffer)
  local status = package.loaded["skill-lsp.status"]
  return status and status.text(buffer ~= 0 and buffer or vim.api.nvim_get_current_buf()) or ""
end

--- Changes the server's settings without a restart. `vim.NIL` restores a default.
---@param changes { targets?: string[], allowLive?: boolean, claudePath?: string }
function M.configure(changes)
  require("skill-lsp.settings").change(changes)
end

return M
