-- The grade and the running jobs, for a status line and for a small window in the corner.
local options = require("skill-lsp.options")
local progress = require("skill-lsp.progress")
local questions = require("skill-lsp.questions")

local M = {}

local corner_window = -1

--- Such as "B 81", or "B 81 | Live eval of pdf 40%". Empty in a buffer that the server does not have.
---@param buffer integer
---@return string
function M.text(buffer)
  local grade = vim.b[buffer].skill_lsp_grade
  local parts = { grade and ("%s %d"):format(grade.grade, grade.score) }
  for _, job in ipairs(progress.jobs()) do
    if job.client.attached_buffers[buffer] then
      table.insert(parts, progress.describe(job))
    end
  end
  return table.concat(parts, " | ")
end

---@param notification { uri: string, grade?: string, score?: integer }
function M.set_grade(notification)
  local name = vim.uri_to_fname(notification.uri)
  -- The buffer may be gone, and `vim.uri_to_bufnr` would bring it back.
  if vim.fn.bufloaded(name) == 1 then
    local grade = type(notification.grade) == "string" and { grade = notification.grade, score = notification.score }
    vim.b[vim.uri_to_bufnr(notification.uri)].skill_lsp_grade = grade or nil
    M.redraw()
  end
end

---@param buffer integer
function M.forget_grade(buffer)
  vim.b[buffer].skill_lsp_grade = nil
end

---@return string[]
local function corner_lines()
  local lines = {}
  for _, job in ipairs(options.is_on("progress") and progress.jobs() or {}) do
    table.insert(lines, progress.describe(job) .. (job.message and ": " .. job.message or ""))
  end
  if #lines > 0 then
    table.insert(lines, "Stop with :LspCommand cancelJob")
  end
  table.insert(lines, questions.reminder())
  return vim.tbl_map(function(line)
    return (" %s "):format((line:gsub("%c", " ")))
  end, lines)
end

local function draw_corner()
  -- No window can be opened or closed from the command-line window.
  if vim.fn.getcmdwintype() ~= "" then
    return vim.api.nvim_create_autocmd("CmdwinLeave", { once = true, callback = vim.schedule_wrap(draw_corner) })
  elseif vim.api.nvim_win_is_valid(corner_window) then
    vim.api.nvim_win_close(corner_window, true)
  end
  local lines = corner_lines()
  if #lines == 0 then
    return
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = "wipe"
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  corner_window = vim.api.nvim_open_win(buffer, false, {
    relative = "editor",
    anchor = "SE",
    row = vim.o.lines - vim.o.cmdheight - 1,
    col = vim.o.columns,
    width = math.min(vim.o.columns, math.max(unpack(vim.tbl_map(vim.fn.strdisplaywidth, lines)))),
    height = #lines,
    style = "minimal",
    border = "none",
    focusable = false,
    noautocmd = true,
  })
  vim.wo[corner_window].wrap = false
end

function M.redraw()
  draw_corner()
  vim.cmd.redrawstatus({ bang = true })
  vim.api.nvim_exec_autocmds("User", { pattern = "SkillLspStatus", modeline = false })
end

local group = vim.api.nvim_create_augroup("skill-lsp.status", {})
vim.api.nvim_create_autocmd("User", { group = group, pattern = "SkillLspQuestions", callback = M.redraw })
vim.api.nvim_create_autocmd({ "TabEnter", "VimResized" }, { group = group, callback = vim.schedule_wrap(draw_corner) })

return M
