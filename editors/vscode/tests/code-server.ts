// Runs VS Code, as code-server in Chromium, with the packaged extension, a scratch home and a cleared environment.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";

export const TIMEOUT_MS = Number(process.env.EDITOR_TEST_TIMEOUT_MS ?? 120_000);

const EXTENSION = path.dirname(import.meta.dirname);
const USER_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "workbench.editor.useModal": "off",
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "testing.saveBeforeTest": false,
  "testing.automaticallyOpenTestResults": "neverOpen",
  "git.enabled": false,
};

export class CodeServer {
  readonly home = mkdtempSync(path.join(tmpdir(), "skill-lsp-"));
  readonly workspace = path.join(this.home, "my skills");
  readonly extensions = path.join(this.home, "extensions");
  /** The first folder on the editor's `PATH`. */
  readonly bin = path.join(this.home, "bin");
  #process: ChildProcess | undefined;
  #browser: Browser | undefined;

  constructor() {
    mkdirSync(this.workspace);
    mkdirSync(this.bin);
    execFileSync(path.join(EXTENSION, "../make-test-workspace"), [this.workspace]);
  }

  /** Opens the workspace, which starts out untrusted. */
  async start(): Promise<Page> {
    this.write("data/User/settings.json", JSON.stringify(USER_SETTINGS));
    const program = required("CODE_SERVER");
    const folders = ["--user-data-dir", path.join(this.home, "data"), "--extensions-dir", this.extensions];
    const env = {
      HOME: this.home,
      PATH: [this.bin, path.dirname(process.execPath), "/usr/bin", "/bin"].join(":"),
      EXTENSIONS_GALLERY: "{}",
    };
    // VS Code takes its `PATH` from a login shell.
    this.write(".profile", `export PATH="${env.PATH}"\n`);
    execFileSync(program, [...folders, "--install-extension", path.join(EXTENSION, "skill-lsp.vsix")], { env });
    const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    this.#process = spawn(program, [...folders, ...flags], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const address = await listeningAddress(this.#process);
    this.#browser = await chromium.launch({
      executablePath: required("CHROMIUM"),
      env,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await this.#browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(`${address}/?folder=${encodeURIComponent(this.workspace)}`);
    await page.getByRole("treeitem").first().waitFor();
    return page;
  }

  /** Writes a file under the home folder. */
  write(name: string, text: string, mode = 0o644): string {
    const file = path.join(this.home, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text, { mode });
    return file;
  }

  setMachineSettings(settings: Record<string, unknown>): void {
    this.write("data/Machine/settings.json", JSON.stringify(settings));
  }

  /** The ids of this editor's skill-lsp processes. */
  languageServers(): string[] {
    return readdirSync("/proc").filter((id) => {
      try {
        return readFileSync(`/proc/${id}/cmdline`, "utf8").startsWith(this.extensions);
      } catch {
        // It is no process, or it has ended.
        return false;
      }
    });
  }

  async stop(): Promise<void> {
    await this.#browser?.close();
    if (this.#process?.pid && this.#process.exitCode === null) {
      process.kill(-this.#process.pid, "SIGKILL");
      await once(this.#process, "exit");
    }
    await rm(this.home, { recursive: true, maxRetries: 5 });
  }
}

function listeningAddress(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    server.stdout?.on("data", (chunk) => {
      output += String(chunk);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (address) resolve(address);
    });
    server.on("exit", () => {
      reject(new Error(`code-server ended:\n${output}`));
    });
  });
}

export function required(variable: string): string {
  const value = process.env[variable];
  if (!value) throw new Error(`Set ${variable} to that program's path, as .ci/editors does`);
  return value;
}
