-- Runs a command by its name, or from a menu.
local arguments = require("skill-lsp.arguments")
local commands = require("skill-lsp.commands")
local report = require("skill-lsp.report")
local server = require("skill-lsp.server")

local M = {}

local NOT_ATTACHED = "not attached to this buffer. See :checkhealth skill-lsp"

--- A live command returns only its job's id, and its report comes later.
---@param failure lsp.ResponseError?
---@param result skill_lsp.Report | { jobId: string } | { cancelled: string[] } | nil
local function show_result(failure, result)
  if failure then
    server.complain(failure.message)
  elseif type(result) ~= "table" then
    return
  elseif result.markdown then
    -- Whoever has gone back to typing keeps the cursor.
    report.show(result --[[@as skill_lsp.Report]], { focus = vim.fn.mode() == "n" })
  end
end

---@param name string
---@param words string[]
function M.run(name, words)
  local buffer, client = server.subject()
  if not client then
    return server.complain(NOT_ATTACHED)
  end
  local command = commands.find(client, name)
  if not command then
    local names = table.concat(commands.names(client), ", ")
    return server.complain(("no command `%s`. Choose from %s"):format(name, names))
  end
  local options, mistake = arguments.parse(command, words)
  if not options then
    return server.complain(("`%s` %s"):format(name, mistake))
  elseif command.run then
    return command.run(options, client, buffer)
  elseif command.argument then
    options = command.argument(options)
  end
  local request = { title = name, command = commands.id(command), arguments = { vim.uri_from_bufnr(buffer), options } }
  client:exec_cmd(request, { bufnr = buffer }, show_result)
end

---@param prompt string
---@param choices skill_lsp.Choice[]
---@param use fun(value: string)
local function choose(prompt, choices, use)
  -- Otherwise a second menu is printed under the first.
  vim.cmd.redraw()
  local function format_item(choice)
    return choice.label or choice.value
  end
  vim.ui.select(choices, { prompt = prompt, format_item = format_item }, function(choice)
    if choice then
      use(choice.value)
    end
  end)
end

function M.pick()
  local _, client = server.subject()
  if not client then
    return server.complain(NOT_ATTACHED)
  end
  local menu = {}
  local function add(line, summary)
    table.insert(menu, summary and { value = line, label = ("%-22s %s"):format(line, summary) })
  end
  for _, command in ipairs(commands.available(client)) do
    add(command.name, command.summary)
    add(command.name .. " --live", command.live_summary)
  end
  choose("skill-lsp", menu, function(line)
    local words = vim.split(line, " ")
    local command = assert(commands.find(client, table.remove(words, 1)))
    local values = command.picks and command.flags[command.plain].choices("") or {}
    if #values == 0 then
      return M.run(command.name, words)
    end
    choose(command.name, values, function(value)
      M.run(command.name, { value })
    end)
  end)
end

return M
