import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { configuredPath } from "./settings.ts";

const PROGRAM = process.platform === "win32" ? "skill-lsp.exe" : "skill-lsp";
const VERSION_TIMEOUT_MS = 30_000;

/** Never the workspace: Windows looks for a program in the working folder before `PATH`. */
export const WORKING_FOLDER = homedir();

/** The configured server, else the bundled one, else the one on `PATH`. Throws advice if it does not run. */
export async function findServer(extensionPath: string): Promise<string> {
  const configured = configuredPath("serverPath");
  const bundled = path.join(extensionPath, "dist", PROGRAM);
  const program = configured ?? (existsSync(bundled) ? bundled : PROGRAM);
  try {
    await promisify(execFile)(program, ["--version"], { cwd: WORKING_FOLDER, timeout: VERSION_TIMEOUT_MS });
    return program;
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const missing = program === PROGRAM ? "is not on PATH" : "does not exist";
    const problem = code === "ENOENT" ? missing : "does not run (the skill-lsp output channel says why)";
    const advice = configured
      ? "Correct or clear the setting skillLsp.serverPath."
      : 'Run "cargo install --locked --path ." in its repository, or set skillLsp.serverPath.';
    throw new Error(`${program} ${problem}. ${advice}`, { cause });
  }
}
