import * as vscode from "vscode";
import { isLiveAllowed } from "./settings.ts";

/** A notification renders Markdown links, which can run commands, and a message may quote the skill. */
export function warn(message: string): void {
  void vscode.window.showWarningMessage(message.replaceAll("](", "] ("));
}

/** Whether a model may be called. If not, the user is told why. */
export function checkLiveAllowed(): boolean {
  if (!checkTrusted("Live commands")) return false;
  if (isLiveAllowed()) return true;
  const setting = "skillLsp.live.enabled";
  void offer(`Live commands are off: see ${setting}.`, "Open Setting", "workbench.action.openSettings", setting);
  return false;
}

/** `things` is the plural subject of the refusal. */
export function checkTrusted(things: string): boolean {
  if (vscode.workspace.isTrusted) return true;
  void offer(`${things} need a trusted workspace.`, "Manage Workspace Trust", "workbench.trust.manage");
  return false;
}

async function offer(message: string, button: string, command: string, ...commandArguments: string[]): Promise<void> {
  if (await vscode.window.showWarningMessage(message, button)) {
    await vscode.commands.executeCommand(command, ...commandArguments);
  }
}
