-- Which files to attach to. The server has the last word, and is silent on any file that it does not know.
local M = {}

---@param path string
---@return boolean
function M.is_served(path)
  return M.is_skill_or_subagent(path) or M.is_eval_set(path)
end

---@param path string
---@return boolean
function M.is_skill_or_subagent(path)
  path = vim.fs.normalize(path, { expand_env = false })
  local name = vim.fs.basename(path)
  if name:lower() == "skill.md" or name == "agent.md" or path:find("/%.claude/agents/.+%.md$") then
    return true
  end
  local plugin = path:match("^(.*)/agents/[^/]+%.md$")
  return plugin ~= nil and vim.uv.fs_stat(plugin .. "/.claude-plugin") ~= nil
end

---@param path string
---@return boolean
function M.is_eval_set(path)
  path = vim.fs.normalize(path, { expand_env = false })
  return path:find("/evals?/") ~= nil and (path:find("%.json$") or path:find("%.ya?ml$")) ~= nil
end

return M
