-- A buffer shows Markdown's source, so tables are laid out to fit the window and needless escapes are dropped.
local M = {}

local width_of = vim.fn.strwidth

---@param row string
---@return string[]
local function cells_of(row)
  -- An escaped bar belongs to its cell.
  local cells = vim.fn.split(row, [[\\\@<!|]], true)
  return vim.tbl_map(vim.trim, vim.list_slice(cells, 2, #cells - 1))
end

--- Escapes that keep text from becoming a link or a tag stay, and so does any backslash that may be in code.
---@param line string
---@return string
local function unescaped(line)
  local prose, rest = line:match("^([^`]*)(.*)$")
  return prose:gsub("\\(%p)", { ["+"] = "+", ["-"] = "-", ["$"] = "$", _ = "_" }) .. rest
end

--- Narrows the widest columns until the table fits, but none below its longest word.
---@param rows string[][]
---@param room integer
---@return integer[]
local function column_widths(rows, room)
  local widths, least = {}, {}
  for _, cells in ipairs(rows) do
    for column, cell in ipairs(cells) do
      widths[column] = math.max(widths[column] or 1, math.min(room, width_of(cell)))
      for word in cell:gmatch("[^ ]+") do
        least[column] = math.max(least[column] or 1, width_of(word))
      end
    end
  end
  local total = vim.iter(widths):fold(1, function(sum, width)
    return sum + width + #" | "
  end)
  for _ = room + 1, total do
    local widest
    for column, width in ipairs(widths) do
      if width > (least[column] or 1) and width > (widths[widest] or 0) then
        widest = column
      end
    end
    if not widest then
      break
    end
    widths[widest] = widths[widest] - 1
  end
  return widths
end

---@param cell string
---@param width integer
---@return string[]
local function wrapped(cell, width)
  local lines = {}
  for word in cell:gmatch("[^ ]+") do
    if #lines > 0 and width_of(lines[#lines] .. " " .. word) <= width then
      lines[#lines] = lines[#lines] .. " " .. word
    else
      table.insert(lines, word)
    end
  end
  return lines
end

---@param source string[] The second line is the rule under the header.
---@param room integer
---@return string[]
local function aligned(source, room)
  local rows, lines = vim.tbl_map(cells_of, vim.tbl_map(unescaped, source)), {}
  rows[2] = {}
  local widths = column_widths(rows, room)
  for number, cells in ipairs(rows) do
    local columns, height = {}, 1
    for column, width in ipairs(widths) do
      columns[column] = number == 2 and { ("-"):rep(width) } or wrapped(cells[column] or "", width)
      height = math.max(height, #columns[column])
    end
    for line = 1, height do
      local parts = {}
      for column, width in ipairs(widths) do
        local text = columns[column][line] or ""
        parts[column] = text .. (" "):rep(width - width_of(text))
      end
      table.insert(lines, ("| %s |"):format(table.concat(parts, " | ")))
    end
  end
  return lines
end

--- Fenced text is a patch or the skill's own, and stays as it is.
---@param lines string[]
---@param room integer
---@return string[]
function M.fit(lines, room)
  local result, fence, first = {}, nil, 1
  while first <= #lines do
    local line, last = lines[first], first
    if fence then
      fence = not line:find("^" .. fence .. "`*$") and fence or nil
    else
      fence = line:match("^```+")
    end
    if not fence and line:find("^|.*|$") and (lines[first + 1] or ""):find("^|[-:| ]+|$") then
      while (lines[last + 1] or ""):find("^|.*|$") do
        last = last + 1
      end
    end
    vim.list_extend(
      result,
      last > first and aligned(vim.list_slice(lines, first, last), room) or { fence and line or unescaped(line) }
    )
    first = last + 1
  end
  return result
end

return M
