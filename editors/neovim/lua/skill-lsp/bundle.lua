-- Saving a file that belongs to an open skill, such as one that a quick fix has just made, or its settings.
local M = {}

--- The clients that have a skill open whose folder holds this path.
---@param path string
---@return vim.lsp.Client[]
local function owners(path)
  return vim.tbl_filter(function(client)
    return vim.iter(pairs(client.attached_buffers)):any(function(buffer)
      local skill = vim.api.nvim_buf_get_name(buffer)
      local is_skill = vim.fs.basename(skill):lower() == "skill.md"
      return is_skill and skill ~= path and vim.fs.relpath(vim.fs.dirname(skill), path) ~= nil
    end)
  end, vim.lsp.get_clients({ name = "skill-lsp" }))
end

--- Neovim makes no folder for a file that an edit creates with `ignoreIfExists`, and then cannot save it.
---@param path string
function M.before_write(path)
  if #owners(path) > 0 then
    vim.fn.mkdir(vim.fs.dirname(path), "p")
  end
end

--- Neovim watches no files on Linux, so the server would not hear of the change.
---@param path string
function M.after_write(path)
  local change = { uri = vim.uri_from_fname(path), type = vim.lsp.protocol.FileChangeType.Changed }
  local is_configuration = vim.fs.basename(path) == "skill-lsp.toml"
  for _, client in ipairs(is_configuration and vim.lsp.get_clients({ name = "skill-lsp" }) or owners(path)) do
    client:notify("workspace/didChangeWatchedFiles", { changes = { change } })
  end
end

return M
