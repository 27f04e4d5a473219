import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import type { CommandResult } from "./protocol.ts";
import type { ReportPanel } from "./report-panel.ts";
import { isServed, type Server } from "./server.ts";

interface Command {
  /** The server's name for it, where that differs. */
  serverName?: string;
  /** Asks for the server's second argument. `undefined` means that the user backed out. */
  ask?: () => Promise<object | undefined>;
}

/**
 * The palette's commands, as listed in package.json. Their prefix is `skillLsp.`, because the language client
 * registers the server's `skill-lsp.` ids itself, and only while the server runs.
 */
const COMMANDS: Record<string, Command> = {
  rateSkill: {},
  previewSkill: {},
  compareSkill: {},
  runTriggerEval: { ask: () => askForQuery({ live: false }) },
  runLiveTriggerEval: { serverName: "runTriggerEval", ask: () => askForQuery({ live: true }) },
  optimizeDescription: {},
  rewriteDescription: {},
  draftEvalSet: {},
  benchmarkSkill: {},
  cancelJob: {},
};

export class Commands {
  readonly #server: Server;
  readonly #panel: ReportPanel;

  constructor(server: Server, panel: ReportPanel) {
    this.#server = server;
    this.#panel = panel;
  }

  register(): vscode.Disposable[] {
    return [
      vscode.commands.registerCommand("skillLsp.restartServer", async () => {
        await this.#server.restart();
      }),
      ...Object.entries(COMMANDS).map(([name, { serverName = name, ask }]) =>
        vscode.commands.registerCommand(`skillLsp.${name}`, (uri?: unknown) =>
          this.execute(`skill-lsp.${serverName}`, [uri], ask),
        ),
      ),
    ];
  }

  /** Runs a server command on the given document, or else on the one in view, and shows what comes of it. */
  async execute(command: string, [given, ...rest]: unknown[], ask?: Command["ask"]): Promise<CommandResult> {
    const uri = given instanceof vscode.Uri || typeof given === "string" ? given : documentInView()?.uri;
    if (!uri) {
      void vscode.window.showInformationMessage("Open a SKILL.md or a subagent file first.");
      return null;
    }
    const client = await this.#server.running();
    const options = client && (ask ? [await ask()] : rest);
    if (!options || options.includes(undefined)) return null;
    try {
      const parameters = { command, arguments: [uri.toString(), ...options] };
      const result = (await client.sendRequest(ExecuteCommandRequest.type, parameters)) as CommandResult;
      if (result && "markdown" in result) this.#panel.show(result);
      return result;
    } catch (error) {
      void vscode.window.showWarningMessage(withoutLinks((error as Error).message));
      return null;
    }
  }
}

/** No text editor is active while the report has the focus; the skill beside it is meant. */
function documentInView(): vscode.TextDocument | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editors = activeTextEditor ? [activeTextEditor] : visibleTextEditors;
  return editors.map((editor) => editor.document).find(isServed);
}

async function askForQuery(options: { live: boolean }): Promise<object | undefined> {
  const query = await vscode.window.showInputBox({
    title: "Would this request trigger the skill?",
    prompt: "Type a request as a user would, or leave it empty to run the skill's eval set.",
    // A report that had the focus takes it back when the palette closes, which would dismiss this box.
    ignoreFocusOut: true,
  });
  return query === undefined ? undefined : { ...options, query: query.trim() || undefined };
}

/** A notification renders Markdown links, which can run commands, and a message may quote the skill. */
function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
