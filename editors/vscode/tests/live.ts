// The commands that call a model, against the stand-in for `claude`.
import assert from "node:assert/strict";
import { commit, DESCRIPTION, PDF_TOOL, skillText } from "./fixtures.ts";
import { claude, server, trustedScenario, window } from "./scenario.ts";
import { until } from "./workbench.ts";

const PROPOSAL = "Fills PDF forms and signs a lease when asked. Use for any PDF.";

function say(answer: object): string {
  return `say:${JSON.stringify(answer)}`;
}

trustedScenario("a live eval runs while typing goes on, and is cancelled", async () => {
  claude.follow({ probes: { lease: ["hang"] } });
  await window.open(PDF_TOOL);
  await window.lens("live eval").click();
  await window.statusItem("Answer needed").waitFor();
  assert.deepEqual(claude.calls(), []);
  await window.reply("Test pdf-tool with 4 queries", "Run");
  await window.statusItem("Live eval of pdf-tool").waitFor();
  await until(() => claude.isHanging(), Boolean);

  await window.goTo(3, 20);
  await window.page.keyboard.type("our ");
  await window.waitForUnderline("our");
  assert.ok(claude.isHanging());
  await window.run("Skill: Cancel Running Job");
  await window.waitForReport("Stopped early");
  await window.statusItem("Live eval of pdf-tool").waitFor({ state: "detached" });
  await until(() => !claude.isHanging(), Boolean);
  await window.page.keyboard.type("own ");
  await window.waitForText("Fills our own PDF");
});

trustedScenario("a model's description is shown as a diff before it is applied", async () => {
  claude.follow({ answers: [say({ description: PROPOSAL, rationale: "<b>Shorter</b>." })] });
  await window.open(PDF_TOOL);
  await window.run("Skill: Rewrite Description (Live)");
  await window.reply("rewrite the description of pdf-tool", "Run");
  await window.waitForDiff("merges pages", "signs a lease");
  await window.reply("has not been tested", "Keep mine");
  await window.diff.waitFor({ state: "detached" });
  await window.waitForReport("<b>Shorter</b>.");
  await window.waitForText(DESCRIPTION.slice(0, 32));

  // Now a training query fails as well as a held-out one.
  await window.goTo(3, 24);
  await window.page.keyboard.insertText("web");
  await window.run("Skill: Optimize Description (Live)");
  await window.choose("2 rewrites");
  await window.tick();
  await window.reply("Optimize the description of pdf-tool", "Run");
  await window.waitForDiff("webforms", "signs a lease");
  await window.tab("New description for pdf-tool").click();
  await window.answerDiff("Apply");
  await window.waitForText("signs a lease");
});

trustedScenario("the benchmark runs against no skill, and against a commit with the options ticked", async () => {
  const script = { listed: ["local:pdf-tool"], with_skill: ["write:form.txt=filled"], without_skill: ["say:No."] };
  const mayUseNetwork = (): boolean[] => claude.calls().map((call) => call.arguments.join().includes("WebFetch"));
  claude.follow(script);
  await window.open(PDF_TOOL);
  await window.run("Skill: Benchmark Tasks (Live)");
  await window.choose("No skill");
  await window.tick();
  // The model and the two runs of each kind come from the settings.
  await window.reply("on haiku", "Run");
  await window.waitForReport("100%");
  assert.deepEqual(mayUseNetwork(), [false, false, false, false]);

  claude.follow({ ...script, answers: [say({ winner: "TIE", reasoning: "Both fill it." })] });
  await window.run("Skill: Benchmark Tasks (Live)");
  await window.choose("Start the form filler");
  await window.tick("Judge blind", "Allow the network");
  await window.reply("on haiku", "Run");
  await window.waitForReport("Blind");
  assert.equal(mayUseNetwork().filter(Boolean).length, 4);
});

trustedScenario("a rating with judges asks first", async () => {
  const vote = { id: "darwin.workflow", score: 9, evidence: [{ line: 8, quote: "Read the file", note: "Clear." }] };
  claude.follow({ answers: [say({ items: [vote] })] });
  await window.open(PDF_TOOL);
  await window.run("Skill: Rate with Judges or Tasks (Live)");
  await window.choose("darwin");
  await window.choose("Judges");
  await window.reply("3 judges rate pdf-tool", "Run");
  await window.report.locator("tr", { hasText: /Workflow clarity\s+9\s+12\s+P\s+judge/ }).waitFor();
});

trustedScenario("a live improvement shows each checkpoint, and then asks", async () => {
  const prompt = (type: string, topic: string): object => ({ type, prompt: `Help with ${topic}`, expected: "A form" });
  const prompts = [
    prompt("should-trigger", "forms"),
    prompt("should-trigger", "visas"),
    prompt("should-not-trigger", "tea"),
    prompt("edge", "scans"),
  ];
  claude.follow({
    listed: ["pdf-tool", "local:pdf-tool"],
    with_skill: ["recite"],
    without_skill: ["say:No."],
    questions: {
      "Write test prompts": [say({ prompts })],
      "You are improving": [
        say({ rationale: "Wider.", edits: [{ op: "replace", target: "visas", content: "visas GOOD permits" }] }),
      ],
      "You are judging": ["score:GOOD"],
      "two versions": ["score:GOOD"],
      "comparing two results": ["choose:name:"],
      "You are grading": [say({ expectations: [{ number: 1, passed: true, evidence: "Seen." }] })],
    },
  });
  const steps =
    "1. Read the form.\n2. Fill each field from the answers that the user gives.\n3. Save a copy beside it.\n";
  server.write("my skills/workshop/pdf-tool/SKILL.md", skillText("pdf-tool", "Fills forms for visas", steps));
  commit(server, "workshop", "Start");
  await window.open("workshop/pdf-tool/SKILL.md");
  await window.run("Skill: Improve Skill");
  await window.choose("Edit with Claude");
  await window.tick();
  await window.reply("edit pdf-tool for up to", "Run");
  await window.waitForReport("Help with tea");
  await window.reply("Kept edits go on a new branch", "Continue");
  await window.report.locator("ins", { hasText: "GOOD permits" }).waitFor();
  await window.notification("changes its trigger words").waitFor();
  await window.run("Skill: Cancel Running Job");
  await window.statusItem("Improving pdf-tool").waitFor({ state: "detached" });
  await window.statusItem("Answer needed").waitFor({ state: "hidden" });
});

trustedScenario("a restart withdraws an unanswered question", async () => {
  await window.open(PDF_TOOL);
  await window.run("Skill: Draft Eval Set (Live)");
  await window.notification("draft an eval set for pdf-tool").waitFor();
  await window.run("Skill: Restart Server");
  await window.statusItem("Answer needed").waitFor({ state: "hidden" });
  await window.grade.waitFor();
  assert.deepEqual(claude.calls(), []);
});
