-- Reads and completes the words after a command's name, which are written as on skill-lsp's own command line.
local M = {}

---@class skill_lsp.Choice
---@field value string
---@field label? string What a picker shows in its place.

---@class skill_lsp.Option
---@field key string Its name to the server.
---@field read? fun(text: string): any Gives nil for a bad value. An option without it is a switch.
---@field expects? string What a good value is.
---@field choices? fun(lead: string): skill_lsp.Choice[]
---@field is_path? boolean

---@param word string
---@return string flag, string? value
local function split_flag(word)
  local flag, value = word:match("^(%-%-[^=]+)=(.*)$")
  return flag or word, value
end

---@param command skill_lsp.Command
---@return string[]
local function flags_of(command)
  local flags = vim.tbl_keys(command.flags or {})
  table.sort(flags)
  return flags
end

--- Returns the server's options, or nil and what is wrong.
---@param command skill_lsp.Command
---@param words string[]
---@return table?, string?
function M.parse(command, words)
  local flags, rest, plain, given = command.flags or {}, vim.iter(vim.list_slice(words)), {}, {}
  for word in rest do
    local flag, value = split_flag(word)
    if word == "--" then
      vim.list_extend(plain, rest:totable())
      break
    elseif not vim.startswith(word, "--") then
      table.insert(plain, word)
    elseif not flags[flag] then
      local known = table.concat(flags_of(command), ", ")
      return nil, known == "" and "takes no flags" or ("has no `%s`. Choose from %s"):format(flag, known)
    elseif value and not flags[flag].read then
      return nil, ("takes no value after `%s`"):format(flag)
    else
      given[flag] = not flags[flag].read or value or rest:next() or ""
    end
  end
  if #plain > 0 then
    if not command.plain or given[command.plain] then
      return nil, ("did not expect `%s`"):format(plain[1])
    end
    given[command.plain] = table.concat(plain, " ")
  end
  local options = vim.empty_dict()
  for flag, text in vim.spairs(given) do
    local option = flags[flag]
    local is_missing = text == "" or flags[text] ~= nil
    local value = not option.read or not is_missing and option.read(text)
    if is_missing or value == nil then
      return nil, ("needs %s for `%s`"):format(option.expects, flag)
    end
    options[option.key] = value
  end
  return options
end

---@param command skill_lsp.Command
---@param words string[] The whole words between the name and `lead`.
---@param lead string
---@return string[]
function M.complete(command, words, lead)
  local flags, candidates = command.flags or {}, {}
  local function add_values(option, prefix)
    for _, choice in ipairs(option and option.choices and option.choices(lead:sub(#prefix + 1)) or {}) do
      table.insert(candidates, prefix .. choice.value)
    end
  end
  local previous, flag, value = flags[words[#words]], split_flag(lead)
  if previous and previous.read then
    add_values(previous, "")
  elseif value then
    add_values(flags[flag], flag .. "=")
  else
    local given = M.parse(command, words) or {}
    if command.plain and given[flags[command.plain].key] == nil and not vim.startswith(lead, "-") then
      add_values(flags[command.plain], "")
    end
    for _, name in ipairs(flags_of(command)) do
      if given[flags[name].key] == nil then
        table.insert(candidates, name)
      end
    end
  end
  -- Neovim has matched the paths itself, and may have expanded a `~`.
  return previous and previous.is_path and candidates or M.starting_with(lead, candidates)
end

---@param lead string
---@param candidates string[]
---@return string[]
function M.starting_with(lead, candidates)
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates)
end

return M
