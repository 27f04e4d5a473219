-- Saving a file that belongs to an open skill, such as one that a quick fix has just made.
local M = {}

---@param path string
---@return boolean
local function is_in_open_skill(path)
  return vim.iter(vim.lsp.get_clients({ name = "skill-lsp" })):any(function(client)
    return vim.iter(pairs(client.attached_buffers)):any(function(buffer)
      local skill = vim.api.nvim_buf_get_name(buffer)
      local is_skill = vim.fs.basename(skill):lower() == "skill.md"
      return is_skill and skill ~= path and vim.fs.relpath(vim.fs.dirname(skill), path) ~= nil
    end)
  end)
end

--- Neovim makes no folder for a file that an edit creates with `ignoreIfExists`, and then cannot save it.
---@param path string
function M.before_write(path)
  if is_in_open_skill(path) then
    vim.fn.mkdir(vim.fs.dirname(path), "p")
  end
end

return M
