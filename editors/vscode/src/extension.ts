import * as vscode from "vscode";
import { registerCommands } from "./commands.ts";
import { isServed, SKILL_FILES } from "./documents.ts";
import { Grades } from "./grades.ts";
import { Jobs } from "./jobs.ts";
import { Libraries } from "./libraries.ts";
import { createSkill } from "./new-skill.ts";
import { guardRenames } from "./renames.ts";
import { ReportPanel } from "./report-panel.ts";
import { RewriteReview } from "./rewrite-review.ts";
import { Server } from "./server.ts";
import { SkillsView } from "./skills-view.ts";
import { addRunProfiles } from "./trigger-runs.ts";
import { TriggerTests } from "./trigger-tests.ts";

let current: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (current = new Server(context.extensionPath));
  const panel = new ReportPanel(context.extensionUri);
  const review = new RewriteReview(server);
  const jobs = new Jobs(server, panel, review);
  guardRenames(server);
  const grades = new Grades(server);
  const libraries = new Libraries(server, grades);
  // A test controller brings out the Testing view, which a workspace with no skills can do without.
  const firstStart = server.onDidCreateClient(() => {
    firstStart.dispose();
    const tests = new TriggerTests(server, libraries);
    addRunProfiles(tests, server, jobs);
    context.subscriptions.push(tests);
  });

  // Any Markdown file activates the extension, but only one of ours is worth a process or an error message.
  const startFor = (document: vscode.TextDocument): void => {
    if (isServed(document)) void server.start();
  };
  context.subscriptions.push(
    server.log,
    panel,
    review,
    jobs,
    grades,
    new SkillsView(libraries),
    ...registerCommands(server, panel),
    vscode.commands.registerCommand("skillLsp.newSkill", () => createSkill(server, libraries)),
    vscode.commands.registerCommand("skillLsp.restartServer", async () => {
      await server.restart();
    }),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.sendSettings()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("skillLsp.serverPath")) await server.restartIfStarted();
      else if (change.affectsConfiguration("skillLsp")) await server.sendSettings();
    }),
  );
  vscode.workspace.textDocuments.forEach(startFor);
  void vscode.workspace.findFiles(SKILL_FILES, "**/node_modules/**", 1).then((found) => {
    if (found.length > 0) void server.start();
  });
}

export async function deactivate(): Promise<void> {
  await current?.stop();
}
