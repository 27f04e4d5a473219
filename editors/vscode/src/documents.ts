// Which files are ours.
import * as vscode from "vscode";

export const SKILL_FILES = "**/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]";

/**
 * By path, because these files have the language id `markdown`, `skill` or `chatagent` depending on the release, and
 * an unrelated language is also called `skill`. The server has the last word, and ignores what it does not know.
 */
export const DOCUMENTS = [
  SKILL_FILES,
  "**/agent.md",
  "**/agents/*.md",
  "**/.claude/agents/**/*.md",
  "**/{eval,evals}/**/*.{json,yaml,yml}",
].map((pattern) => ({ scheme: "file", pattern }));

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

/** No text editor is active while the report has the focus; the skill beside it is meant. */
export function documentInView(): vscode.TextDocument | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editors = activeTextEditor ? [activeTextEditor] : visibleTextEditors;
  return editors.map((editor) => editor.document).find(isServed);
}

/** One file has several spellings, such as `c:` and `c%3A`. This is VS Code's. */
export function normalized(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}
