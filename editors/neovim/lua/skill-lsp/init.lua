local commands = require("skill-lsp.commands")
local report = require("skill-lsp.report")
local server = require("skill-lsp.server")

local M = {}

local PREFIX = "skill-lsp."

---@param message string
local function complain(message)
  vim.notify("skill-lsp: " .. message, vim.log.levels.WARN)
end

---@param failure lsp.ResponseError?
---@param result skill_lsp.Report | { jobId: integer | string } | nil
local function show_result(failure, result)
  if failure then
    complain(failure.message)
  elseif type(result) ~= "table" then
    return
  elseif result.markdown then
    report.show(result --[[@as skill_lsp.Report]], { focus = true })
  elseif result.jobId then
    vim.notify("skill-lsp: the report opens when the job ends; :LspCommand cancelJob stops it")
  end
end

--- Runs a command on the current buffer's text, saved or not.
---@param name string A short name, such as "rateSkill".
---@param words? string[] What would follow the name in `:LspCommand`.
function M.run(name, words)
  words = words or {}
  local buffer = vim.api.nvim_get_current_buf()
  local client = server.client(buffer)
  if not client then
    return complain("not attached to this buffer. See :checkhealth skill-lsp")
  end
  local names = M.command_names()
  if not vim.list_contains(names, name) then
    return complain(("no command `%s`. Choose from %s"):format(name, table.concat(names, ", ")))
  end
  local command = commands[name]
  if #words > 0 and not command.options then
    return complain(("`%s` takes no arguments"):format(name))
  elseif command.run then
    return command.run()
  end
  local arguments = { vim.uri_from_bufnr(buffer), command.options and command.options(words) }
  client:exec_cmd({ title = name, command = PREFIX .. name, arguments = arguments }, { bufnr = buffer }, show_result)
end

--- The commands that the current buffer's server can run, sorted.
---@return string[]
function M.command_names()
  local client = server.client(0)
  local offered = client and vim.tbl_get(client.server_capabilities, "executeCommandProvider", "commands") or {}
  local names = vim.tbl_filter(function(name)
    return commands[name].run ~= nil or vim.list_contains(offered, PREFIX .. name)
  end, vim.tbl_keys(commands))
  table.sort(names)
  return names
end

return M
