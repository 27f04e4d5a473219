-- Every flag that a command can take: how its value is read, and what completion offers for it.
local progress = require("skill-lsp.progress")
local server = require("skill-lsp.server")

local SCORECARDS = {
  { value = "rubric", label = "rubric: the letter grade, with patches" },
  { value = "darwin", label = "darwin: nine dimensions" },
  { value = "criteria", label = "criteria: ten criteria" },
  { value = "supascore", label = "supascore: SupaScore's dimensions" },
}
local TARGETS = { "spec", "claude-code", "codex", "gemini", "opencode", "claude-upload", "claude-code-2.0" }
local MODELS = { "haiku", "sonnet", "opus" }

---@param values string[]
---@return skill_lsp.Choice[]
local function choices_of(values)
  return vim.tbl_map(function(value)
    return { value = value }
  end, values)
end

--- Completes the last entry of a list with commas.
---@param values string[]
local function list_choices(values)
  return function(lead)
    local earlier = lead:match("^.*,") or ""
    return choices_of(vim
      .iter(values)
      :map(function(value)
        return not vim.list_contains(vim.split(earlier, ","), value) and earlier .. value or nil
      end)
      :totable())
  end
end

--- Ex commands have no quoting, but people quote a sentence from habit.
local function read_text(text)
  return text:match('^"([^"]+)"$') or text:match("^'([^']+)'$") or text
end

local function read_list(text)
  return vim.split(text, ",", { trimempty = true })
end

local function read_path(text)
  return vim.fs.abspath(vim.fs.normalize(text))
end

local function path_choices(lead)
  return choices_of(vim.tbl_map(function(path)
    return vim.fn.escape(path, " ")
  end, vim.fn.getcompletion(lead, "file")))
end

---@param key string
---@return skill_lsp.Option
local function count(key)
  return {
    key = key,
    expects = "a whole number above 0",
    read = function(text)
      return text:find("^[1-9]%d*$") and tonumber(text) or nil
    end,
  }
end

--- A setting, for which `default` stands for no value.
---@param option skill_lsp.Option
---@return skill_lsp.Option
local function setting(option)
  return vim.tbl_extend("force", option, {
    read = function(text)
      return text == "default" and vim.NIL or option.read(text)
    end,
    choices = function(lead)
      return vim.list_extend(option.choices(lead), option.is_path and {} or choices_of({ "default" }))
    end,
  })
end

---@type table<string, skill_lsp.Option>
return {
  ["--against-standard"] = { key = "againstStandard" },
  ["--allow-bash"] = { key = "allowBash" },
  ["--allow-network"] = { key = "allowNetwork" },
  ["--blind"] = { key = "blind" },
  ["--judge"] = { key = "judge" },
  ["--live"] = { key = "live" },
  ["--no-cache"] = { key = "noCache" },
  ["--siblings"] = { key = "siblings" },
  ["--iterations"] = count("iterations"),
  ["--max-calls"] = count("maxCalls"),
  ["--repeats"] = count("repeats"),
  ["--models"] = { key = "models", expects = "model names", read = read_list, choices = list_choices(MODELS) },
  ["--path"] = { key = "path", expects = "a path", read = read_path, choices = path_choices, is_path = true },
  ["--scorecard"] = {
    key = "scorecard",
    expects = "a scorecard",
    read = read_text,
    choices = function()
      return SCORECARDS
    end,
  },
  ["--rev"] = {
    key = "rev",
    expects = "a git revision",
    read = read_text,
    choices = function()
      local choices = vim.tbl_map(function(commit)
        return { value = commit.rev, label = ("%s  %s  %s"):format(commit.rev, commit.date, commit.subject) }
      end, server.look_up("skill-lsp/revisions") or {})
      return #choices > 0 and vim.list_extend(choices_of({ "HEAD" }), choices) or {}
    end,
  },
  ["--query"] = {
    key = "query",
    expects = "a request",
    read = read_text,
    choices = function()
      return vim.tbl_map(function(query)
        return { value = (query.query:gsub("%s+", " ")) }
      end, (server.look_up("skill-lsp/queries") or {}).queries or {})
    end,
  },
  ["--job"] = {
    key = "job",
    expects = "a job's id",
    read = read_text,
    choices = function()
      local _, client = server.subject()
      return vim
        .iter(progress.jobs())
        :map(function(job)
          return job.client == client and { value = job.id, label = progress.describe(job) } or nil
        end)
        :totable()
    end,
  },
  ["--target"] = setting({
    key = "targets",
    expects = "some of " .. table.concat(TARGETS, ", "),
    read = function(text)
      local targets = read_list(text)
      local are_known = vim.iter(targets):all(function(target)
        return vim.list_contains(TARGETS, target)
      end)
      return are_known and #targets > 0 and targets or nil
    end,
    choices = list_choices(TARGETS),
  }),
  ["--allow-live"] = {
    key = "allowLive",
    expects = "true or false",
    read = function(text)
      return ({ ["true"] = true, ["false"] = false })[text]
    end,
    choices = list_choices({ "true", "false" }),
  },
  ["--claude"] = setting({
    key = "claudePath",
    expects = "a path",
    read = read_path,
    choices = path_choices,
    is_path = true,
  }),
}
