-- Usage: SKILL_LSP_SERVER=/path/to/skill-lsp nvim --clean -l tests/run.lua [part of a test's name]
package.path = vim.fs.dirname(arg[0]) .. "/?.lua;" .. package.path
local harness = require("harness")

local passed, failed = 0, 0

local function test(name, options, body)
  if not name:find(arg[1] or "", 1, true) then
    return
  end
  local editor
  local is_ok, failure = xpcall(function()
    editor = harness.start(options)
    body(editor)
    harness.assert_equal(editor:lua([[return vim.fn.execute("messages")]]):match(".*stack traceback.*"), nil)
  end, debug.traceback)
  if editor then
    editor:stop()
  end
  io.write(is_ok and ("ok      %s\n"):format(name) or ("FAILED  %s\n%s\n"):format(name, failure))
  passed, failed = passed + (is_ok and 1 or 0), failed + (is_ok and 0 or 1)
end

for _, suite in ipairs({ "findings", "renames", "commands", "workspace", "live", "installation" }) do
  require(suite)(test)
end
io.write(("Neovim %s: %d passed, %d failed\n"):format(tostring(vim.version()), passed, failed))
vim.cmd.cquit({ count = (failed > 0 or passed == 0) and 1 or 0 })
