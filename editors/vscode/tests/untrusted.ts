import assert from "node:assert/strict";
import { PDF_TOOL } from "./fixtures.ts";
import { claude, scenario, window } from "./scenario.ts";

scenario("an untrusted workspace calls no model and runs no git", async () => {
  await window.open(PDF_TOOL);
  await window.lens("Estimate triggers").waitFor();
  assert.equal(await window.lens("Run live eval").count(), 0);
  await window.run("Skill: Benchmark Tasks (Live)");
  await window.notification("Live commands need a trusted workspace").waitFor();
  await window.run("Notifications: Clear All Notifications");
  await window.run("Skill: Improve Skill");
  await window.choose("Edit with Claude");
  await window.tick();
  await window.notification("Live commands need a trusted workspace").waitFor();
  assert.deepEqual(claude.calls(), []);

  await window.lens("Compare with HEAD").click();
  await window.notification("Comparisons with a commit need a trusted workspace").waitFor();
  await window.run("Skill: Compare With");
  const picker = window.page.locator(".quick-input-widget", { hasText: "The standard" });
  assert.doesNotMatch(await picker.innerText(), /HEAD|Start the form filler/);
});
