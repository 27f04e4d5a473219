local M = {}

M.INSTALL_ADVICE = "Run `cargo install --locked --path .` in its repository, or see :help skill-lsp-config"

--- Completion blocks the editor while it waits.
local LOOKUP_TIMEOUT_MS = 5000

--- The server's program, unless the user starts it from a function.
---@return string?
function M.program()
  local command = vim.lsp.config["skill-lsp"].cmd
  return type(command) == "table" and command[1] or nil
end

function M.warn_if_missing()
  local program = M.program()
  if program and vim.fn.executable(program) == 0 then
    -- Scheduled, so that the file's own opening message does not overwrite it.
    vim.schedule(function()
      vim.notify_once(("`%s` was not found. See :checkhealth skill-lsp"):format(program), vim.log.levels.WARN)
    end)
  end
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ bufnr = buffer, name = "skill-lsp" })[1]
end

--- The buffer that a command acts on: the current one, or from a report or a list, the skill in the window beside it.
---@return integer buffer
---@return vim.lsp.Client?
function M.subject()
  local windows = { 0 }
  if vim.bo.buftype ~= "" then
    windows = { vim.fn.win_getid(vim.fn.winnr("#")), unpack(vim.api.nvim_tabpage_list_wins(0)) }
  end
  local buffer = vim.iter(windows):map(vim.api.nvim_win_get_buf):find(M.client) or vim.api.nvim_get_current_buf()
  return buffer, M.client(buffer)
end

--- Asks about the subject and waits. A failure is no answer: the command itself will name the cause.
---@param method string
---@return any
function M.look_up(method)
  local buffer, client = M.subject()
  local parameters = { uri = vim.uri_from_bufnr(buffer) }
  ---@diagnostic disable-next-line: param-type-mismatch
  local reply = client and client:request_sync(method, parameters, LOOKUP_TIMEOUT_MS, buffer)
  return reply and reply.result
end

---@param message string
function M.complain(message)
  vim.notify("skill-lsp: " .. message, vim.log.levels.WARN)
end

return M
