local harness = require("harness")
local assert_contains, assert_equal = harness.assert_contains, harness.assert_equal

local PANTRY = "skills/pantry/SKILL.md"

-- Stands in for a server with a model: a job's report is the command and the options that it received.
local SCRIPTED_SERVER = [[
vim.lsp.config("skill-lsp", { init_options = { claudePath = "/opt/claude" }, cmd = function(dispatchers)
  local options
  return {
    request = function(method, params, reply)
      if method == "initialize" then
        options = params.initializationOptions
        reply(nil, { capabilities = { executeCommandProvider = { commands = { "skill-lsp.runTriggerEval" } } } })
      elseif method == "workspace/executeCommand" then
        reply(nil, { jobId = 1 })
        local json = { options = options, argument = params.arguments[2] }
        dispatchers.notification("skill-lsp/report", { title = "Job", markdown = "# Done", json = json })
      end
      return true, 1
    end,
    notify = function() return true end,
    is_closing = function() return false end,
    terminate = function() end,
  }
end })
]]

local function run_for_report(editor, command)
  editor:wait_for_attach()
  editor:command("LspCommand " .. command)
  editor:wait("the report", function()
    return editor:lua("return vim.b.skill_lsp_report ~= nil")
  end)
  return editor:text()
end

local function completions(editor, line)
  return editor:lua([[return vim.fn.getcompletion(..., "cmdline")]], line)
end

return function(test)
  test("rateSkill reports on the unsaved text in one scratch window", { file = PANTRY }, function(editor)
    assert_equal(run_for_report(editor, "rateSkill"):find("first-person-description", 1, true), nil)
    assert_equal(editor:lua("return { vim.bo.filetype, vim.bo.buftype }"), { "markdown", "nofile" })
    editor:command([[wincmd p | 3substitute/Counts/I count/]])
    assert_contains(run_for_report(editor, "rateSkill"), "first-person-description")
    assert_equal(editor:lua("return #vim.api.nvim_list_wins()"), 2)
    editor:command("normal q")
    assert_equal(editor:lua("return { #vim.api.nvim_list_bufs(), vim.bo.modified }"), { 1, true })
  end)

  test("previewSkill shows what agents load", { file = PANTRY }, function(editor)
    local report = run_for_report(editor, "previewSkill")
    assert_contains(report, "Codex")
    assert_contains(report, "Counts pantry stock")
  end)

  test("runTriggerEval takes a query", { file = PANTRY }, function(editor)
    assert_contains(run_for_report(editor, "runTriggerEval count my pantry stock"), "count my pantry stock")
  end)

  test("the server's refusal is shown", { file = "skills/units/SKILL.md" }, function(editor)
    editor:wait_for_attach()
    editor:command("LspCommand runTriggerEval")
    editor:wait_for("notices", "eval set")
  end)

  test("a job's report leaves the cursor alone", { file = PANTRY, init = SCRIPTED_SERVER }, function(editor)
    editor:wait_for_attach()
    editor:command("LspCommand runTriggerEval --live any rice left")
    editor:wait_for("notices", "cancelJob")
    assert_equal(editor:lua("return vim.b[vim.fn.winbufnr(2)].skill_lsp_report.json"), {
      options = { allowLive = true, claudePath = "/opt/claude" },
      argument = { live = true, query = "any rice left" },
    })
    assert_contains(editor:text(), "name: pantry")
  end)

  test("names and flags are completed, and mistakes are named", { file = PANTRY }, function(editor)
    editor:wait_for_attach()
    assert_equal(completions(editor, "LspCommand ra"), { "rateSkill" })
    assert_equal(completions(editor, "LspCommand runTriggerEval "), { "--live" })
    assert_equal(completions(editor, "LspCommand rateSkill "), {})
    editor:command("LspCommand rate")
    assert_contains(editor:notices(), "no command `rate`. Choose from ")
    editor:command("LspCommand rateSkill twice")
    assert_contains(editor:notices(), "`rateSkill` takes no arguments")
  end)

  test("the command outlives :edit and goes with the server", { file = PANTRY }, function(editor)
    editor:wait_for_attach()
    editor:command("edit")
    assert_contains(run_for_report(editor, "rateSkill"), "pantry")
    editor:command("quit")
    editor:lua("vim.lsp.get_clients()[1]:stop()")
    editor:wait("the command to go", function()
      return editor:lua([[return vim.fn.exists(":LspCommand") == 0]])
    end)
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
