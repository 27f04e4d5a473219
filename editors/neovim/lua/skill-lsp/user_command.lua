-- `:LspCommand`. Neovim does not define it, and another plugin may.
local commands = require("skill-lsp.commands")
local skill_lsp = require("skill-lsp")

local M = {}

local NAME = "LspCommand"

---@param lead string
---@param line string
---@param cursor integer
---@return string[]
local function complete(lead, line, cursor)
  local name = line:sub(1, cursor):match("Lsp%a*%s+(%S+)%s")
  local choices = name and (vim.tbl_get(commands, name, "flags") or {}) or skill_lsp.command_names()
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
end

---@param words string[]
local function execute(words)
  if #words > 0 then
    return skill_lsp.run(words[1], vim.list_slice(words, 2))
  end
  vim.ui.select(skill_lsp.command_names(), { prompt = "skill-lsp command" }, function(name)
    if name then
      skill_lsp.run(name)
    end
  end)
end

---@return boolean
function M.is_taken_globally()
  return vim.api.nvim_get_commands({})[NAME] ~= nil
end

---@param buffer integer
function M.create(buffer)
  if M.is_taken_globally() or vim.api.nvim_buf_get_commands(buffer, {})[NAME] then
    return
  end
  vim.api.nvim_buf_create_user_command(buffer, NAME, function(call)
    execute(call.fargs)
  end, { nargs = "*", complete = complete, desc = "Run a skill-lsp command on this buffer" })
  vim.b[buffer].skill_lsp_owns_command = true
end

---@param buffer integer
function M.delete(buffer)
  if vim.b[buffer].skill_lsp_owns_command then
    vim.b[buffer].skill_lsp_owns_command = nil
    vim.api.nvim_buf_del_user_command(buffer, NAME)
  end
end

return M
