-- The one table of commands. A server command's name is its id without the `skill-lsp.` prefix.
local all_flags = require("skill-lsp.flags")
local questions = require("skill-lsp.questions")
local settings = require("skill-lsp.settings")
local skills = require("skill-lsp.skills")

---@class skill_lsp.Command
---@field name string
---@field summary string
---@field live_summary? string Gives `--live` its own line in the menu.
---@field flags? table<string, skill_lsp.Option>
---@field plain? string The flag that words without a flag belong to.
---@field picks? boolean Whether the menu goes on to ask for the `plain` value.
---@field argument? fun(options: table): any Makes the server's second argument, if that is not the options.
---@field run? fun(options: table, client: vim.lsp.Client, buffer: integer) Runs in place of a server command.

---@param ... string
---@return table<string, skill_lsp.Option>
local function flags(...)
  local chosen = {}
  for _, flag in ipairs({ ... }) do
    chosen[flag] = assert(all_flags[flag], flag)
  end
  return chosen
end

---@param ... string
local function live_flags(...)
  return flags("--models", "--repeats", "--max-calls", "--no-cache", ...)
end

local function fix_all(_, _, buffer)
  local kinds = {
    "source.fixAll.skill-lsp" --[[@as lsp.CodeActionKind]],
  }
  vim.api.nvim_buf_call(buffer, function()
    vim.lsp.buf.code_action({ context = { only = kinds, diagnostics = {} }, apply = true })
  end)
end

--- In the menu's order.
---@type skill_lsp.Command[]
local ALL = {
  {
    name = "rateSkill",
    summary = "The graded report, or another scorecard",
    flags = live_flags("--scorecard", "--judge", "--live"),
    plain = "--scorecard",
    picks = true,
  },
  { name = "previewSkill", summary = "What each agent shows its model" },
  {
    name = "compareSkill",
    summary = "This text against an earlier version",
    flags = flags("--rev", "--path", "--against-standard"),
    plain = "--rev",
    picks = true,
  },
  {
    name = "runTriggerEval",
    summary = "Estimate which requests trigger the skill",
    live_summary = "Live: measure which requests trigger it",
    flags = live_flags("--query", "--live", "--siblings"),
    plain = "--query",
  },
  {
    name = "improveSkill",
    summary = "Propose the next improvement",
    live_summary = "Live: improve it, one checked edit at a time",
    flags = live_flags("--live"),
  },
  {
    name = "optimizeDescription",
    summary = "Live: search for a better description",
    flags = live_flags("--iterations", "--siblings"),
  },
  { name = "rewriteDescription", summary = "Live: propose a new description", flags = live_flags() },
  { name = "draftEvalSet", summary = "Live: draft trigger queries", flags = live_flags() },
  {
    name = "benchmarkSkill",
    summary = "Live: run the tasks with the skill and without it",
    flags = live_flags("--rev", "--path", "--blind", "--allow-bash", "--allow-network"),
    plain = "--rev",
  },
  {
    name = "cancelJob",
    summary = "Stop this skill's live commands",
    flags = flags("--job"),
    plain = "--job",
    argument = function(options)
      return options.job
    end,
  },
  { name = "fixAll", summary = "Apply every safe fix", run = fix_all },
  {
    name = "listSkills",
    summary = "The workspace's skills, grades and budgets",
    run = function(_, client)
      skills.list(client)
    end,
  },
  { name = "answer", summary = "Answer a question that you put off", run = questions.answer },
  {
    name = "set",
    summary = "Show or change the settings",
    flags = flags("--target", "--allow-live", "--claude"),
    run = function(changes)
      if next(changes) then
        settings.change(changes)
      end
      vim.notify("skill-lsp: " .. settings.describe())
    end,
  },
}

local M = {}

--- The commands that this client can run.
---@param client vim.lsp.Client?
---@return skill_lsp.Command[]
function M.available(client)
  local offered = client and vim.tbl_get(client.server_capabilities, "executeCommandProvider", "commands") or {}
  return vim.tbl_filter(function(command)
    return client ~= nil and (command.run ~= nil or vim.list_contains(offered, M.id(command)))
  end, ALL)
end

---@param client vim.lsp.Client?
---@return string[]
function M.names(client)
  return vim.tbl_map(function(command)
    return command.name
  end, M.available(client))
end

---@param client vim.lsp.Client?
---@param name string
---@return skill_lsp.Command?
function M.find(client, name)
  return vim.iter(M.available(client)):find(function(command)
    return command.name == name
  end)
end

---@param command skill_lsp.Command
---@return string
function M.id(command)
  return "skill-lsp." .. command.name
end

return M
