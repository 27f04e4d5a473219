-- Code lenses and inlay hints, which Neovim leaves off until someone turns them on.
local options = require("skill-lsp.options")
local paths = require("skill-lsp.paths")

local M = {}

--- Neovim 0.12 keeps lenses current by itself.
local NEEDS_REFRESHING = vim.fn.has("nvim-0.12") == 0

---@param buffer integer
local function refresh(buffer)
  ---@diagnostic disable-next-line: deprecated
  vim.lsp.codelens.refresh({ bufnr = buffer })
end

---@param buffer integer
local function show_lenses(buffer)
  if not NEEDS_REFRESHING then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  refresh(buffer)
  -- Findings are published after every change, and after a live result too.
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = vim.api.nvim_create_augroup("skill-lsp.lenses." .. buffer, {}),
    buffer = buffer,
    callback = function()
      refresh(buffer)
    end,
  })
end

---@param buffer integer
function M.show(buffer)
  if not paths.is_skill_or_subagent(vim.api.nvim_buf_get_name(buffer)) then
    return
  end
  if options.is_on("hints") then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if options.is_on("lenses") then
    show_lenses(buffer)
  end
end

return M
