-- Where letter case is ignored, as on macOS and Windows, Neovim skips a rename from `skill.md` to `SKILL.md`: it takes
-- the file for one that is in the way. So such a rename goes by way of a third name.
local M = {}

---@type table<vim.lsp.Client, true>
local prepared = setmetatable({}, { __mode = "k" })

--- False when a second file has the new name, which Neovim rightly refuses to replace.
---@param change lsp.RenameFile
---@return boolean
local function changes_only_case(change)
  local old, new = vim.uri_to_fname(change.oldUri), vim.uri_to_fname(change.newUri)
  return vim.fn.tolower(old) == vim.fn.tolower(new)
    and not vim.list_contains(vim.fn.readdir(vim.fs.dirname(new)), vim.fs.basename(new))
end

---@param edit lsp.WorkspaceEdit?
local function add_detours(edit)
  local changes = type(edit) == "table" and edit.documentChanges or {}
  for index = #changes, 1, -1 do
    local change = changes[index] --[[@as lsp.RenameFile]]
    if change.kind == "rename" and changes_only_case(change) then
      local detour = change.oldUri:gsub("[^/]+$", ("renaming-%d-%%0"):format(vim.uv.os_getpid()))
      table.insert(changes, index, { kind = "rename", oldUri = change.oldUri, newUri = detour })
      change.oldUri = detour
    end
  end
end

--- The server reads a bundled file from disk, so its edits would land in the wrong places of an unsaved one.
---@param edit lsp.WorkspaceEdit?
local function drop_if_unsaved(edit)
  for _, change in ipairs(type(edit) == "table" and edit.documentChanges or {}) do
    local document = change.textDocument
    if document and type(document.version) ~= "number" and vim.bo[vim.uri_to_bufnr(document.uri)].modified then
      local file = vim.fn.fnamemodify(vim.uri_to_fname(document.uri), ":.")
      require("skill-lsp.server").complain(("save %s first: the rename changes it"):format(file))
      edit.documentChanges = {}
      return
    end
  end
end

local REWRITERS = {
  ["textDocument/rename"] = function(edit)
    drop_if_unsaved(edit)
    add_detours(edit)
  end,
  ["textDocument/codeAction"] = function(actions)
    for _, action in ipairs(actions or {}) do
      add_detours(action.edit)
    end
  end,
}

--- Neovim applies a code action without passing it to any handler, so the client's own `request` is the only way in.
---@param client vim.lsp.Client
function M.intercept(client)
  if prepared[client] then
    return
  end
  prepared[client] = true
  local request = client.request
  ---@diagnostic disable-next-line: duplicate-set-field
  client.request = function(self, method, parameters, handler, ...)
    local rewrite = REWRITERS[method]
    if not (rewrite and handler) then
      return request(self, method, parameters, handler, ...)
    end
    return request(self, method, parameters, function(failure, result, ...)
      rewrite(result)
      return handler(failure, result, ...)
    end, ...)
  end
end

return M
