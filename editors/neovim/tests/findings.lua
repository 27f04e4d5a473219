local harness = require("harness")
local assert_contains, assert_equal = harness.assert_contains, harness.assert_equal

return function(test)
  for _, encoding in ipairs({ "utf-8", "utf-16" }) do
    local init = [[vim.lsp.config("skill-lsp", { capabilities = { general = { positionEncodings = { %q } } } })]]
    local options = { file = "skills/flour/SKILL.md", init = init:format(encoding) }
    test("the right word is underlined after emoji, in " .. encoding, options, function(editor)
      assert_equal(editor:wait_for_finding("first-person-description"), "our")
      assert_equal(editor:lua("return vim.lsp.get_clients()[1].offset_encoding"), encoding)
      editor:command([[3substitute/for our/for 🥖 my/]])
      editor:wait("the new word", function()
        return editor:underlined()["first-person-description"] == "my"
      end)
    end)
  end

  test("a quick fix rewrites the description, and u undoes it", { file = "skills/units/SKILL.md" }, function(editor)
    editor:quick_fix("first-person-description")
    assert_contains(editor:text(), "description: Converts recipe quantities.")
    editor:command("normal! u")
    assert_equal(editor:wait_for_finding("first-person-description"), "I")
  end)

  test("fixAll repairs the YAML and keeps the words", { file = "skills/timers/SKILL.md" }, function(editor)
    editor:wait_for_finding("invalid-yaml")
    editor:command("LspCommand fixAll")
    editor:wait_for_no_finding("invalid-yaml")
    assert_contains(editor:text(), '"Sets kitchen timers. Use when the user asks: how long to boil an egg."')
  end)

  test("a quick fix splits a long body and loses no line", { file = "skills/ovens/SKILL.md" }, function(editor)
    editor:quick_fix("long-body")
    editor:command("wall")
    local references = vim.fn.glob(editor.workspace .. "/skills/ovens/references/*.md", true, true)
    assert(#references > 0, "no file was created")
    local text = editor:text()
    for _, path in ipairs(references) do
      assert_contains(editor:text(), "references/" .. vim.fs.basename(path))
      text = text .. table.concat(vim.fn.readfile(path), "\n")
    end
    assert_equal(select(2, text:gsub("turn the tray", "")), 390)
    editor:wait_for_no_finding("broken-reference")
  end)

  test("SKILL.MD is checked too", { file = "skills/wine/SKILL.MD" }, function(editor)
    assert_equal(editor:wait_for_finding("wrong-file-name"), "wine")
  end)

  test("a file saved beside the skill is noticed", { file = "skills/pantry/SKILL.md" }, function(editor)
    editor:wait_for_finding("missing-examples")
    editor:command("write skills/pantry/README.md")
    assert_equal(editor:wait_for_finding("stray-document"), "pantry")
    -- Only inside the skill does the plugin make a missing folder.
    assert_equal(editor:lua([[return (pcall(vim.cmd.write, "skills/pantry-two/notes.md"))]]), false)
  end)

  test("subagents are checked wherever they live", { file = ".claude/agents/taster.md" }, function(editor)
    assert_equal(editor:wait_for_finding("ungranted-tool"), "AskUserQuestion")
    for _, path in ipairs({ ".claude/agents/kitchen/sampler.md", "plugin/agents/critic.md", "chef/agent.md" }) do
      editor:command("edit " .. path)
      assert_equal(editor:wait_for_finding("ungranted-tool"), "AskUserQuestion")
    end
  end)

  -- https://github.com/microsoft/vscode-copilot-release/issues/14131
  test("allowed-tools is accepted, and its hover names the agents", { file = "skills/units/SKILL.md" }, function(editor)
    editor:wait_for_finding("first-person-description")
    editor:command([[3substitute/I convert\(.*\)/Converts\1\rallowed-tools: Read Grep/]])
    editor:wait_for_no_finding("first-person-description")
    assert_equal(editor:lua("return vim.diagnostic.get(0, { lnum = 3 })"), {})
    editor:type("4G0K")
    editor:wait_for("corner", "Claude Code")
  end)

  -- https://github.com/darkriszty/MarkdownTablePrettify-VSCodeExt/issues/118
  -- https://github.com/herbertagosto/code-skill/issues/15
  local retyped = { file = "layout.il", init = [[vim.filetype.add({ filename = { ["SKILL.md"] = "skill" } })]] }
  test("the path decides, and not a file type named skill", retyped, function(editor)
    assert_equal(editor:lua("return vim.bo.filetype"), "skill")
    editor:command("split skills/units/SKILL.md")
    assert_equal(editor:wait_for_finding("first-person-description"), "I")
    assert_equal(editor:lua("return { vim.bo.filetype, #vim.lsp.get_clients({ bufnr = 1 }) }"), { "skill", 0 })
  end)

  test("eval sets are attached, and other files are not", { file = "notes/notes.md" }, function(editor)
    editor:command("edit notes/agents/travel.md | edit notes/notes.json | edit skills/pantry/evals/triggers.json")
    editor:wait_for_attach()
    assert_equal(editor:lua("return vim.tbl_count(vim.lsp.get_clients()[1].attached_buffers)"), 1)
    editor:command("edit notes/notes.md")
    assert_equal(editor:lua([[return { vim.fn.exists(":LspCommand"), #vim.diagnostic.get(0) }]]), { 0, 0 })
  end)
end
