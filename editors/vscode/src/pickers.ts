// Pickers whose answer is some of a command's options. Each gives `undefined` if the user backs out.
import * as vscode from "vscode";
import type { Options } from "./protocol.ts";

export interface Choice extends vscode.QuickPickItem {
  /** A function asks something more. */
  options?: Options | (() => Promise<Options | undefined>);
}

/** A report that had the focus takes it back when the palette closes, which would dismiss a picker. */
const STAY_OPEN = { ignoreFocusOut: true };

export async function pickOne(title: string, choices: Choice[]): Promise<Options | undefined> {
  const chosen = await vscode.window.showQuickPick(choices, { title, matchOnDescription: true, ...STAY_OPEN });
  return typeof chosen?.options === "function" ? chosen.options() : chosen?.options;
}

/** Each ticked flag becomes an option that is true. */
export async function pickFlags(
  title: string,
  flags: Record<string, vscode.QuickPickItem>,
): Promise<Options | undefined> {
  const choices = Object.entries(flags).map(([flag, choice]) => ({ ...choice, flag }));
  const placeHolder = "Tick any that you want, then press Enter";
  const chosen = await vscode.window.showQuickPick(choices, { title, placeHolder, canPickMany: true, ...STAY_OPEN });
  return chosen && Object.fromEntries(chosen.map(({ flag }) => [flag, true]));
}

/** An empty answer leaves the option out. */
export async function askFor(option: string, box: vscode.InputBoxOptions): Promise<Options | undefined> {
  const text = await vscode.window.showInputBox({ ...box, ...STAY_OPEN });
  return text === undefined ? undefined : { [option]: text.trim() || undefined };
}

export async function pickPath(dialog: vscode.OpenDialogOptions): Promise<Options | undefined> {
  const [uri] = (await vscode.window.showOpenDialog(dialog)) ?? [];
  return uri && { path: uri.fsPath };
}

export async function inTurn(...steps: (() => Promise<Options | undefined>)[]): Promise<Options | undefined> {
  const options: Options = {};
  for (const step of steps) {
    const answer = await step();
    if (!answer) return undefined;
    Object.assign(options, answer);
  }
  return options;
}
