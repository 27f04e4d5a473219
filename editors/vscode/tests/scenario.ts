// One window serves all tests, because starting it is slow. The extension must be packaged with a server.
import * as path from "node:path";
import { after, before, test } from "node:test";
import { CodeServer } from "./code-server.ts";
import { FakeClaude, writeOffice } from "./fixtures.ts";
import { Workbench } from "./workbench.ts";

export const server = new CodeServer();
export const claude = new FakeClaude(server);
export let window: Workbench;

before(async () => {
  // A repository must not be able to choose the programs.
  const settings = { "skillLsp.serverPath": "/nowhere/theirs", "skillLsp.claudePath": "/nowhere/theirs" };
  server.write("my skills/.vscode/settings.json", JSON.stringify(settings));
  writeOffice(server);
  setSettings({});
  window = new Workbench(await server.start());
});
after(() => server.stop());

export function scenario(name: string, body: () => Promise<void>): void {
  test(name, async () => {
    try {
      claude.follow({});
      await body();
    } catch (error) {
      await window.page.screenshot({ path: `test-failures/${name.replace(/\W+/g, "-")}.png` });
      throw error;
    } finally {
      await window.reset();
    }
  });
}

export function trustedScenario(name: string, body: () => Promise<void>): void {
  scenario(name, async () => {
    await window.trust();
    await body();
  });
}

/** The stand-in is always named, so that no test can find a real `claude`. */
export function setSettings(settings: Record<string, unknown>): void {
  server.setMachineSettings({
    "skillLsp.claudePath": claude.program,
    "skillLsp.live.models": ["haiku"],
    "skillLsp.live.repeats": 2,
    ...settings,
  });
}

export function inWorkspace(file: string): string {
  return path.join(server.workspace, file);
}
