import * as vscode from "vscode";
import { Commands } from "./commands.ts";
import { ReportPanel } from "./report-panel.ts";
import { isServed, Server } from "./server.ts";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const panel = new ReportPanel(context.extensionUri);
  const log = vscode.window.createOutputChannel("skill-lsp", { log: true });
  const current = new Server(context.extensionPath, log, {
    onReport: (report) => {
      panel.show(report);
    },
    onCommand: (command, commandArguments) => commands.execute(command, commandArguments),
  });
  const commands: Commands = new Commands(current, panel);
  server = current;

  // Any Markdown file activates the extension, but only one of ours is worth a process or an error message.
  const startFor = (document: vscode.TextDocument): void => {
    if (isServed(document)) void current.start();
  };
  context.subscriptions.push(
    panel,
    log,
    ...commands.register(),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidGrantWorkspaceTrust(() => current.restartIfStarted()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("skillLsp")) await current.restartIfStarted();
    }),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
