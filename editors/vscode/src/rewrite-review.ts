import * as vscode from "vscode";
import { warn } from "./messages.ts";
import type { Server } from "./server.ts";
import { previewsRewrites } from "./settings.ts";

/** package.json shows the Apply and Discard buttons above documents of this scheme. */
const SCHEME = "skill-lsp-rewrite";
const REVIEW_COMMAND = "skillLsp.reviewRewrite";

interface Rewrite {
  title: string;
  before: string;
  after: string;
}

interface Diff {
  /** Closing the diff is a no. */
  isAccepted: Promise<boolean>;
  close: () => Promise<void>;
}

/** Shows a new description as a diff, which the author applies or discards. */
export class RewriteReview implements vscode.Disposable {
  /** By the authority that both sides' URIs share. */
  readonly #open = new Map<string, Rewrite & { answer: (isAccepted: boolean) => void }>();
  readonly #subscriptions: vscode.Disposable;
  #count = 0;

  constructor(server: Server) {
    server.middleware.provideCodeActions = async (document, range, context, token, next) => {
      const actions = await next(document, range, context, token);
      for (const action of actions ?? []) if (previewsRewrites() && isRewrite(action)) deferEdit(action, document);
      return actions;
    };
    const answer = (isAccepted: boolean) => (uri?: unknown) => {
      // A title button passes its editor's URI, and a key nothing.
      const { activeTab } = vscode.window.tabGroups.activeTabGroup;
      const id = uri instanceof vscode.Uri && uri.scheme === SCHEME ? uri.authority : activeTab && idOf(activeTab);
      this.#open.get(id ?? "")?.answer(isAccepted);
    };
    this.#subscriptions = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: ({ authority, query }) =>
          this.#open.get(authority)?.[query === "before" ? "before" : "after"] ?? "",
      }),
      vscode.commands.registerCommand(REVIEW_COMMAND, this.#reviewAction.bind(this)),
      vscode.commands.registerCommand("skillLsp.applyRewrite", answer(true)),
      vscode.commands.registerCommand("skillLsp.discardRewrite", answer(false)),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        // A tab that is dragged to another group closes in the first.
        for (const id of closed.map(idOf)) if (id && tabsOf(id).length === 0) this.#open.get(id)?.answer(false);
      }),
    );
  }

  /** `beside` leaves the focus alone, since a job may end while the user is typing. */
  show(rewrite: Rewrite, place: "here" | "beside"): Diff {
    const id = `${String(Date.now())}-${String(++this.#count)}`;
    const isAccepted = new Promise<boolean>((answer) => this.#open.set(id, { ...rewrite, answer }));
    const sides = ["before", "after"].map((query) =>
      vscode.Uri.from({ scheme: SCHEME, authority: id, path: "/rewrite.md", query }),
    );
    const options = place === "beside" ? { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true } : {};
    const opened = vscode.commands.executeCommand("vscode.diff", ...sides, rewrite.title, {
      ...options,
      preview: false,
    });
    const close = async (): Promise<void> => {
      await opened;
      await vscode.window.tabGroups.close(tabsOf(id), place === "beside");
      this.#open.delete(id);
    };
    return { isAccepted, close };
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #reviewAction(
    title: string,
    document: vscode.TextDocument,
    before: string,
    edit: vscode.WorkspaceEdit,
  ): Promise<void> {
    const { uri } = document;
    const viewColumn = vscode.window.activeTextEditor?.viewColumn;
    const after = edited(document, edit.get(uri));
    const diff = this.show({ title, before, after }, "here");
    const isAccepted = await diff.isAccepted;
    await diff.close();
    if (!isAccepted) return;
    const editor = await vscode.window.showTextDocument(uri, { viewColumn });
    if (editor.document.getText() !== before || !(await vscode.workspace.applyEdit(edit))) {
      warn("The file has changed since this rewrite was made, so it was not applied. Ask for the fix again.");
    }
  }
}

function isRewrite(action: vscode.Command | vscode.CodeAction): action is vscode.CodeAction {
  return (action as { data?: { rewritesDescription?: boolean } }).data?.rewritesDescription === true;
}

function deferEdit(action: vscode.CodeAction, document: vscode.TextDocument): void {
  const { title, edit } = action;
  action.command = { title, command: REVIEW_COMMAND, arguments: [title, document, document.getText(), edit] };
  action.edit = undefined;
}

function edited(document: vscode.TextDocument, edits: vscode.TextEdit[]): string {
  const inOrder = [...edits].sort((a, b) => a.range.start.compareTo(b.range.start));
  return inOrder.reduceRight(
    (text, { range, newText }) =>
      text.slice(0, document.offsetAt(range.start)) + newText + text.slice(document.offsetAt(range.end)),
    document.getText(),
  );
}

function tabsOf(id: string): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => idOf(tab) === id);
}

function idOf({ input }: vscode.Tab): string | undefined {
  const isOurs = input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME;
  return isOurs ? input.modified.authority : undefined;
}
