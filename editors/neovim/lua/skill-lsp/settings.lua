-- The server's settings, changed without a restart.
local M = {}

--- Changes some settings for running servers and later ones. `vim.NIL` restores a default.
---@param changes { targets?: string[], allowLive?: boolean, claudePath?: string }
function M.change(changes)
  local settings = vim.tbl_extend("force", M.current(), changes)
  for key, value in pairs(settings) do
    if value == vim.NIL then
      settings[key] = nil
    end
  end
  -- An empty table would be sent as a list.
  local all = { skillLsp = next(settings) and settings or vim.empty_dict() }
  -- Assigned, because `vim.lsp.config()` merges and so cannot remove a key.
  vim.lsp.config["skill-lsp"] = vim.tbl_extend("force", vim.lsp.config["skill-lsp"], { settings = all })
  for _, client in ipairs(vim.lsp.get_clients({ name = "skill-lsp" })) do
    client.settings = all
    client:notify("workspace/didChangeConfiguration", { settings = all })
  end
end

--- To the server, `settings` replace all of `init_options`.
---@return table
function M.current()
  local config = vim.lsp.config["skill-lsp"] or {}
  return vim.tbl_get(config, "settings", "skillLsp") or config.init_options or {}
end

---@return string
function M.describe()
  local settings = M.current()
  return ("targets: %s; live commands: %s; claude: %s"):format(
    type(settings.targets) == "table" and table.concat(settings.targets, ", ") or "automatic",
    settings.allowLive == false and "off" or "on",
    settings.claudePath or "from $PATH"
  )
end

return M
