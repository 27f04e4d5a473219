// The status bar, the Skills view and the Testing view.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import type { Locator } from "playwright-core";
import { PDF_TOOL, QUERIES, skillText } from "./fixtures.ts";
import { claude, inWorkspace, scenario, server, trustedScenario, window } from "./scenario.ts";
import { until } from "./workbench.ts";

scenario("the status bar follows the grade as it changes, and opens the report", async () => {
  await window.open("skills/flour/SKILL.md");
  const score = async (): Promise<number> => Number(/Grade [A-F] \((\d+)\)/.exec(await window.grade.innerText())?.[1]);
  const before = await score();
  await window.goTo(3, 1);
  await window.page.keyboard.press("Control+Shift+k");
  await until(score, (now) => now < before);
  const now = await score();
  await window.grade.click();
  await window.waitForReport(`${String(now)} out of 100`);
  await window.open("notes/notes.md");
  await window.grade.waitFor({ state: "hidden" });
});

scenario("the Skills view has grades and budgets, and follows the disk and the buffer", async () => {
  await window.run("View: Show Skills");
  await window
    .row(/Listing budget\d+% in /)
    .first()
    .waitFor();
  // More descriptions than Claude Code has room for.
  for (let index = 10; index < 22; index++) {
    const name = `essay-${String(index)}`;
    server.write(`my skills/archive/${name}/SKILL.md`, skillText(name, "Drafts a long essay. ".repeat(45)));
  }
  await window.row(/archive12 skills/).waitFor();
  await window.row(/Listing budget[1-9]\d\d% in /).click();
  await window.row(/Claude Code[1-9]\d\d%, [\d,]+ of [\d,]+ characters/).waitFor();
  await window.row("loses its description in Claude Code").first().waitFor();
  rmSync(inWorkspace("archive"), { recursive: true });
  await window.row("archive").waitFor({ state: "detached" });

  await window.row(/^stamps[A-F] \(\d+\)/).click();
  await window.waitForText("name: stamps");
  await window.goTo(3, 1);
  await window.page.keyboard.press("Control+Shift+k");
  await window.row(/^stamps[D-F] \(\d+\), 1 error/).hover();
  await window
    .row(/^stamps/)
    .getByRole("button", { name: "Rate Skill" })
    .click();
  await window.waitForReport("Skill Rating: stamps");
});

scenario("New Skill makes the file and offers its starters", async () => {
  await window.run("Skill: New Skill");
  await window.choose(".agents/skills");
  await window.answer("tide-tables");
  await window.page.locator(".suggest-widget .monaco-list-row").first().click();
  await window.waitForText("name: tide-tables");
});

function result(query: string, state: "Passed" | "Failed" | "Errored" | "Not yet run" | "Skipped"): Locator {
  return window.row(query).and(window.page.locator(`[aria-label*="(${state})"]`));
}

async function showQueries(): Promise<void> {
  await window.run("Testing: Focus on Test Explorer View");
  await window.page.locator(".test-explorer").waitFor();
  const skill = window.row("pdf-tool");
  if ((await skill.getAttribute("aria-expanded")) === "false") await skill.locator(".monaco-tl-twistie").click();
  await window.row("sign my lease").waitFor();
}

async function runLive(row: string): Promise<void> {
  await window.row(row).click({ button: "right" });
  await window.menu("Execute Using Profile");
  await window.choose("Ask Claude (live)");
}

trustedScenario("the Testing view estimates each query, and follows the eval set's buffer", async () => {
  await showQueries();
  await window.run("Test: Run All Tests");
  await result("fill in these PDF forms", "Passed").waitFor();
  await result("sign my lease", "Failed").waitFor();
  await result("book a flight to Oslo", "Passed").waitFor();
  assert.deepEqual(claude.calls(), []);

  await window.open(QUERIES);
  await window.goTo(3, 18);
  await window.page.keyboard.insertText("and merge the PDF pages of ");
  await result("sign and merge the PDF pages of my lease", "Not yet run").waitFor();
  await window.run("Test: Run Test at Cursor");
  await result("sign and merge the PDF pages of my lease", "Passed").waitFor();
});

trustedScenario("the Testing view's live profile asks first, and shows what Claude did", async () => {
  // The opposite of the estimate.
  claude.follow({ probes: { lease: ["fire"], Oslo: ["fire"] } });
  await window.open(PDF_TOOL);
  await showQueries();
  await runLive("pdf-tool");
  await window.reply("Test pdf-tool with 4 queries", "Cancel");
  await result("sign my lease", "Skipped").waitFor();
  assert.deepEqual(claude.calls(), []);

  await runLive("sign my lease");
  await window.reply("Test pdf-tool with 1 query", "Run");
  await result("sign my lease", "Passed").waitFor();
  await runLive("pdf-tool");
  await window.reply("Test pdf-tool with 4 queries", "Run");
  await result("book a flight to Oslo", "Failed").waitFor();
});

trustedScenario("a live test run that fails or is stopped comes to an end", async () => {
  claude.follow({ probes: { "": ["die"] } });
  await showQueries();
  await runLive("water the ferns");
  await window.reply("Test pdf-tool with 1 query", "Run");
  await result("water the ferns", "Errored").waitFor();

  claude.follow({ probes: { ferns: ["hang"] } });
  await runLive("water the ferns");
  await window.reply("Test pdf-tool with 1 query", "Run");
  await until(() => claude.isHanging(), Boolean);
  await window.run("Test: Cancel Test Run");
  await result("water the ferns", "Skipped").waitFor();
  await until(() => !claude.isHanging(), Boolean);
});
