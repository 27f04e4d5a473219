local M = {}

---@class skill_lsp.Report
---@field title string
---@field markdown string
---@field json any

--- Below this, two windows side by side are too narrow for a report's tables.
local COLUMNS_FOR_VERTICAL_SPLIT = 140

---@param report skill_lsp.Report
---@return integer
local function create_buffer(report)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(vim.trim(report.markdown), "\r?\n"))
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].modifiable = false
  -- A report quotes the skill, whose text must not set options.
  vim.bo[buffer].modeline = false
  vim.b[buffer].skill_lsp_report = report
  vim.keymap.set("n", "q", "<Cmd>quit<CR>", { buffer = buffer, nowait = true, desc = "Close the report" })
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
  local buffer = create_buffer(report)
  local window = find_window()
  if window then
    vim.api.nvim_win_set_buf(window, buffer)
  else
    local is_wide = vim.api.nvim_win_get_width(0) >= COLUMNS_FOR_VERTICAL_SPLIT
    window = vim.api.nvim_open_win(buffer, false, { split = is_wide and "right" or "below" })
  end
  vim.api.nvim_buf_set_name(buffer, ("skill-lsp://%d/%s"):format(buffer, (report.title:gsub("%c", " "))))
  vim.api.nvim_win_call(window, function()
    vim.bo.filetype = "markdown"
    vim.cmd("setlocal wrap linebreak breakindent nospell nonumber norelativenumber")
  end)
  if options.focus then
    vim.api.nvim_set_current_win(window)
  end
end

return M
