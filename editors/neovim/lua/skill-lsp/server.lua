local M = {}

M.INSTALL_ADVICE = "Run `cargo install --locked --path .` in its repository, or see :help skill-lsp-config"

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

return M
