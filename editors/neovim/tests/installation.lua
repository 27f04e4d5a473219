local harness = require("harness")
local assert_contains, assert_equal = harness.assert_contains, harness.assert_equal

local UNITS = "skills/units/SKILL.md"
local MISSING_SERVER = [[vim.lsp.config("skill-lsp", { cmd = { "/nowhere/skill-lsp", "server" } })]]

local function link_as_package(home)
  local packages = home .. "/.local/share/nvim/site/pack/local/start"
  vim.fn.mkdir(packages, "p")
  assert(vim.uv.fs_symlink(harness.plugin, packages .. "/skill-lsp"))
  return ""
end

return function(test)
  test("it works as a linked package, and is healthy", { file = UNITS, install = link_as_package }, function(editor)
    editor:wait_for_finding("first-person-description")
    editor:command("checkhealth skill-lsp")
    editor:wait_for("text", "OK skill-lsp 0.")
    assert_contains(editor:text(), UNITS)
  end)

  test("a missing server is named, with advice", { file = UNITS, init = MISSING_SERVER }, function(editor)
    editor:wait_for("notices", "`/nowhere/skill-lsp` was not found")
    editor:command("checkhealth skill-lsp")
    editor:wait_for("text", "cargo install")
  end)

  test("the help names every command, and its tags are current", { file = "notes/notes.md" }, function(editor)
    editor:command("help skill-lsp")
    for _, name in ipairs(editor:lua([[return vim.tbl_keys(require("skill-lsp.commands"))]])) do
      assert_contains(editor:text(), name)
    end
    vim.fn.writefile(vim.fn.readfile(harness.plugin .. "/doc/skill-lsp.txt"), editor.workspace .. "/skill-lsp.txt")
    editor:command("helptags .")
    assert_equal(vim.fn.readfile(harness.plugin .. "/doc/tags"), vim.fn.readfile(editor.workspace .. "/tags"))
  end)
end
