// The commands that call a model, against the stand-in for `claude`.
import assert from "node:assert/strict";
import { DESCRIPTION, PDF_TOOL } from "./fixtures.ts";
import { claude, setSettings, trustedScenario, window } from "./scenario.ts";
import { until } from "./workbench.ts";

const PROPOSAL = "Fills PDF forms and signs a lease when asked. Use for any PDF.";

function say(answer: object): string {
  return `say:${JSON.stringify(answer)}`;
}

trustedScenario("a live eval runs while typing goes on, and is cancelled", async () => {
  claude.follow({ probes: { lease: ["hang"] } });
  await window.open(PDF_TOOL);
  await window.lens("Run live eval").or(window.lens("Live eval")).click();
  await window.statusItem("waiting for your answer").waitFor();
  assert.deepEqual(claude.calls(), []);
  await window.reply("Test pdf-tool with 3 queries", "Run");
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

  await window.run("Skill: Optimize Description (Live)");
  await window.choose("2 rewrites");
  await window.tick();
  await window.reply("Optimize the description of pdf-tool", "Run");
  await window.waitForDiff("merges pages", "signs a lease");
  await window.tab("New description for pdf-tool").click();
  await window.titleButton("Apply").click();
  await window.diff.waitFor({ state: "detached" });
  await window.waitForText("signs a lease");
});

trustedScenario("the benchmark takes its choices from the pickers, and its model from the settings", async () => {
  claude.follow({
    listed: ["local:pdf-tool"],
    with_skill: ["write:form.txt=filled"],
    without_skill: ["say:I cannot."],
  });
  await window.open(PDF_TOOL);
  await window.run("Skill: Benchmark Tasks (Live)");
  await window.choose("No skill");
  await window.tick();
  await window.reply("Run 1 of the tasks", "Run");
  await window.waitForReport("100%");
  assert.equal(claude.calls().length, 6);
  assert.ok(claude.calls().every((call) => !call.arguments.join().includes("WebFetch")));
});

trustedScenario("a rating with judges asks first", async () => {
  const vote = { id: "darwin.workflow", score: 9, evidence: [{ line: 8, quote: "Read the file", note: "Clear." }] };
  claude.follow({ answers: [say({ items: [vote] })] });
  await window.open(PDF_TOOL);
  await window.run("Skill: Rate with Judges or Tasks (Live)");
  await window.choose("darwin");
  await window.choose("Judges");
  await window.reply("3 judges rate pdf-tool", "Run");
  await window.waitForReport("9, 9, 9");
});
