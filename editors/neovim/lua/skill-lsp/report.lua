-- A report, as Markdown in a scratch window.
local layout = require("skill-lsp.layout")
local server = require("skill-lsp.server")
local user_command = require("skill-lsp.user_command")

local M = {}

---@class skill_lsp.Report
---@field title string
---@field markdown string
---@field json any

--- Below this, two windows side by side are too narrow for a report's tables.
local COLUMNS_FOR_VERTICAL_SPLIT = 140

--- Goes to the line that the heading above the cursor names, if the report is about the skill beside it.
local function go_to_finding()
  local heading = vim.fn.getline(vim.fn.search([[^#\+ ]], "bcnW"))
  local line = tonumber(heading:match("^#+ Line (%d+)"))
  local path = vim.tbl_get(vim.b.skill_lsp_report, "json", "skills", 1, "path")
  local buffer, client = server.subject()
  local name = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer), { expand_env = false })
  if line and path and client and vim.endswith(name, vim.fs.normalize(path, { expand_env = false })) then
    vim.fn.win_gotoid(vim.fn.bufwinid(buffer))
    vim.cmd(("normal! %dGzv"):format(line))
  end
end

---@param report skill_lsp.Report
---@return integer
local function create_buffer(report)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = "wipe"
  -- A report quotes the skill, whose text must not set options.
  vim.bo[buffer].modeline = false
  vim.b[buffer].skill_lsp_report = report
  vim.keymap.set("n", "q", "<Cmd>quit<CR>", { buffer = buffer, nowait = true, desc = "Close the report" })
  vim.keymap.set("n", "<CR>", go_to_finding, { buffer = buffer, desc = "Go to this finding's line" })
  user_command.create(buffer)
  return buffer
end

---@return integer?
local function find_window()
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window)
    return vim.b[vim.api.nvim_win_get_buf(window)].skill_lsp_report ~= nil
  end)
end

--- Shows a report in place of this tab's last one, or in a new split.
---@param report skill_lsp.Report
---@param options { focus: boolean }
function M.show(report, options)
  -- No other window can be used while the command-line window is open.
  if vim.fn.getcmdwintype() ~= "" then
    local show = vim.schedule_wrap(function()
      M.show(report, options)
    end)
    vim.api.nvim_create_autocmd("CmdwinLeave", { once = true, callback = show })
    return
  end
  local buffer = create_buffer(report)
  local window = find_window()
  if window then
    vim.api.nvim_win_set_buf(window, buffer)
  else
    -- A floating window, such as a picker's, cannot be split.
    local parent = vim.fn.win_gettype() == "popup" and vim.fn.win_getid(1) or 0
    local is_wide = vim.api.nvim_win_get_width(parent) >= COLUMNS_FOR_VERTICAL_SPLIT
    window = vim.api.nvim_open_win(buffer, false, { win = parent, split = is_wide and "right" or "below" })
  end
  vim.api.nvim_buf_set_name(buffer, ("skill-lsp://%d/%s"):format(buffer, (report.title:gsub("%c", " "))))
  vim.api.nvim_win_call(window, function()
    vim.bo.filetype = "markdown"
    vim.cmd("setlocal wrap linebreak breakindent nospell nonumber norelativenumber signcolumn=no foldcolumn=0")
    local lines = vim.split(vim.trim(report.markdown), "\r?\n")
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, layout.fit(lines, vim.api.nvim_win_get_width(0)))
    vim.bo.modifiable = false
  end)
  if options.focus then
    vim.api.nvim_set_current_win(window)
  end
end

return M
