-- What happens when the server attaches to a buffer, leaves it, or reports progress.
local annotations = require("skill-lsp.annotations")
local progress = require("skill-lsp.progress")
local renames = require("skill-lsp.renames")
local status = require("skill-lsp.status")
local user_command = require("skill-lsp.user_command")

local M = {}

---@param client vim.lsp.Client
---@param event vim.api.keyset.create_autocmd.callback_args
function M.attach(client, event)
  user_command.create(event.buf)
  annotations.show(event.buf)
  renames.intercept(client)
end

---@param event vim.api.keyset.create_autocmd.callback_args
function M.detach(_, event)
  user_command.delete(event.buf)
  status.forget_grade(event.buf)
  -- A server that stops never ends its jobs' progress.
  vim.schedule(status.redraw)
end

---@param client vim.lsp.Client
---@param event vim.api.keyset.create_autocmd.callback_args
function M.progress(client, event)
  progress.update(client, event.data.params)
  status.redraw()
end

return M
