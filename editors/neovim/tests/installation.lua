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

--- A repository laid out like this one, which holds the plugin as it is now.
local function repository(home)
  local folder = home .. "/skill-lsp"
  vim.fn.mkdir(folder .. "/editors", "p")
  assert_equal(vim.system({ "cp", "-r", harness.plugin, folder .. "/editors" }):wait().code, 0)
  harness.commit(folder, "Add the plugin")
  return folder
end

--- The manual's own lines for a plugin manager.
local function documented(manager, home)
  local manual = harness.read(harness.plugin .. "/../../docs/neovim.md")
  local code = assert(manual:match("```lua\n%-%- " .. vim.pesc(manager) .. "[^\n]*\n(.-)```"), manager)
  return (code:gsub("URL", "file://" .. repository(home)))
end

local INSTALLERS = {
  ["a linked package"] = link_as_package,
  -- lazy.nvim itself is not run. Like it, this loads no plugin by itself and calls `config` with the clone.
  ["lazy.nvim's config function"] = function(home)
    return ("vim.o.loadplugins = false; (%s).config({ dir = %q })"):format(
      documented("lazy.nvim", home),
      home .. "/skill-lsp"
    )
  end,
  ["vim.pack"] = vim.pack and function(home)
    return "vim.fn.confirm = function() return 1 end\n" .. documented("vim.pack", home)
  end,
}

return function(test)
  for name, install in vim.spairs(INSTALLERS) do
    test(("it works through %s, and is healthy"):format(name), { file = UNITS, install = install }, function(editor)
      editor:wait_for_finding("first-person-description")
      editor:run_for_report("rateSkill", "Grade")
      editor:command("help skill-lsp-commands")
      editor:command("checkhealth skill-lsp")
      editor:wait_for("text", "OK skill-lsp 0.")
      assert_contains(editor:text(), UNITS)
      assert_contains(editor:text(), "`claude` was not found. It is needed only for live commands")
      assert_equal(editor:text():match("WARNING.*"), nil)
    end)
  end

  test("a misspelt option is named", { file = UNITS, init = "vim.g.skill_lsp = { lens = false }" }, function(editor)
    editor:command("checkhealth skill-lsp")
    editor:wait_for("text", "vim.g.skill_lsp has no option `lens`")
  end)

  -- https://github.com/agent-sh/agnix/issues/1102
  local function move_server(_, home)
    assert(vim.uv.fs_rename(home .. "/bin/skill-lsp", home .. "/my server"))
  end
  local configured = [[vim.lsp.config("skill-lsp", { cmd = { vim.env.HOME .. "/my server", "server" } })]]
  test("a configured path is used", { file = UNITS, init = configured, prepare = move_server }, function(editor)
    assert_equal(editor:wait_for_finding("first-person-description"), "I")
  end)

  test("a missing server is named, with advice", { file = UNITS, init = MISSING_SERVER }, function(editor)
    editor:wait_for("notices", "`/nowhere/skill-lsp` was not found")
    editor:command("checkhealth skill-lsp")
    editor:wait_for("text", "cargo install")
  end)

  test("the help names every command and flag, and its tags are current", { file = UNITS }, function(editor)
    editor:wait_for_attach()
    local names = editor:lua([[return vim.fn.getcompletion("LspCommand ", "cmdline")]])
    editor:command("help skill-lsp")
    for _, name in ipairs(vim.list_extend(names, editor:lua([[return vim.tbl_keys(require("skill-lsp.flags"))]]))) do
      assert_contains(editor:text(), name)
    end
    vim.fn.writefile(vim.fn.readfile(harness.plugin .. "/doc/skill-lsp.txt"), editor.workspace .. "/skill-lsp.txt")
    editor:command("helptags .")
    assert_equal(vim.fn.readfile(harness.plugin .. "/doc/tags"), vim.fn.readfile(editor.workspace .. "/tags"))
  end)
end
