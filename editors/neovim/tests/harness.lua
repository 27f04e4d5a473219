-- Each test drives a fresh Neovim, started as a user would start it, on a fresh copy of the test workspace.
local M = {}

local TIMEOUT_MS = tonumber(vim.env.EDITOR_TEST_TIMEOUT_MS) or 120000

M.plugin = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h")

local Editor = {}
Editor.__index = Editor

--- Opens `options.file`. `options.init` is the user's init.lua, and `options.install` another way to add the plugin.
function M.start(options)
  local home = vim.fn.tempname()
  local workspace = home .. "/my skills"
  vim.fn.mkdir(workspace, "p")
  M.assert_equal(vim.system({ M.plugin .. "/../make-test-workspace", workspace }):wait().code, 0)
  vim.fn.mkdir(home .. "/bin")
  assert(vim.uv.fs_symlink(assert(vim.env.SKILL_LSP_SERVER, "set SKILL_LSP_SERVER"), home .. "/bin/skill-lsp"))
  vim.fn.mkdir(home .. "/.config/nvim", "p")
  local init = {
    "_G.notices = {}",
    "vim.notify = function(message) table.insert(_G.notices, message) end",
    options.install and options.install(home) or ("vim.opt.runtimepath:append(%q)"):format(M.plugin),
    options.init,
  }
  vim.fn.writefile(vim.split(table.concat(init, "\n"), "\n"), home .. "/.config/nvim/init.lua")
  local channel = vim.fn.jobstart({ vim.v.progpath, "--embed", "--headless", "-n", options.file }, {
    rpc = true,
    cwd = workspace,
    clear_env = true,
    env = { HOME = home, PATH = home .. "/bin" },
  })
  return setmetatable({ channel = channel, workspace = workspace }, Editor)
end

function Editor:stop()
  vim.fn.jobstop(self.channel)
end

function Editor:lua(code, ...)
  return vim.rpcrequest(self.channel, "nvim_exec_lua", code, { ... })
end

function Editor:command(command)
  self:lua("vim.cmd(...)", command)
end

function Editor:text()
  return self:lua([[return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")]])
end

function Editor:notices()
  return table.concat(self:lua("return _G.notices"), "\n")
end

--- Each rule's underlined words in the current buffer.
function Editor:underlined()
  return self:lua([[
    local words = {}
    for _, found in ipairs(vim.diagnostic.get(0)) do
      assert(found.source == "skill-lsp")
      local _, lines = pcall(vim.api.nvim_buf_get_text, 0, found.lnum, found.col, found.end_lnum, found.end_col, {})
      words[found.code] = lines[1]
    end
    return words
  ]])
end

function Editor:wait(what, condition)
  if not vim.wait(TIMEOUT_MS, condition, 20) then
    local state = { findings = self:underlined(), notices = self:notices(), text = self:text():sub(1, 1500) }
    error(("timed out waiting for %s\n%s"):format(what, vim.inspect(state)), 2)
  end
end

function Editor:wait_for_attach()
  self:wait("the server", function()
    return self:lua([[return #vim.lsp.get_clients({ bufnr = 0, name = "skill-lsp" }) == 1]])
  end)
end

function Editor:wait_for_finding(rule)
  self:wait(rule, function()
    return self:underlined()[rule] ~= nil
  end)
  return self:underlined()[rule]
end

function Editor:wait_for_no_finding(rule)
  self:wait(rule .. " to go", function()
    return self:underlined()[rule] == nil
  end)
end

--- Waits until the editor's method of that name, such as "text", returns something with these words.
function Editor:wait_for(source, words)
  self:wait(("%q in the %s"):format(words, source), function()
    return self[source](self):find(words, 1, true) ~= nil
  end)
end

--- Presses `gra` on a finding and picks the first fix offered for it.
function Editor:quick_fix(rule)
  self:wait_for_finding(rule)
  self:lua(
    [[
    local rule = ...
    local found = vim.iter(vim.diagnostic.get(0)):find(function(found) return found.code == rule end)
    vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
    vim.ui.select = function(items, _, choose)
      choose(vim.iter(items):find(function(item) return vim.tbl_get(item.action, "diagnostics", 1, "code") == rule end))
    end
    vim.api.nvim_input("gra")
  ]],
    rule
  )
  self:wait_for_no_finding(rule)
end

function M.assert_equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual)))
end

function M.assert_contains(text, words)
  assert(text:find(words, 1, true), ("expected %q in:\n%s"):format(words, text))
end

return M
