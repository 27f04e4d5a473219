import * as vscode from "vscode";
import { gradeText } from "./grades.ts";
import type { Libraries } from "./libraries.ts";
import type { Budget, Library, Skill } from "./protocol.ts";

const AGENT_NAMES: Record<string, string> = {
  "claude-code": "Claude Code",
  "claude-code-2.0": "Claude Code 2.0",
  codex: "Codex",
  gemini: "Gemini CLI",
};

/** A library's budgets share one row, so that its skills are not pushed out of sight. */
type Row = Library | { budgetsOf: Library } | Budget | Skill;

/** The Skills view: each library, with its listing budgets and its skills' grades. */
export class SkillsView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly onDidChangeTreeData: vscode.Event<void>;
  readonly #libraries: Libraries;
  readonly #subscriptions: vscode.Disposable;

  constructor(libraries: Libraries) {
    this.#libraries = libraries;
    this.onDidChangeTreeData = libraries.onDidChange;
    this.#subscriptions = vscode.Disposable.from(
      vscode.window.createTreeView("skillLsp.skills", { treeDataProvider: this, showCollapseAll: true }),
      vscode.commands.registerCommand("skillLsp.refreshSkills", libraries.refresh.bind(libraries)),
    );
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (!row) {
      const libraries = await this.#libraries.all();
      // An empty tree may also be one that is still loading.
      void vscode.commands.executeCommand("setContext", "skillLsp.hasNoSkills", libraries.length === 0);
      return libraries;
    }
    if ("skills" in row) {
      const skills = [...row.skills].sort((a, b) => a.name.localeCompare(b.name));
      return row.budgets.length > 0 ? [{ budgetsOf: row }, ...skills] : skills;
    }
    return "budgetsOf" in row ? row.budgetsOf.budgets : [];
  }

  getTreeItem(row: Row): vscode.TreeItem {
    if ("skills" in row) return libraryItem(row);
    if ("budgetsOf" in row) return budgetsItem(row.budgetsOf);
    return "limit" in row ? budgetItem(row) : skillItem(row);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }
}

function libraryItem({ uri, label, skills }: Library): vscode.TreeItem {
  return item({
    id: uri,
    label,
    description: counted(skills.length, "skill"),
    tooltip: vscode.Uri.parse(uri).fsPath,
    iconPath: new vscode.ThemeIcon("library"),
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
  });
}

function budgetsItem({ uri, budgets }: Library): vscode.TreeItem {
  const fullest = budgets.reduce((a, b) => (b.used / b.limit > a.used / a.limit ? b : a));
  return item({
    id: `budgets of ${uri}`,
    label: "Listing budget",
    description: `${share(fullest)} in ${agentName(fullest.agent)}`,
    tooltip: "An agent has limited room to list these skills. Past it, descriptions are cut or left out.",
    iconPath: budgetIcon(fullest),
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
  });
}

function budgetItem(budget: Budget): vscode.TreeItem {
  const { agent, used, limit, unit } = budget;
  const description = `${share(budget)}, ${used.toLocaleString("en")} of ${limit.toLocaleString("en")} ${unit}`;
  const label = agentName(agent);
  return item({ label, description, tooltip: `${label}: ${description}`, iconPath: budgetIcon(budget) });
}

function skillItem(skill: Skill): vscode.TreeItem {
  const { name, errors, warnings, losesDescriptionIn } = skill;
  const uri = vscode.Uri.parse(skill.uri);
  const faults = [
    errors > 0 && counted(errors, "error"),
    warnings > 0 && counted(warnings, "warning"),
    losesDescriptionIn.length > 0 && `loses its description in ${losesDescriptionIn.map(agentName).join(", ")}`,
  ].filter((fault) => fault !== false);
  const description = [gradeText(skill), ...faults].join(", ");
  return item({
    id: skill.uri,
    label: name,
    description,
    tooltip: `${name}: ${description}\n${vscode.workspace.asRelativePath(uri)}`,
    iconPath: errors > 0 ? alarmIcon("error") : faults.length > 0 ? alarmIcon("warning") : new vscode.ThemeIcon("file"),
    contextValue: "skill",
    command: { title: "Open", command: "vscode.open", arguments: [uri] },
  });
}

function item(properties: Partial<vscode.TreeItem>): vscode.TreeItem {
  return Object.assign(new vscode.TreeItem(""), properties);
}

function agentName(target: string): string {
  return AGENT_NAMES[target] ?? target;
}

function budgetIcon({ used, limit }: Budget): vscode.ThemeIcon {
  return used > limit ? alarmIcon("warning") : new vscode.ThemeIcon("pie-chart");
}

function alarmIcon(kind: "error" | "warning"): vscode.ThemeIcon {
  return new vscode.ThemeIcon(kind, new vscode.ThemeColor(`list.${kind}Foreground`));
}

/** Rounded up, so that 100% is never over the limit. */
function share({ used, limit }: Budget): string {
  return `${String(Math.ceil((used * 100) / limit))}%`;
}

function counted(count: number, noun: string): string {
  return `${String(count)} ${noun}${count === 1 ? "" : "s"}`;
}
