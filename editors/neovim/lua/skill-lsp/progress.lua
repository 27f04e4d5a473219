-- The live jobs that are running.
local M = {}

---@class skill_lsp.Job
---@field client vim.lsp.Client
---@field id string
---@field title string
---@field message? string
---@field percentage? integer

---@type skill_lsp.Job[]
local jobs = {}

---@param client vim.lsp.Client
---@param progress { token: string, value: table }
function M.update(client, progress)
  local value = progress.value
  if value.kind == "begin" then
    table.insert(jobs, { client = client, id = progress.token, title = value.title })
  end
  for index, job in ipairs(jobs) do
    if job.client == client and job.id == progress.token then
      job.message, job.percentage = value.message or job.message, value.percentage or job.percentage
      if value.kind == "end" then
        table.remove(jobs, index)
      end
      return
    end
  end
end

--- Oldest first.
---@return skill_lsp.Job[]
function M.jobs()
  jobs = vim.tbl_filter(function(job)
    return not job.client:is_stopped()
  end, jobs)
  return jobs
end

---@param job skill_lsp.Job
---@return string
function M.describe(job)
  return ("%s %d%%"):format(job.title, job.percentage or 0)
end

return M
