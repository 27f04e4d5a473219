// One window serves all tests, because starting it is slow. The extension must be packaged with a server.
import assert from "node:assert/strict";
import { existsSync, globSync, readdirSync, readFileSync, renameSync } from "node:fs";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { CodeServer } from "./code-server.ts";
import { until, Workbench } from "./workbench.ts";

const server = new CodeServer();
let window: Workbench;

before(async () => {
  // A repository must not be able to choose the programs.
  const settings = { "skillLsp.serverPath": "/nowhere/theirs", "skillLsp.claudePath": "/nowhere/theirs" };
  server.write("my skills/.vscode/settings.json", JSON.stringify(settings));
  window = new Workbench(await server.start());
});
after(() => server.stop());

function scenario(name: string, body: () => Promise<void>): void {
  test(name, async () => {
    try {
      await body();
    } catch (error) {
      await window.page.screenshot({ path: `test-failures/${name.replace(/\W+/g, "-")}.png` });
      throw error;
    } finally {
      await window.reset();
    }
  });
}

function inWorkspace(file: string): string {
  return path.join(server.workspace, file);
}

async function waitForReport(words: string): Promise<void> {
  await window.report.filter({ hasText: words }).waitFor();
}

/** Changes the settings, and waits for the restart that follows. */
async function useScriptedServer(): Promise<void> {
  const script = path.join(import.meta.dirname, "scripted-server.ts");
  const started = path.join(server.home, "scripted-started");
  server.write("scripted", `#!/bin/sh\ntouch "${started}"\nexec "${process.execPath}" "${script}" "$@"\n`, 0o755);
  server.setMachineSettings({ "skillLsp.serverPath": "~/scripted", "skillLsp.claudePath": "/opt/claude" });
  await until(() => existsSync(started), Boolean);
}

scenario("the right word is underlined after emoji, and follows typing", async () => {
  await window.open("skills/flour/SKILL.md");
  await window.waitForUnderline("our");
  await window.goTo(3, 21);
  await window.page.keyboard.insertText("my 🥖 ");
  await window.waitForUnderline("my");
});

scenario("a quick fix rewrites the description, and undo restores it", async () => {
  await window.open("skills/units/SKILL.md");
  await window.waitForUnderline("I");
  await window.goTo(3, 14);
  await window.quickFix(/third person/);
  await window.waitForText("description: Converts recipe quantities.");
  await window.page.keyboard.press("Control+z");
  await window.waitForUnderline("I");
});

scenario("Fix All repairs the YAML and keeps the words", async () => {
  await window.open("skills/timers/SKILL.md");
  await window.editor.locator(".squiggly-error").first().waitFor();
  await window.run("Fix All");
  await window.waitForText('description: "Sets kitchen timers. Use when the user asks: how long to boil an egg."');
});

scenario("a quick fix splits a long body, and one undo takes it all back", async () => {
  const folder = inWorkspace("skills/ovens");
  const shelves = (pattern: string): number =>
    globSync(pattern, { cwd: folder })
      .map((file) => readFileSync(path.join(folder, file), "utf8"))
      .join("")
      .split("turn the tray").length - 1;
  await window.open("skills/ovens/SKILL.md");
  await window.waitForUnderline("Steps");
  await window.goTo(6, 4);
  await window.quickFix(/references/);
  await until(
    () => ({ moved: shelves("references/*.md"), kept: shelves("SKILL.md") }),
    ({ moved, kept }) => moved > 0 && moved + kept === 390,
  );
  // VS Code saves these files itself. An undo before it has finished would be taken for the saved text.
  const unsavedTabs = window.page.locator(".tab.dirty");
  await until(
    () => unsavedTabs.count(),
    (count) => count === 0,
  );
  await window.page.keyboard.press("Control+z");
  await unsavedTabs.first().waitFor();
  await until(
    () => globSync("references/*", { cwd: folder }),
    (files) => files.length === 0,
  );
  await window.run("File: Save All Files");
  await until(
    () => shelves("SKILL.md"),
    (count) => count === 390,
  );
});

scenario("a quick fix renames skill.md", async () => {
  await window.open("skills/spices/skill.md");
  await window.waitForUnderline("spices");
  await window.goTo(2, 8);
  await window.quickFix(/Rename the file/);
  await window.page.locator(".tab.active", { hasText: /SKILL\.md/ }).waitFor();
  assert.deepEqual(readdirSync(inWorkspace("skills/spices")), ["SKILL.md"]);
  await window.goTo(3, 21);
  await window.page.keyboard.insertText("our ");
  await window.waitForUnderline("our");
  assert.ok(!(await window.underlined()).includes("spices"));
});

scenario("a new file beside the skill is noticed, and its fix names a command to run", async () => {
  await window.open("skills/markup/SKILL.md");
  await window.waitForUnderline("Steps");
  server.write("my skills/skills/markup/README.md", "For people.");
  await window.waitForUnderline("markup");
  await window.goTo(2, 8);
  await window.quickFix(/README/);
  await window.notification("mv -i").waitFor();
});

scenario("subagents are checked wherever they live, and other Markdown is not", async () => {
  for (const other of ["notes/notes.md", "notes/agents/travel.md"]) {
    await window.open(other);
    await window.run("View: Keep Editor");
  }
  for (const file of [
    ".claude/agents/taster.md",
    ".claude/agents/kitchen/sampler.md",
    "plugin/agents/critic.md",
    "chef/agent.md",
  ]) {
    await window.open(file);
    await window.waitForUnderline("AskUserQuestion");
  }
  // The server has answered for files opened after these, so their silence is no matter of timing.
  for (const other of ["notes/agents/travel.md", "notes/notes.md"]) {
    await window.open(other);
    assert.deepEqual(await window.underlined(), []);
  }
  await window.run("Skill: Rate Skill");
  await window.notification("Open a SKILL.md").waitFor();
});

scenario("Rate Skill renders a report on the unsaved text", async () => {
  await window.open("skills/pantry/SKILL.md");
  await window.goTo(3, 21);
  await window.page.keyboard.insertText("our ");
  await window.run("Skill: Rate Skill");
  await waitForReport("first-person-description");
  assert.match(await window.report.locator("h1").innerText(), /pantry/);
  assert.match(await window.report.locator("table").first().innerText(), /Description/i);
  assert.doesNotMatch(readFileSync(inWorkspace("skills/pantry/SKILL.md"), "utf8"), /our pantry/);

  await window.page.locator(".tab").last().click();
  await window.run("Skill: Estimate Triggering");
  await window.answer("count the tins in my pantry");
  await waitForReport("count the tins in my pantry");
});

scenario("the preview shows a skill's markup as text", async () => {
  await window.open("skills/markup/SKILL.md");
  await window.run("Skill: Preview What Agents Load");
  await waitForReport("<b>bold</b>, ![a photo](photo.png) and [a link](menu.html)");
  assert.equal(await window.report.locator("b, img, a").count(), 0);
});

scenario("the server's refusal is shown", async () => {
  await window.open("skills/units/SKILL.md");
  await window.run("Skill: Estimate Triggering");
  await window.answer("");
  await window.notification("eval set").waitFor();
});

scenario("a missing server is explained, and then found on PATH", async () => {
  const [bundled = ""] = globSync(path.join(server.extensions, "*/dist/skill-lsp"));
  const aside = path.join(server.home, "aside");
  await window.open("skills/units/SKILL.md");
  await window.waitForUnderline("I");
  renameSync(bundled, aside);
  await window.run("Skill: Restart Server");
  const failure = window.notification('skill-lsp is not on PATH. Run "cargo install');
  await failure.waitFor();
  assert.ok(!(await window.underlined()).includes("I"));
  renameSync(aside, path.join(server.bin, "skill-lsp"));
  await failure.getByRole("button", { name: "Try Again" }).click();
  await window.waitForUnderline("I");

  server.setMachineSettings({ "skillLsp.serverPath": "/nowhere/skill-lsp" });
  await window.notification("/nowhere/skill-lsp does not exist. Correct or clear the setting").waitFor();
});

scenario("live commands wait for trust, and a job's report arrives as text", async () => {
  await window.open("skills/pantry/SKILL.md");
  await useScriptedServer();
  await window.run("Skill: Rate Skill");
  await waitForReport('skill-lsp.rateSkill [{"allowLive":false,"claudePath":"/opt/claude"}]');
  assert.equal(await window.report.locator("b, img, a").count(), 0);
  await window.reset();

  await window.run("Workspaces: Manage Workspace Trust");
  await window.page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await window.page.getByText("You trust this folder").waitFor();
  await window.page.keyboard.press("Escape");
  await window.open("skills/pantry/SKILL.md");
  await window.run("Skill: Run Trigger Eval (Live)");
  await window.answer("any rice left");
  await waitForReport(
    'runTriggerEval [{"live":true,"query":"any rice left"},{"allowLive":true,"claudePath":"/opt/claude"}]',
  );
});
