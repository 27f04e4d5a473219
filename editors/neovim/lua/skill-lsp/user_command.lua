-- `:LspCommand`. Neovim does not define it, and another plugin may.
local arguments = require("skill-lsp.arguments")
local server = require("skill-lsp.server")

local M = {}

local NAME = "LspCommand"

---@param lead string
---@param line string
---@param cursor integer
---@return string[]
local function complete(lead, line, cursor)
  -- Not at the top, because commands open windows that get this command.
  local commands = require("skill-lsp.commands")
  local _, client = server.subject()
  local before = line:sub(1, cursor - #lead):match("Lsp%a*(.*)$") or ""
  -- A backslash keeps a space inside a word.
  local words = vim.fn.split(before, [[\\\@<!\s\+]])
  if #words == 0 then
    return arguments.starting_with(lead, commands.names(client))
  end
  local command = commands.find(client, words[1])
  return command and arguments.complete(command, vim.list_slice(words, 2), lead) or {}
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
    require("skill-lsp").run(call.fargs[1], vim.list_slice(call.fargs, 2))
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
