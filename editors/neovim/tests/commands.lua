local harness = require("harness")
local assert_contains, assert_equal = harness.assert_contains, harness.assert_equal

local PANTRY = "skills/pantry/SKILL.md"

local function completions(editor, line)
  return editor:lua([[return vim.fn.getcompletion(..., "cmdline")]], "LspCommand " .. line)
end

--- HEAD has the pantry skill in the first person, and the commit before it does not.
local function commit_a_worse_description(editor)
  editor:wait_for_attach()
  editor:command("3substitute/Counts/I count/ | write")
  harness.commit(editor.workspace, "Speak for myself")
end

return function(test)
  test("rateSkill reports on the unsaved text in one scratch window", { file = PANTRY }, function(editor)
    assert_equal(editor:run_for_report("rateSkill", "Grade"):find("first-person-description", 1, true), nil)
    assert_equal(editor:lua("return { vim.bo.filetype, vim.bo.buftype }"), { "markdown", "nofile" })
    editor:command([[wincmd p | 3substitute/Counts/I count/]])
    editor:run_for_report("rateSkill", "first-person-description")
    assert_equal(editor:lua("return #vim.api.nvim_list_wins()"), 2)
    editor:command("normal q")
    assert_equal(editor:lua("return { vim.fn.bufname('skill-lsp://'), vim.bo.modified }"), { "", true })
  end)

  test("every scorecard that is offered runs, from the report's window too", { file = PANTRY }, function(editor)
    local seen = { [editor:run_for_report("previewSkill", "Codex")] = true }
    local scorecards = completions(editor, "rateSkill --scorecard ")
    assert_equal(scorecards, { "rubric", "darwin", "criteria", "supascore" })
    for _, scorecard in ipairs(scorecards) do
      editor:command("LspCommand rateSkill " .. scorecard)
      editor:wait(scorecard, function()
        return not seen[editor:report()]
      end)
      seen[editor:report()] = true
    end
    assert_contains(editor:report(), "SupaScore")
  end)

  test("Enter on a finding in the report goes to its line", { file = "skills/units/SKILL.md" }, function(editor)
    editor:run_for_report("rateSkill", "first-person-description")
    editor:command([[call search("first-person-description") | execute "normal \<CR>"]])
    assert_equal(editor:lua([[return { vim.fn.expand("%:t"), vim.fn.line(".") }]]), { "SKILL.md", 3 })
  end)

  test("tables are aligned and fit, and fenced text is left alone", { file = PANTRY }, function(editor)
    local source = { "| A | Note |", "| --- | ------------------ |", [[| \+1 | 小麦 a\|b and more |]] }
    local fenced = { "````", "```", source[1], source[2], [[\$1]], "````" }
    local lines = vim.list_extend(vim.list_slice(fenced), source)
    assert_equal(
      editor:lua([[return require("skill-lsp.layout").fit(...)]], lines, 20),
      vim.list_extend(fenced, {
        "| A  | Note        |",
        "| -- | ----------- |",
        [[| +1 | 小麦 a\|b   |]],
        "|    | and more    |",
      })
    )
  end)

  test("compareSkill takes a completed revision", { file = PANTRY }, function(editor)
    commit_a_worse_description(editor)
    editor:run_for_report("compareSkill", "IDENTICAL")
    local head, _, first = unpack(completions(editor, "compareSkill "))
    assert_equal(head, "HEAD")
    assert_equal(completions(editor, "compareSkill --rev=" .. first), { "--rev=" .. first })
    local report = editor:run_for_report("compareSkill " .. first, "at " .. first)
    assert(report:find("Letter grade[^\n]*| %-%d"), report)
    editor:run_for_report("compareSkill --against-standard", "standard")
  end)

  test("compareSkill takes a completed path with a space", { file = PANTRY }, function(editor)
    editor:wait_for_attach()
    editor:command("write ++p old\\ copy/pantry/SKILL.md")
    assert_equal(completions(editor, "compareSkill --path old"), { "old\\ copy/" })
    assert_equal(completions(editor, "compareSkill --path old\\ copy/"), { "old\\ copy/pantry/" })
    editor:run_for_report("compareSkill --path old\\ copy/pantry/", "old copy/pantry")
  end)

  test("the menu goes on to ask for a revision", { file = PANTRY }, function(editor)
    commit_a_worse_description(editor)
    editor:command("LspCommand")
    editor:choose("compareSkill")
    editor:choose("Add the skills")
    editor:wait("a lower grade", function()
      return editor:report():find("Letter grade[^\n]*| %-%d") ~= nil
    end)
  end)

  test("runTriggerEval takes a query, quoted or not", { file = PANTRY }, function(editor)
    editor:run_for_report([[runTriggerEval "count my stock"]], " count my stock ")
    editor:run_for_report("runTriggerEval -- what is --live", "what is --live")
    assert_equal(completions(editor, "runTriggerEval wh"), { "what is left on the top shelf" })
  end)

  test("improveSkill proposes without a model", { file = "skills/units/SKILL.md" }, function(editor)
    editor:run_for_report("improveSkill", "Improve units (dry run)")
  end)

  test("the server's refusal is shown", { file = "skills/units/SKILL.md" }, function(editor)
    editor:wait_for_attach()
    editor:command("LspCommand runTriggerEval")
    editor:wait_for("notices", "eval set")
  end)

  test("every server command is offered, and the server knows each of its flags", { file = PANTRY }, function(editor)
    editor:wait_for_attach()
    editor:command("LspCommand set --allow-live false")
    local refusals = editor:lua([[
      local client, commands, refusals = vim.lsp.get_clients()[1], require("skill-lsp.commands"), {}
      for _, id in ipairs(client.server_capabilities.executeCommandProvider.commands) do
        local name = id:sub(#"skill-lsp." + 1)
        local command = name == "showPatch" and {} or assert(commands.find(client, name), name)
        for flag, option in pairs(name ~= "cancelJob" and command.flags or {}) do
          local value = not option.read or option.read(flag == "--scorecard" and "darwin" or "1")
          local request = { command = id, arguments = { vim.uri_from_bufnr(0), { [option.key] = value } } }
          local failure = assert(client:request_sync("workspace/executeCommand", request, 120000)).err
          if failure and failure.message:find("unknown field") then
            table.insert(refusals, name .. " " .. flag)
          end
        end
      end
      return refusals
    ]])
    assert_equal(refusals, {})
  end)

  test("names, flags and values are completed", { file = PANTRY }, function(editor)
    editor:wait_for_attach()
    for line, expected in pairs({
      ["ra"] = { "rateSkill" },
      ["rateSkill d"] = { "darwin" },
      ["rateSkill darwin c"] = {},
      ["previewSkill "] = {},
      ["nothing "] = {},
      ["benchmarkSkill --allow"] = { "--allow-bash", "--allow-network" },
      ["benchmarkSkill --allow-bash --allow"] = { "--allow-network" },
      ["runTriggerEval --models haiku,"] = { "haiku,sonnet", "haiku,opus" },
      ["runTriggerEval --repeats "] = {},
      ["set --target=codex,g"] = { "--target=codex,gemini" },
    }) do
      assert_equal({ line, completions(editor, line) }, { line, expected })
    end
  end)

  test("a mistake is named, and nothing runs", { file = PANTRY }, function(editor)
    editor:wait_for_attach()
    for line, expected in pairs({
      ["rate"] = "no command `rate`. Choose from rateSkill, ",
      ["previewSkill twice"] = "`previewSkill` did not expect `twice`",
      ["previewSkill --live"] = "`previewSkill` takes no flags",
      ["compareSkill --rev HEAD main"] = "did not expect `main`",
      ["compareSkill --rev --against-standard"] = "needs a git revision for `--rev`",
      ["runTriggerEval --live --max-call 3"] = "has no `--max-call`. Choose from --live, --max-calls, ",
      ["runTriggerEval --live --max-calls 0"] = "needs a whole number above 0 for `--max-calls`",
      ["runTriggerEval --live --repeats"] = "needs a whole number above 0 for `--repeats`",
      ["runTriggerEval --live=false"] = "takes no value after `--live`",
      ["set --target emacs"] = "needs some of spec, claude-code, ",
    }) do
      editor:command("LspCommand " .. line)
      assert_contains(editor:notices(), expected)
    end
    editor:run_for_report("previewSkill", "Codex")
    assert_equal(editor:lua("return { #_G.notices, #_G.menus }"), { 10, 0 })
  end)

  test("the command outlives :edit and goes with the server", { file = PANTRY }, function(editor)
    editor:wait_for_attach()
    editor:command("edit")
    editor:run_for_report("rateSkill", "pantry")
    editor:command("quit")
    editor:lua("vim.lsp.get_clients()[1]:stop()")
    editor:wait("the command to go", function()
      return editor:lua([[return vim.fn.exists(":LspCommand") == 0]])
    end)
    assert_equal(editor:status(), "")
  end)

  local taken = { file = PANTRY, init = [[vim.cmd("command LspCommand let g:theirs = 1")]] }
  test("another plugin's :LspCommand is kept", taken, function(editor)
    editor:wait_for_attach()
    editor:command("LspCommand")
    assert_equal(editor:lua("return vim.g.theirs"), 1)
    editor:lua([[require("skill-lsp").run("previewSkill")]])
    editor:wait_for("text", "Codex")
  end)
end
