-- Live commands, on the real server. Its `claude` is the stand-in that `cargo test` builds beside it.
local harness = require("harness")
local assert_contains, assert_equal = harness.assert_contains, harness.assert_equal

local FAKE_CLAUDE = vim.fs.dirname(harness.server) .. "/examples/fake-claude"
local SKILL = "skills/pdf-tool/SKILL.md"
local QUERIES = "skills/pdf-tool/evals/triggers.json"
local PROPOSAL = "Fills and signs PDF forms. Use when the user has a form to complete."

--- tests/live/fake_claude.rs explains the script. A query fires if the description holds its last word.
local function with_script(script)
  local function prepare(workspace, home)
    assert(vim.uv.fs_copyfile(FAKE_CLAUDE, home .. "/bin/claude"))
    harness.write(home .. "/bin/script.json", vim.json.encode(script))
    harness.write(
      workspace .. "/" .. SKILL,
      "---\nname: pdf-tool\ndescription: Fills forms for a user. Use when asked to fill one in.\n---\n\nFill it in."
    )
    local queries = {
      { query = "help with forms", should_trigger = true },
      { query = "help with signatures", should_trigger = true },
      { query = "help with soup", should_trigger = false },
    }
    harness.write(workspace .. "/" .. QUERIES, vim.json.encode(queries))
    local task = { id = 1, prompt = "Fill the form", expectations = { "The form is complete" } }
    harness.write(workspace .. "/skills/pdf-tool/evals/evals.json", vim.json.encode({ evals = { task } }))
  end
  return { file = SKILL, prepare = prepare }
end

local function count(editor, folder)
  return #vim.fn.glob(("%s/bin/%s/*"):format(editor.home, folder), true, true)
end

--- Returns the question that was answered.
local function start(editor, command)
  editor:wait_for_attach()
  editor:command("LspCommand " .. command)
  return editor:choose("Run")
end

local function start_hanging_eval(editor)
  start(editor, "runTriggerEval --live --repeats 1")
  editor:wait("the call that hangs", function()
    return count(editor, "descendants") == 1
  end)
  editor:wait_for("corner", "Live eval of pdf-tool")
end

local function grading(passed)
  return { "say:" .. vim.json.encode({ expectations = { { number = 1, passed = passed, evidence = "Seen." } } }) }
end

local HANGING = with_script({ probes = { soup = { "hang" } } })
local REWRITING = with_script({ answers = { "say:" .. vim.json.encode({ description = PROPOSAL }) } })

return function(test)
  test("a live eval is started and cancelled while typing goes on", HANGING, function(editor)
    start_hanging_eval(editor)
    assert_contains(editor:status(), "| Live eval of pdf-tool")
    assert_equal(
      editor:lua([[return vim.fn.getcompletion("LspCommand cancelJob s", "cmdline")]]),
      { "skill-lsp-job-1" }
    )
    editor:type("3GfFcwI fill")
    assert_equal(editor:wait_for_finding("first-person-description"), "I")
    editor:type("<Cmd>LspCommand cancelJob<CR> tax")
    editor:wait_for("report", "cancelled")
    editor:type(" and visa")
    editor:wait_for("text", "description: I fill tax and visa forms")
    assert_equal({ editor:corner(), editor:status():find("eval") }, { "" })
    assert_equal(editor:lua("return vim.fn.mode()"), "i")
  end)

  test("progress goes when the server does", HANGING, function(editor)
    start_hanging_eval(editor)
    editor:lua("vim.lsp.get_clients()[1]:stop()")
    editor:wait("the progress to go", function()
      return editor:corner() == ""
    end)
  end)

  test("a live eval reports, and marks the query that failed", with_script(vim.empty_dict()), function(editor)
    assert_contains(start(editor, "runTriggerEval --live --repeats=1 --models haiku"), "3 queries on haiku")
    editor:wait_for("report", "Passed: 2/3")
    assert_contains(editor:text(), "name: pdf-tool")
    assert_contains(editor:report(), " $")
    local width = editor:lua("return vim.fn.winwidth(2)")
    for row in editor:report():gmatch("\n(|[^\n]*)") do
      assert(vim.fn.strwidth(row) <= width, row)
    end
    editor:command("edit " .. QUERIES)
    editor:wait("the failed query", function()
      return vim.inspect(editor:underlined()):find("signatures") ~= nil
    end)
  end)

  test("a no makes no call", with_script(vim.empty_dict()), function(editor)
    editor:wait_for_attach()
    editor:command("LspCommand")
    editor:choose("runTriggerEval --live")
    editor:choose("Cancel")
    editor:run_for_report("rateSkill", "Grade")
    assert_equal({ count(editor, "calls"), editor:corner() }, { 0, "" })
  end)

  local benchmark = with_script({
    listed = { "local:pdf-tool" },
    with_skill = { "write:form.txt=FILLED" },
    without_skill = { "say:I cannot." },
    questions = { FILLED = grading(true), ["I cannot."] = grading(false) },
  })
  test("benchmarkSkill runs the tasks with and without the skill", benchmark, function(editor)
    assert_contains(start(editor, "benchmarkSkill --repeats 1"), "at most 4 calls")
    editor:wait_for("report", "Pass rate")
    local delta = "return vim.b[vim.fn.winbufnr(2)].skill_lsp_report.json.run_summary.delta.pass_rate"
    assert_equal({ editor:lua(delta), count(editor, "calls") }, { "+1.00", 4 })
  end)

  test("a question waits until typing stops, and its edit can be undone", REWRITING, function(editor)
    editor:wait_for_attach()
    editor:command("LspCommand rewriteDescription")
    editor:wait("the first question", function()
      return editor:lua("return #_G.menus == 1")
    end)
    editor:type("GoSign")
    editor:wait_for("text", "Sign")
    editor:choose("Run")
    editor:wait_for("corner", "A question waits for Normal mode")
    assert_equal(editor:lua("return #_G.menus"), 0)
    editor:type(" it.<Esc>")
    assert_contains(editor:choose("Apply"), PROPOSAL)
    editor:wait_for("text", PROPOSAL)
    editor:type("u")
    editor:wait_for("text", "Fills forms for a user")
    assert_contains(editor:text(), "Sign it.")
  end)

  test("cancelling takes away a question that was put off", REWRITING, function(editor)
    editor:wait_for_attach()
    editor:command("LspCommand rewriteDescription")
    editor:choose("Decide later")
    editor:wait_for("corner", ":LspCommand answer")
    editor:command("LspCommand cancelJob")
    editor:wait("the reminder to go", function()
      return editor:corner() == ""
    end)
    assert_equal(count(editor, "calls"), 0)
  end)

  test("a question can be put off, to read the report", REWRITING, function(editor)
    start(editor, "rewriteDescription")
    editor:choose("Decide later")
    editor:wait_for("corner", ":LspCommand answer")
    assert_contains(editor:report(), "signs PDF forms")
    editor:command("wincmd w")
    editor:command("LspCommand answer")
    editor:choose("Apply")
    editor:command("wincmd p")
    editor:wait_for("text", PROPOSAL)
    assert_equal(editor:corner(), "")
  end)
end
