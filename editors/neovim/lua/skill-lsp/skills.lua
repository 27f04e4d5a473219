-- The workspace's skills, with their grades and listing budgets, as a quickfix list.
local server = require("skill-lsp.server")
local user_command = require("skill-lsp.user_command")

local M = {}

local REFRESH_DELAY_MS = 300

---@type { id: integer, client: vim.lsp.Client }?
local shown
local timer = assert(vim.uv.new_timer())

---@param count integer
---@param noun string
---@return string?
local function counted(count, noun)
  return count > 0 and ("%d %s%s"):format(count, noun, count == 1 and "" or "s") or nil
end

---@param skill table
---@param name_width integer
---@return vim.quickfix.entry
local function skill_item(skill, name_width)
  local notes = {}
  table.insert(notes, counted(skill.errors, "error"))
  table.insert(notes, counted(skill.warnings, "warning"))
  if #skill.losesDescriptionIn > 0 then
    table.insert(notes, "no room for its description in " .. table.concat(skill.losesDescriptionIn, ", "))
  end
  local grade = type(skill.grade) == "string" and ("%s %3d"):format(skill.grade, skill.score) or "-    "
  local padding = (" "):rep(name_width - vim.fn.strdisplaywidth(skill.name))
  local text = ("  %s  %s%s  %s"):format(grade, skill.name, padding, table.concat(notes, ", "))
  return { filename = vim.uri_to_fname(skill.uri), lnum = 1, text = (text:gsub("%s+$", "")) }
end

---@param libraries table[]
---@return vim.quickfix.entry[]
local function items_of(libraries)
  local items = {}
  for _, library in ipairs(libraries) do
    table.insert(items, { text = vim.fn.fnamemodify(library.label, ":~") })
    for _, budget in ipairs(library.budgets) do
      local text = ("  %s lists %d of %d %s"):format(budget.agent, budget.used, budget.limit, budget.unit)
      table.insert(items, { text = text })
    end
    local name_width = vim.iter(library.skills):fold(0, function(width, skill)
      return math.max(width, vim.fn.strdisplaywidth(skill.name))
    end)
    for _, skill in ipairs(library.skills) do
      table.insert(items, skill_item(skill, name_width))
    end
  end
  return items
end

--- Every path ends in SKILL.md, so the lines leave it out.
---@param request { id: integer, start_idx: integer, end_idx: integer }
---@return string[]
local function lines_of(request)
  local items = vim.fn.getqflist({ id = request.id, items = true }).items
  return vim.tbl_map(function(item)
    return (item.text:gsub("%c", " "))
  end, vim.list_slice(items, request.start_idx, request.end_idx))
end

---@param client vim.lsp.Client
---@param use fun(items: vim.quickfix.entry[])
local function fetch(client, use)
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request("skill-lsp/skills", vim.empty_dict(), function(failure, result)
    if failure then
      return server.complain(failure.message)
    end
    use(items_of(result.libraries))
  end)
end

---@param client vim.lsp.Client
function M.list(client)
  fetch(client, function(items)
    if #items == 0 then
      return server.complain("there is no skill in this workspace")
    end
    vim.fn.setqflist({}, " ", { title = "Skills", items = items, quickfixtextfunc = lines_of })
    shown = { id = vim.fn.getqflist({ id = 0 }).id, client = client }
    vim.cmd("botright copen")
    vim.cmd("setlocal nowrap")
    user_command.create(vim.api.nvim_get_current_buf())
  end)
end

--- Keeps the list current for as long as it is on the screen.
---@param client_id integer
function M.refresh(client_id)
  local list = shown
  if not list or list.client.id ~= client_id then
    return
  end
  local function update()
    local current = vim.fn.getqflist({ id = 0, winid = true })
    if current.id == list.id and current.winid ~= 0 then
      fetch(list.client, function(items)
        local index = vim.fn.getqflist({ id = list.id, idx = 0 }).idx
        vim.fn.setqflist({}, "r", { id = list.id, items = items, idx = index, quickfixtextfunc = lines_of })
      end)
    end
  end
  timer:start(REFRESH_DELAY_MS, 0, vim.schedule_wrap(update))
end

return M
