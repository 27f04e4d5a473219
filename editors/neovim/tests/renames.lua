local harness = require("harness")
local assert_contains, assert_equal = harness.assert_contains, harness.assert_equal

local PANTRY = "skills/pantry/SKILL.md"

local function add_mentions(workspace)
  vim.fn.writefile({ "", "See [the shelves](shelves.md)." }, workspace .. "/" .. PANTRY, "a")
  harness.write(workspace .. "/skills/pantry/shelves.md", "# Shelves")
  vim.fn.writefile({ "", "First run /pantry to count the stock." }, workspace .. "/skills/units/SKILL.md", "a")
end

local function rename(editor, word, name)
  editor:wait_for_finding("missing-examples")
  editor:lua("vim.fn.search(...)", word)
  editor:lua("local name = ...; vim.ui.input = function(_, answer) answer(name) end", name)
  editor:type("grn")
end

return function(test)
  test("grn renames a skill, its folder and its mentions", { file = PANTRY, prepare = add_mentions }, function(editor)
    rename(editor, "pantry", "larder")
    editor:wait_for("text", "name: larder")
    editor:command("wall")
    assert_equal(editor:lua([[return vim.fn.expand("%:.")]]), "skills/larder/SKILL.md")
    assert_equal(vim.fn.isdirectory(editor.workspace .. "/skills/pantry"), 0)
    assert_contains(harness.read(editor.workspace .. "/skills/units/SKILL.md"), "run /larder to")
    editor:command("3substitute/Counts/I count/")
    editor:wait_for_finding("first-person-description")
    editor:wait_for_no_finding("broken-reference")
    editor:run_for_report("rateSkill", "skills/larder/SKILL.md")
  end)

  test("a rename is refused while a file that it edits is unsaved", { file = PANTRY }, function(editor)
    harness.write(editor.workspace .. "/skills/pantry/tips.md", "Run /pantry twice.")
    editor:command("split skills/pantry/tips.md | call setline(1, 'First run /pantry twice.') | hide | write")
    editor:wait_for_finding("unmentioned-file")
    rename(editor, "pantry", "larder")
    editor:wait_for("notices", "save skills/pantry/tips.md first")
    assert_contains(editor:text(), "name: pantry")
  end)

  -- 'fileignorecase' is the default on macOS and Windows.
  for _, option in ipairs({ "nofileignorecase", "fileignorecase" }) do
    local init = ("vim.cmd.set(%q)"):format(option)

    test(
      "a quick fix renames skill.md, with " .. option,
      { file = "skills/spices/skill.md", init = init },
      function(editor)
        editor:quick_fix("wrong-file-name")
        assert_equal(vim.fn.readdir(editor.workspace .. "/skills/spices"), { "SKILL.md" })
        assert_equal(editor:lua([[return vim.fn.expand("%:t")]]), "SKILL.md")
        editor:command([[3substitute/Blends/I blend/]])
        assert_equal(editor:wait_for_finding("first-person-description"), "I")
        assert_equal(editor:underlined()["wrong-file-name"], nil)
        editor:command("write")
        assert_equal(vim.fn.readdir(editor.workspace .. "/skills/spices"), { "SKILL.md" })
      end
    )

    local options = { file = PANTRY, prepare = add_mentions, init = init }
    test("grn changes the case of an open bundled file, with " .. option, options, function(editor)
      editor:command("split skills/pantry/shelves.md | wincmd p")
      rename(editor, "shelves.md", "Shelves.md")
      editor:wait_for("text", "(Shelves.md)")
      assert_equal(vim.fn.readdir(editor.workspace .. "/skills/pantry"), { "SKILL.md", "Shelves.md", "evals" })
    end)
  end
end
