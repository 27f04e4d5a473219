import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { Libraries } from "./libraries.ts";
import type { Server } from "./server.ts";

const NAME = /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/;
const USUAL_ROOTS = [".claude/skills", ".agents/skills", "skills"];

/** Makes an empty SKILL.md, for which the server offers a starter of each type. */
export async function createSkill(server: Server, libraries: Libraries): Promise<void> {
  const root = await pickRoot(libraries);
  if (!root) return;
  const validateInput = (name: string): string | undefined => {
    if (!NAME.test(name)) return "Use up to 64 lower-case letters, digits and single hyphens.";
    return existsSync(vscode.Uri.joinPath(root, name).fsPath) ? "That folder exists already." : undefined;
  };
  const title = "What is the skill's name?";
  const name = await vscode.window.showInputBox({
    title,
    placeHolder: "release-notes",
    validateInput,
    ignoreFocusOut: true,
  });
  if (!name) return;
  const file = vscode.Uri.joinPath(root, name, "SKILL.md");
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(file, { ignoreIfExists: true });
  await vscode.workspace.applyEdit(edit);
  await server.running();
  await vscode.window.showTextDocument(file, { preview: false });
  await vscode.commands.executeCommand("editor.action.triggerSuggest");
}

async function pickRoot(libraries: Libraries): Promise<vscode.Uri | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const present = (await libraries.all()).map(({ uri }) => vscode.Uri.parse(uri));
  const usual = folders.flatMap(({ uri }) => USUAL_ROOTS.map((root) => vscode.Uri.joinPath(uri, root)));
  const roots = new Map([...present, ...usual].map((uri) => [vscode.workspace.asRelativePath(uri), uri]));
  if (roots.size === 0) {
    void vscode.window.showInformationMessage("Open a folder first.");
    return undefined;
  }
  const title = "Where should the skill go?";
  return roots.get((await vscode.window.showQuickPick([...roots.keys()], { title, ignoreFocusOut: true })) ?? "");
}
