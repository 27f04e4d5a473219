// The offline commands, from the palette and from lenses, and their panel.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { PDF_TOOL, skillText } from "./fixtures.ts";
import { inWorkspace, scenario, server, trustedScenario, window } from "./scenario.ts";

scenario("Rate Skill renders a report on the unsaved text", async () => {
  await window.open("skills/pantry/SKILL.md");
  await window.goTo(3, 21);
  await window.page.keyboard.insertText("our ");
  await window.run("Skill: Rate Skill");
  await window.waitForReport("first-person-description");
  assert.match(await window.report.locator("h1").innerText(), /pantry/);
  assert.match(await window.report.locator("table").first().innerText(), /Description/i);
  assert.doesNotMatch(readFileSync(inWorkspace("skills/pantry/SKILL.md"), "utf8"), /our pantry/);

  await window.page.locator(".tab").last().click();
  await window.run("Skill: Estimate Triggering");
  await window.answer("count the tins in my pantry");
  await window.waitForReport("count the tins in my pantry");
});

scenario("the preview shows a skill's markup as text", async () => {
  await window.open("skills/markup/SKILL.md");
  await window.run("Skill: Preview What Agents Load");
  await window.waitForReport("<b>bold</b>, ![a photo](photo.png) and [a link](menu.html)");
  assert.equal(await window.report.locator("b, img, a").count(), 0);
  const policy = await window.report.evaluate(() =>
    document.querySelector("meta[http-equiv]")?.getAttribute("content"),
  );
  assert.match(policy ?? "", /^default-src 'none'; style-src [^;]+$/);
});

scenario("the server's refusal is shown", async () => {
  await window.open("skills/units/SKILL.md");
  await window.run("Skill: Estimate Triggering");
  await window.answer("");
  await window.notification("eval set").waitFor();
});

scenario("a scorecard is picked", async () => {
  await window.open(PDF_TOOL);
  await window.run("Skill: Rate with Scorecard");
  await window.choose("criteria");
  await window.waitForReport("Ten criteria: pdf-tool");
});

scenario("a skill is compared with the standard, and with a folder", async () => {
  await window.open(PDF_TOOL);
  await window.run("Skill: Compare With");
  await window.choose("The standard");
  await window.waitForReport("GAP-TO-STANDARD");

  server.write("old/pdf-tool/SKILL.md", skillText("pdf-tool", "Staples paper. Use when asked for a staple."));
  await window.run("Skill: Compare With");
  await window.choose("A folder");
  await window.choosePath("stamps", `${server.home}/old/pdf-tool/`);
  await window.waitForReport("old/pdf-tool");
});

trustedScenario("a skill is compared with a commit from its history", async () => {
  await window.open(PDF_TOOL);
  await window.run("Skill: Compare With");
  await window.choose("Start the form filler");
  await window.waitForReport("Trigger words added: Fills");
});

trustedScenario("each offline lens opens its report", async () => {
  await window.open(PDF_TOOL);
  for (const [lens, words] of [
    ["Grade", "Category scores"],
    ["What agents see", "Codex"],
    ["Estimate triggers", "book a flight to Oslo"],
    ["Compare with HEAD", "HEAD"],
  ] as const) {
    await window.lens(lens).click();
    await window.waitForReport(words);
  }
});

scenario("Improve Skill proposes without changing anything", async () => {
  await window.open("skills/units/SKILL.md");
  await window.run("Skill: Improve Skill");
  await window.choose("Propose only");
  await window.waitForReport("Improve units (dry run)");
  assert.equal(await window.unsavedTabs.count(), 0);
});
