local options = require("skill-lsp.options")
local server = require("skill-lsp.server")
local settings = require("skill-lsp.settings")
local user_command = require("skill-lsp.user_command")

local M = {}

local VERSION_TIMEOUT_MS = 10000

local function check_program()
  local program = server.program()
  if not program then
    return vim.health.info("The server is started by your own `cmd` function")
  elseif vim.fn.executable(program) == 0 then
    return vim.health.error(("`%s` was not found"):format(program), server.INSTALL_ADVICE)
  end
  local result = vim.system({ program, "--version" }, { text = true }):wait(VERSION_TIMEOUT_MS)
  if result.code == 0 then
    vim.health.ok(("%s (%s)"):format(vim.trim(result.stdout or ""), vim.fn.exepath(program)))
  else
    vim.health.error(("`%s --version` failed: %s"):format(program, result.stderr or ""), server.INSTALL_ADVICE)
  end
end

---@param where string
---@param given any
---@param known string[]
local function check_keys(where, given, known)
  if type(given) ~= "table" then
    return vim.health.warn(("%s must be a table"):format(where))
  end
  for key in vim.spairs(given) do
    if not vim.list_contains(known, key) then
      vim.health.warn(("%s has no option `%s`"):format(where, key), "Choose from " .. table.concat(known, ", "))
    end
  end
end

local function check_settings()
  check_keys("vim.g.skill_lsp", vim.g.skill_lsp or {}, options.NAMES)
  check_keys("settings.skillLsp", settings.current(), { "targets", "allowLive", "claudePath" })
  vim.health.info("Settings: " .. settings.describe())
end

--- It only looks, and runs neither.
local function check_optional_programs()
  local claude = vim.env.SKILL_OPTIMIZER_CLAUDE_BIN or settings.current().claudePath or "claude"
  for program, purpose in vim.spairs({ [claude] = "live commands", git = "comparing with a revision" }) do
    if vim.fn.executable(program) == 1 then
      vim.health.ok(("%s, for %s"):format(vim.fn.exepath(program), purpose))
    else
      vim.health.info(("`%s` was not found. It is needed only for %s"):format(program, purpose))
    end
  end
end

local function check_buffers()
  local clients = vim.lsp.get_clients({ name = "skill-lsp" })
  if #clients == 0 then
    vim.health.info("Not running. It starts with the first SKILL.md, subagent file or eval set")
  end
  for _, client in ipairs(clients) do
    for buffer in vim.spairs(client.attached_buffers) do
      vim.health.ok("Attached to " .. vim.api.nvim_buf_get_name(buffer))
    end
  end
end

function M.check()
  vim.health.start("skill-lsp")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  check_program()
  check_settings()
  check_optional_programs()
  check_buffers()
  if user_command.is_taken_globally() then
    vim.health.warn("Another plugin defines :LspCommand", 'Use :lua require("skill-lsp").run("rateSkill")')
  end
end

return M
