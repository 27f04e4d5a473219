-- The server's questions. Neovim would open each at once, and take what the user is typing for the answer.
local M = {}

---@class skill_lsp.Question: lsp.ShowMessageRequestParams
---@field reply fun(action: lsp.MessageActionItem?)
---@field client_id integer
---@field jobId? string
---@field is_put_off? boolean

---@type skill_lsp.Question[]
local waiting = {}
local is_asking = false

--- A prompt blocks the editor, so this is the only way to scroll through the report that a question is about.
local LATER = { title = "Decide later, with :LspCommand answer" }

local function announce()
  vim.api.nvim_exec_autocmds("User", { pattern = "SkillLspQuestions", modeline = false })
end

---@param question skill_lsp.Question
---@param action lsp.MessageActionItem?
local function settle(question, action)
  local index = vim.iter(ipairs(waiting)):find(function(_, other)
    return other == question
  end)
  if index then
    table.remove(waiting, index).reply(action)
  end
end

--- In Normal mode, with no command half typed.
local function is_user_idle()
  return vim.fn.mode(true) == "n" and vim.fn.state("mo") == ""
end

---@param action fun()
local function when_user_is_idle(action)
  vim.api.nvim_create_autocmd("SafeState", {
    group = vim.api.nvim_create_augroup("skill-lsp.questions", {}),
    callback = function()
      if is_user_idle() then
        vim.schedule(action)
        return true
      end
    end,
  })
end

local function ask_next()
  local question = vim.iter(waiting):find(function(candidate)
    return not candidate.is_put_off
  end)
  if is_asking or not question then
    return
  elseif not is_user_idle() then
    announce()
    return when_user_is_idle(ask_next)
  end
  is_asking = true
  announce()
  -- The report that came just before has not been drawn yet.
  vim.cmd.redraw()
  local choices = vim.list_extend(vim.list_slice(question.actions or {}), { LATER })
  vim.ui.select(choices, {
    kind = "lsp_message",
    prompt = question.message,
    format_item = function(action)
      return action.title
    end,
  }, function(action)
    is_asking = false
    if action and action.title == LATER.title then
      question.is_put_off = true
    else
      settle(question, action)
    end
    announce()
    vim.schedule(ask_next)
  end)
end

--- Handles `window/showMessageRequest`, in the coroutine that Neovim gives a handler.
---@param request lsp.ShowMessageRequestParams
---@param client_id integer
---@return lsp.MessageActionItem|vim.NIL
function M.ask(request, client_id)
  local handler = coroutine.running()
  local function reply(action)
    assert(coroutine.resume(handler, action or vim.NIL))
  end
  table.insert(waiting, vim.tbl_extend("force", request, { reply = reply, client_id = client_id }))
  vim.schedule(ask_next)
  return coroutine.yield()
end

--- Asks the questions that were put off.
function M.answer()
  if #waiting == 0 then
    return vim.notify("skill-lsp: no question is waiting")
  end
  for _, question in ipairs(waiting) do
    question.is_put_off = nil
  end
  vim.schedule(ask_next)
end

--- Says no to the questions of one job, or of all of a server's.
---@param client_id integer
---@param job_id? string
function M.dismiss(client_id, job_id)
  for _, question in ipairs(vim.list_slice(waiting)) do
    if question.client_id == client_id and (job_id or question.jobId) == question.jobId then
      settle(question, nil)
    end
  end
  announce()
end

--- What the user must do to be asked, if a question is waiting.
---@return string?
function M.reminder()
  if #waiting == 0 or is_asking then
    return nil
  end
  return "A question waits for " .. (waiting[#waiting].is_put_off and ":LspCommand answer" or "Normal mode")
end

return M
