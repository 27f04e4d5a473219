// Squiggles, fixes and the server's other language features.
import assert from "node:assert/strict";
import { existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import * as path from "node:path";
import { skillText } from "./fixtures.ts";
import { inWorkspace, scenario, server, window } from "./scenario.ts";
import { until } from "./workbench.ts";

scenario("the right word is underlined after emoji, and follows typing", async () => {
  await window.open("skills/flour/SKILL.md");
  await window.waitForUnderline("our");
  await window.goTo(3, 21);
  await window.page.keyboard.insertText("my 🥖 ");
  await window.waitForUnderline("my");
});

scenario("a description rewrite is shown as a diff, applied, and undone", async () => {
  await window.open("skills/units/SKILL.md");
  await window.waitForUnderline("I");
  await window.goTo(3, 14);
  await window.quickFix(/third person/);
  await window.waitForDiff("description: I convert", "description: Converts recipe quantities.");
  await window.answerDiff("Discard");
  await window.waitForUnderline("I");
  assert.equal(await window.unsavedTabs.count(), 0);

  await window.goTo(3, 14);
  await window.quickFix(/third person/);
  await window.answerDiff("Apply");
  await window.waitForText("description: Converts recipe quantities.");
  await window.page.keyboard.press("Control+z");
  await window.waitForUnderline("I");
});

scenario("a rewrite is not applied to a file that has changed under its diff", async () => {
  const file = "my skills/drafts/soups/SKILL.md";
  server.write(file, skillText("soups", "I plan soups. Use when the user asks for a soup."));
  await window.open("drafts/soups/SKILL.md");
  await window.waitForUnderline("I");
  await window.goTo(3, 14);
  await window.quickFix(/third person/);
  await window.diff.waitFor();
  await window.tab("SKILL.md").click();
  await window.goTo(3, 21);
  await window.page.keyboard.insertText("cold ");
  await window.tab("third person").click();
  await window.answerDiff("Apply");
  await window.notification("The file has changed").waitFor();
  await window.waitForText("description: I plan cold soups.");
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
  await until(
    () => window.unsavedTabs.count(),
    (count) => count === 0,
  );
  await window.page.keyboard.press("Control+z");
  await window.unsavedTabs.first().waitFor();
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

scenario("renaming a skill moves its folder and changes its mentions", async () => {
  server.write("my skills/post/parcels/SKILL.md", skillText("parcels", "Packs boxes. Use when asked to ship a box."));
  server.write(
    "my skills/post/gifts/SKILL.md",
    skillText("gifts", "Wraps gifts. Use when asked to.", "Run /parcels last.\n"),
  );
  await window.open("post/parcels/SKILL.md");
  await window.grade.waitFor();
  await window.goTo(2, 9);
  await window.page.keyboard.press("F2");
  await window.page.locator("input.rename-input").fill("crates");
  await window.page.keyboard.press("Enter");
  await window.page.locator('.monaco-editor[data-uri$="/crates/SKILL.md"]', { hasText: "crates" }).waitFor();
  await window.run("File: Save All Files");
  const saved = (file: string): string =>
    existsSync(inWorkspace(file)) ? readFileSync(inWorkspace(file), "utf8") : "";
  await until(
    () => saved("post/crates/SKILL.md") + saved("post/gifts/SKILL.md"),
    (text) => text.includes("name: crates") && text.includes("Run /crates last."),
  );
  assert.deepEqual(readdirSync(inWorkspace("post")), ["crates", "gifts"]);
});

scenario("a rename that would edit an unsaved bundled file is refused", async () => {
  server.write("my skills/yard/rakes/SKILL.md", skillText("rakes", "Rakes leaves. Use when asked to tidy a lawn."));
  server.write("my skills/yard/rakes/tips.md", "Run /rakes twice.\n");
  await window.open("yard/rakes/tips.md");
  await window.goTo(1, 1);
  await window.page.keyboard.type("First ");
  await window.open("yard/rakes/SKILL.md");
  await window.grade.waitFor();
  await window.goTo(2, 9);
  await window.page.keyboard.press("F2");
  await window.page.locator("input.rename-input").fill("brooms");
  await window.page.keyboard.press("Enter");
  await window.page.getByText("tips.md first: the rename changes it").first().waitFor();
  assert.deepEqual(readdirSync(inWorkspace("yard")), ["rakes"]);
});

scenario("placeholders are highlighted, in code too, and prices are not", async () => {
  await window.open("office/skills/letters/SKILL.md");
  const expected = ["$ARGUMENTS[0]", "$1", "${CLAUDE_SKILL_DIR}", "!`", "`", "${CLAUDE_SESSION_ID}"];
  await until(
    () => window.colouredLike("$ARGUMENTS[0]"),
    (words) => words.join(" ") === expected.join(" "),
  );
});

// https://github.com/microsoft/vscode-copilot-release/issues/14131
scenario("allowed-tools is accepted, and its hover says who honours it", async () => {
  await window.open("office/skills/letters/SKILL.md");
  await window.grade.waitFor();
  await window.goTo(4, 3);
  await window.run("Show or Focus Hover");
  const hover = window.page.locator(".monaco-hover", { hasText: "Honoured by Claude Code" });
  assert.doesNotMatch(await hover.innerText(), /skill-lsp\(/);
});

// https://github.com/darkriszty/MarkdownTablePrettify-VSCodeExt/issues/118
// https://github.com/herbertagosto/code-skill/issues/15
scenario("the file's name decides, and not its language", async () => {
  await window.open("notes/notes.md");
  await window.setLanguage("Skill");
  await window.run("Skill: Rate Skill");
  await window.notification("Open a SKILL.md").waitFor();
  await window.run("View: Keep Editor");
  await window.open("skills/pantry/SKILL.md");
  await window.setLanguage("Markdown");
  await window.goTo(3, 21);
  await window.page.keyboard.insertText("our ");
  await window.waitForUnderline("our");
  await window.open("notes/notes.md");
  assert.ok(!(await window.underlined()).includes("I"));
});
