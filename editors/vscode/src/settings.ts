// The settings of package.json, read afresh at each use.
import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Options, ServerSettings } from "./protocol.ts";

export function serverSettings(): ServerSettings {
  return { allowLive: isLiveAllowed(), claudePath: configuredPath("claudePath"), targets: list("targets") };
}

/** What every live command takes. The server has the default of each that is not set. */
export function liveOptions(): Options {
  return {
    models: list("live.models"),
    repeats: settings().get("live.repeats") ?? undefined,
    maxCalls: settings().get("live.maxCalls") ?? undefined,
  };
}

export function isLiveAllowed(): boolean {
  return vscode.workspace.isTrusted && settings().get("live.enabled", true);
}

export function previewsRewrites(): boolean {
  return settings().get("previewRewrites", true);
}

/** These settings have machine scope, so a repository cannot name a program. */
export function configuredPath(setting: "serverPath" | "claudePath"): string | undefined {
  const value = settings().get(setting, "").trim();
  return value ? value.replace(/^~(?=[/\\])/, homedir) : undefined;
}

function list(setting: string): string[] | undefined {
  const values = settings().get<string[] | null>(setting);
  return values?.length ? values : undefined;
}

function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("skillLsp");
}
