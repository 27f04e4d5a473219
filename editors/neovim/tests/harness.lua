-- Each test drives a fresh Neovim, started as a user would start it, on a fresh copy of the test workspace.
local M = {}

local TIMEOUT_MS = tonumber(vim.env.EDITOR_TEST_TIMEOUT_MS) or 120000

M.plugin = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h")

local Editor = {}
Editor.__index = Editor

-- A menu stays open until the test chooses from it.
local RECORDERS = [[
_G.notices, _G.menus = {}, {}
vim.notify = function(message) table.insert(_G.notices, message) end
vim.ui.select = function(items, options, choose)
  local labels = vim.tbl_map(options.format_item or tostring, items)
  table.insert(_G.menus, { items = items, labels = labels, prompt = options.prompt, choose = choose })
end
]]

M.server = assert(vim.env.SKILL_LSP_SERVER, "set SKILL_LSP_SERVER")

function M.write(path, text)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile(vim.split(text, "\n"), path)
end

function M.read(path)
  return table.concat(vim.fn.readfile(path), "\n")
end

--- Commits everything in a folder, which becomes a repository if it is not one.
function M.commit(folder, subject)
  for _, words in ipairs({ { "init" }, { "add", "--all" }, { "commit", "--message", subject } }) do
    local command = { "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", unpack(words) }
    local result = vim.system(command, { cwd = folder, clear_env = true, env = { PATH = vim.env.PATH } }):wait()
    assert(result.code == 0, result.stderr)
  end
end

--- Opens `options.file`. `options.init` is the user's init.lua, and `options.install` another way to add the plugin.
--- `options.prepare` may add to the workspace and the home folder before the workspace is committed.
function M.start(options)
  local home = vim.fn.tempname()
  local workspace = home .. "/my skills"
  vim.fn.mkdir(workspace, "p")
  M.assert_equal(vim.system({ M.plugin .. "/../make-test-workspace", workspace }):wait().code, 0)
  vim.fn.mkdir(home .. "/bin")
  assert(vim.uv.fs_symlink(M.server, home .. "/bin/skill-lsp"))
  -- Only git and what its own scripts use, so that no real `claude` can be found.
  for _, program in ipairs({ "git", "basename", "sed", "uname" }) do
    assert(vim.uv.fs_symlink(vim.fn.exepath(program), home .. "/bin/" .. program))
  end
  if options.prepare then
    options.prepare(workspace, home)
  end
  if not options.is_outside_git then
    M.commit(workspace, "Add the skills")
  end
  local init = {
    RECORDERS,
    options.install and options.install(home) or ("vim.opt.runtimepath:append(%q)"):format(M.plugin),
    options.init,
  }
  M.write(home .. "/.config/nvim/init.lua", table.concat(init, "\n"))
  local channel = vim.fn.jobstart({ vim.v.progpath, "--embed", "--headless", "-n", options.file }, {
    rpc = true,
    cwd = workspace,
    clear_env = true,
    env = { HOME = home, PATH = home .. "/bin" },
  })
  -- A request to an editor that is stuck at a prompt would never return.
  local process, watchdog = vim.fn.jobpid(channel), assert(vim.uv.new_timer())
  watchdog:start(3 * TIMEOUT_MS, 0, function()
    vim.uv.kill(process, "sigkill")
  end)
  local editor = setmetatable({ watchdog = watchdog, channel = channel, workspace = workspace, home = home }, Editor)
  editor:wait("start-up", function()
    return editor:lua("return vim.v.vim_did_enter == 1")
  end)
  return editor
end

function Editor:stop()
  self.watchdog:close()
  vim.fn.jobstop(self.channel)
end

function Editor:lua(code, ...)
  return vim.rpcrequest(self.channel, "nvim_exec_lua", code, { ... })
end

function Editor:command(command)
  self:lua("vim.cmd(...)", command)
end

function Editor:type(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

--- The text of the report on the screen, wherever the cursor is.
function Editor:report()
  return self:window_text("vim.b[vim.fn.winbufnr(window)].skill_lsp_report")
end

function Editor:corner()
  return self:window_text([[vim.fn.win_gettype(window) == "popup"]])
end

function Editor:quickfix()
  return self:window_text([[vim.fn.win_gettype(window) == "quickfix"]])
end

function Editor:window_text(condition)
  return self:lua(([[
    local window = vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window) return %s end)
    return window and table.concat(vim.api.nvim_buf_get_lines(vim.fn.winbufnr(window), 0, -1, true), "\n") or ""
  ]]):format(condition))
end

function Editor:status()
  return self:lua([[return vim.api.nvim_eval_statusline("%{v:lua.require'skill-lsp'.status()}", {}).str]])
end

--- Runs an `:LspCommand`, and waits for a report with these words.
function Editor:run_for_report(command, words)
  self:wait("the command", function()
    return self:lua([[return vim.fn.exists(":LspCommand") == 2]])
  end)
  self:command("LspCommand " .. command)
  self:wait_for("report", words)
  return self:report()
end

--- Waits for a menu, picks the first line with these words, and returns the menu's prompt.
function Editor:choose(words)
  self:wait("a menu", function()
    return self:lua("return #_G.menus > 0")
  end)
  return self:lua(
    [[
    local words, menu = ..., table.remove(_G.menus, 1)
    local index = vim.iter(ipairs(menu.labels)):find(function(_, label) return label:find(words, 1, true) end)
    menu.choose(menu.items[assert(index, words .. " is not in " .. vim.inspect(menu.labels))], index)
    return menu.prompt
  ]],
    words
  )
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
      assert(vim.startswith(found.source, "skill-lsp"), found.source)
      local _, lines = pcall(vim.api.nvim_buf_get_text, 0, found.lnum, found.col, found.end_lnum, found.end_col, {})
      words[found.code] = lines[1]
    end
    return words
  ]])
end

function Editor:wait(what, condition)
  if not vim.wait(TIMEOUT_MS, condition, 20) then
    local state = { findings = self:underlined(), notices = self:notices(), text = self:text():sub(1, 1500) }
    state.report, state.corner, state.status = self:report():sub(1, 1500), self:corner(), self:status()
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
    local select = vim.ui.select
    vim.ui.select = function(items, _, choose)
      vim.ui.select = select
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
