import * as vscode from "vscode";
import { documentInView, normalized } from "./documents.ts";
import { type Grade, gradeNotification } from "./protocol.ts";
import type { Server } from "./server.ts";

/** The grades of the open skills. The status bar shows that of the one in view. */
export class Grades implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #grades = new Map<string, Grade>();
  readonly #item = vscode.window.createStatusBarItem("skillLsp.grade", vscode.StatusBarAlignment.Right, 101);
  readonly #subscriptions: vscode.Disposable;

  constructor(server: Server) {
    this.#item.name = "Skill Grade";
    this.#item.command = "skillLsp.rateSkill";
    this.#item.tooltip = "The skill's grade and its score out of 100. Click for the report.";
    const show = this.#show.bind(this);
    server.onDidCreateClient((client) => {
      client.onNotification(gradeNotification, (grade) => {
        this.#grades.set(normalized(grade.uri), grade);
        show();
        this.#changed.fire();
      });
    });
    server.onDidStop(() => {
      this.#grades.clear();
      show();
    });
    this.#subscriptions = vscode.Disposable.from(
      this.#item,
      vscode.window.onDidChangeActiveTextEditor(show),
      vscode.window.onDidChangeVisibleTextEditors(show),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        // Unsaved changes have gone with the buffer.
        if (this.#grades.delete(uri.toString())) this.#changed.fire();
      }),
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #show(): void {
    const grade = this.#grades.get(documentInView()?.uri.toString() ?? "");
    if (grade?.grade) {
      this.#item.text = `$(mortar-board) Grade ${gradeText(grade)}`;
      this.#item.show();
    } else {
      this.#item.hide();
    }
  }
}

export function gradeText({ grade, score }: Grade): string {
  return grade ? `${grade} (${String(score)})` : "not graded";
}
