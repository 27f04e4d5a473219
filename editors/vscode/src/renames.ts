import * as vscode from "vscode";
import { isServed } from "./documents.ts";
import type { Server } from "./server.ts";

/** The server reads a bundled file from disk, so its edits would land in the wrong places of an unsaved one. */
export function guardRenames(server: Server): void {
  server.middleware.provideRenameEdits = async (document, position, name, token, next) => {
    const edit = await next(document, position, name, token);
    const unsaved = vscode.workspace.textDocuments.find((it) => it.isDirty && !isServed(it) && edit?.has(it.uri));
    if (unsaved) throw new Error(`Save ${vscode.workspace.asRelativePath(unsaved.uri)} first: the rename changes it.`);
    return edit;
  };
}
