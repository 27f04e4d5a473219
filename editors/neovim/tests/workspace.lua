-- What is shown without a command, and what concerns more than one skill.
local harness = require("harness")
local assert_contains, assert_equal = harness.assert_contains, harness.assert_equal

local UNITS = "skills/units/SKILL.md"

--- Lenses and hints, as Neovim draws them.
local function wait_for_annotation(editor, words)
  editor:wait(words, function()
    return editor:lua(
      [[
      vim.cmd("redraw!")
      local marks = vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })
      return vim.inspect(marks):find(..., 1, true) ~= nil
    ]],
      words
    )
  end)
end

local function wait_for_new_grade(editor, old)
  editor:wait("a grade other than " .. old, function()
    return editor:status() ~= old and editor:status():find("^%u %d+$") ~= nil
  end)
  return editor:status()
end

--- Claude Code loads a skill with no description, and Codex does not.
local function remove_description(editor)
  editor:wait_for_finding("first-person-description")
  editor:command("3delete")
  editor:wait_for_no_finding("first-person-description")
end

local function wait_for_message(editor, words, is_present)
  editor:wait(("%q to be %s"):format(words, is_present and "said" or "gone"), function()
    return editor:lua("return vim.inspect(vim.diagnostic.get(0)):find(..., 1, true) ~= nil", words) == is_present
  end)
end

return function(test)
  test("the status line, the lens and the hint follow the text", { file = UNITS }, function(editor)
    local before = wait_for_new_grade(editor, "")
    wait_for_annotation(editor, ("Grade %s (%s)"):format(before:match("(%u) (%d+)")))
    wait_for_annotation(editor, "70 characters")
    editor:quick_fix("first-person-description")
    local after = wait_for_new_grade(editor, before)
    wait_for_annotation(editor, ("Grade %s (%s)"):format(after:match("(%u) (%d+)")))
    wait_for_annotation(editor, #editor:text():match("description: ([^\n]*)") .. " characters")
    editor:command("split notes/notes.md")
    assert_equal(editor:status(), "")
  end)

  test("a lens opens its report", { file = UNITS }, function(editor)
    wait_for_annotation(editor, "What agents see")
    editor:lua("vim.lsp.codelens.run()")
    editor:choose("What agents see")
    editor:wait_for("report", "Codex")
  end)

  local plain = { file = UNITS, init = "vim.g.skill_lsp = { lenses = false, hints = false }" }
  test("lenses and hints can be turned off", plain, function(editor)
    editor:run_for_report("rateSkill", "Grade")
    editor:command("quit")
    assert_equal(editor:lua([[return vim.lsp.codelens.get(vim.fn.has("nvim-0.12") == 0 and 0 or {})]]), {})
    assert_equal(editor:lua("return vim.lsp.inlay_hint.is_enabled({ bufnr = 0 })"), false)
  end)

  for where, is_outside_git in pairs({ ["in a repository"] = false, ["outside git"] = true }) do
    local options = { file = "skills/timers/SKILL.md", is_outside_git = is_outside_git }
    test("listSkills stays current and opens a skill, " .. where, options, function(editor)
      editor:wait_for_attach()
      editor:command("LspCommand listSkills")
      editor:wait_for("quickfix", "pantry")
      assert_contains(editor:quickfix():match("[^\n]*timers[^\n]*"), "1 error")
      assert_contains(editor:quickfix(), "claude-code lists ")
      editor:command("LspCommand fixAll")
      editor:wait("the error to go", function()
        return not editor:quickfix():find("timers[^\n]*error")
      end)
      editor:command([[call search("pantry") | execute "normal \<CR>"]])
      assert_equal(editor:lua([[return vim.fn.expand("%:.")]]), "skills/pantry/SKILL.md")
    end)
  end

  test("settings change without a restart, and outlive one", { file = UNITS }, function(editor)
    remove_description(editor)
    wait_for_message(editor, "Codex", true)
    editor:command("LspCommand set --target gemini")
    wait_for_message(editor, "Codex", false)
    editor:command("LspCommand set --allow-live false")
    assert_contains(editor:notices(), "targets: gemini; live commands: off")
    editor:command("LspCommand set --target default")
    wait_for_message(editor, "Codex", true)
    assert_equal(editor:lua("return vim.lsp.get_clients()[1].id"), 1)

    editor:lua("vim.lsp.get_clients()[1]:stop()")
    editor:wait("the server to stop", function()
      return editor:lua("return vim.lsp.get_client_by_id(1) == nil")
    end)
    editor:command("edit!")
    editor:wait_for_attach()
    editor:command("LspCommand rewriteDescription")
    editor:wait_for("notices", "Live commands are off")
  end)

  -- https://github.com/agent-sh/agnix/issues/174
  -- https://github.com/agent-sh/agnix/issues/1277
  test("saving skill-lsp.toml gives the command line's findings", { file = UNITS }, function(editor)
    editor:wait_for_finding("first-person-description")
    editor:command("split skill-lsp.toml")
    editor:lua(
      "vim.fn.setline(1, ...)",
      { "[[overrides]]", 'paths = ["skills/units"]', 'rules = { first-person-description = "off" }' }
    )
    editor:command("write | quit")
    editor:wait_for_no_finding("first-person-description")
    local output = vim.system({ harness.server, "check", "--format=json", UNITS }, { cwd = editor.workspace }):wait()
    local findings = vim.json.decode(output.stdout).skills[1].findings
    assert_equal(#findings, editor:lua("return #vim.diagnostic.get(0)"))
    for _, finding in ipairs(findings) do
      assert(editor:underlined()[finding.rule], finding.rule)
    end
    editor:command("edit skills/flour/SKILL.md")
    editor:wait_for_finding("first-person-description")
  end)

  local init = [[vim.lsp.config("skill-lsp", { settings = { skillLsp = { targets = { "gemini" } } } })]]
  test("settings come from vim.lsp.config", { file = UNITS, init = init }, function(editor)
    remove_description(editor)
    wait_for_message(editor, "Gemini", true)
    wait_for_message(editor, "Codex", false)
    editor:lua([[require("skill-lsp").configure({ targets = vim.NIL })]])
    wait_for_message(editor, "Codex", true)
  end)
end
