-- The one table of commands. A name is the server's command id without its `skill-lsp.` prefix.

---@class skill_lsp.Command
---@field flags? string[] Offered by completion.
---@field options? fun(words: string[]): table? Makes the server's second argument. Without it, words are refused.
---@field run? fun() Runs in the editor, in place of a server command.

---@param words string[]
---@return table?
local function eval_options(words)
  local query = vim.tbl_filter(function(word)
    return word ~= "--live"
  end, words)
  return { live = #query < #words, query = #query > 0 and table.concat(query, " ") or nil }
end

local function fix_all()
  local kinds = {
    "source.fixAll.skill-lsp" --[[@as lsp.CodeActionKind]],
  }
  vim.lsp.buf.code_action({ context = { only = kinds, diagnostics = {} }, apply = true })
end

---@type table<string, skill_lsp.Command>
return {
  rateSkill = {},
  previewSkill = {},
  compareSkill = {},
  runTriggerEval = { flags = { "--live" }, options = eval_options },
  optimizeDescription = {},
  rewriteDescription = {},
  draftEvalSet = {},
  benchmarkSkill = {},
  cancelJob = {},
  fixAll = { run = fix_all },
}
