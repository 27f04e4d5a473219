import * as vscode from "vscode";
import type { Report } from "./protocol.ts";
import { reportPage } from "./report-page.ts";

/** One panel beside the editor, showing the latest report. */
export class ReportPanel implements vscode.Disposable {
  readonly #media: vscode.Uri;
  #panel: vscode.WebviewPanel | undefined;

  constructor(extensionUri: vscode.Uri) {
    this.#media = vscode.Uri.joinPath(extensionUri, "media");
  }

  /** Leaves the focus alone, since a job may end while the user is typing. */
  show(report: Report): void {
    const panel = (this.#panel ??= this.#create());
    const stylesheet = panel.webview.asWebviewUri(vscode.Uri.joinPath(this.#media, "report.css"));
    panel.title = report.title;
    panel.webview.html = reportPage(report.markdown, stylesheet.toString(), panel.webview.cspSource);
    const wouldCoverEditor = panel.viewColumn && panel.viewColumn === vscode.window.activeTextEditor?.viewColumn;
    panel.reveal(wouldCoverEditor ? vscode.ViewColumn.Beside : panel.viewColumn, true);
  }

  dispose(): void {
    this.#panel?.dispose();
  }

  #create(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "skillLsp.report",
      "Skill report",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: false, enableFindWidget: true, localResourceRoots: [this.#media] },
    );
    panel.onDidDispose(() => {
      this.#panel = undefined;
    });
    return panel;
  }
}
