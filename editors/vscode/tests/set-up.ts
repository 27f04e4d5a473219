// Settings, and finding the server.
import assert from "node:assert/strict";
import { globSync, renameSync, rmSync } from "node:fs";
import * as path from "node:path";
import { PDF_TOOL, skillText } from "./fixtures.ts";
import { scenario, server, setSettings, trustedScenario, window } from "./scenario.ts";
import { until } from "./workbench.ts";

scenario("a change of targets applies to the running server", async () => {
  server.write("my skills/drafts/tags/SKILL.md", skillText("tags", "Strips <b> tags. Use when asked for plain text."));
  await window.open("drafts/tags/SKILL.md");
  await window.grade.waitFor();
  const waitForErrors = (count: number): Promise<void> =>
    until(
      () => window.editor.locator(".squiggly-error").count(),
      (found) => found === count,
    );
  const processes = server.languageServers();
  assert.equal(processes.length, 1);
  setSettings({ "skillLsp.targets": ["claude-upload"] });
  await waitForErrors(1);
  setSettings({ "skillLsp.targets": ["claude-code"] });
  await waitForErrors(0);
  assert.deepEqual(server.languageServers(), processes);
  setSettings({});
});

// https://github.com/agent-sh/agnix/issues/174
// https://github.com/agent-sh/agnix/issues/1277
scenario("an override in skill-lsp.toml applies as soon as it is saved", async () => {
  await window.open("skills/flour/SKILL.md");
  await window.waitForUnderline("our");
  const override = '[[overrides]]\npaths = ["skills/flour/**"]\nrules = { first-person-description = "off" }\n';
  const file = server.write("my skills/skill-lsp.toml", override);
  await until(
    () => window.underlined(),
    (words) => words.length > 0 && !words.includes("our"),
  );
  rmSync(file);
  await window.waitForUnderline("our");
});

trustedScenario("live commands can be switched off", async () => {
  await window.open(PDF_TOOL);
  await window.lens("live eval").waitFor();
  setSettings({ "skillLsp.live.enabled": false });
  await window.lens("live eval").waitFor({ state: "detached" });
  await window.run("Skill: Rewrite Description (Live)");
  await window.notification("Live commands are off").waitFor();
  setSettings({});
  await window.lens("live eval").waitFor();
});

// https://github.com/agent-sh/agnix/issues/1102
scenario("a missing server is explained, and then found on PATH or by its setting", async () => {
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

  setSettings({ "skillLsp.serverPath": "/nowhere/skill-lsp" });
  await window.notification("/nowhere/skill-lsp does not exist. Correct or clear the setting").waitFor();
  renameSync(path.join(server.bin, "skill-lsp"), aside);
  setSettings({ "skillLsp.serverPath": "~/aside" });
  await window.waitForUnderline("I");
});
