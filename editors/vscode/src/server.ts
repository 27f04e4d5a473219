import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { configuredPath, findServer, WORKING_FOLDER } from "./programs.ts";
import { type InitializationOptions, type Report, reportNotification } from "./protocol.ts";

/**
 * By path, because these files have the language id `markdown`, `skill` or `chatagent` depending on the release, and
 * an unrelated language is also called `skill`. The server has the last word, and ignores what it does not know.
 */
const DOCUMENTS = [
  "**/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]",
  "**/agent.md",
  "**/agents/*.md",
  "**/.claude/agents/**/*.md",
  "**/{eval,evals}/**/*.{json,yaml,yml}",
].map((pattern) => ({ scheme: "file", pattern }));

interface Listeners {
  onReport: (report: Report) => void;
  /** Called when something other than the palette, such as a key binding, runs one of the server's own ids. */
  onCommand: (command: string, commandArguments: unknown[]) => Promise<unknown>;
}

/** The language client's lifetime. */
export class Server {
  readonly #extensionPath: string;
  readonly #log: vscode.LogOutputChannel;
  readonly #listeners: Listeners;
  #client: Promise<LanguageClient | undefined> | undefined;

  constructor(extensionPath: string, log: vscode.LogOutputChannel, listeners: Listeners) {
    this.#extensionPath = extensionPath;
    this.#log = log;
    this.#listeners = listeners;
  }

  /** Launches once, so that a failure is not reported again for every file. */
  start(): Promise<LanguageClient | undefined> {
    return (this.#client ??= this.#launch());
  }

  /** A running client, trying again after a failure, which has been reported if there is none. */
  async running(): Promise<LanguageClient | undefined> {
    const client = await this.#client;
    return client?.isRunning() ? client : this.restart();
  }

  restart(): Promise<LanguageClient | undefined> {
    return (this.#client = this.stop().then(() => this.#launch()));
  }

  async restartIfStarted(): Promise<void> {
    if (this.#client) await this.restart();
  }

  async stop(): Promise<void> {
    const client = await this.#client;
    // A server that hangs or has crashed must not prevent the next one.
    await client?.dispose().catch((error: unknown) => {
      this.#log.warn("The server did not stop cleanly", error);
    });
  }

  async #launch(): Promise<LanguageClient | undefined> {
    try {
      const command = await findServer(this.#extensionPath);
      this.#log.info(`Starting ${command}`);
      const initializationOptions: InitializationOptions = {
        allowLive: vscode.workspace.isTrusted,
        claudePath: configuredPath("claudePath"),
      };
      const client = new LanguageClient(
        "skillLsp",
        "skill-lsp",
        { command, args: ["server"], options: { cwd: WORKING_FOLDER } },
        {
          documentSelector: DOCUMENTS,
          initializationOptions,
          outputChannel: this.#log,
          middleware: { executeCommand: this.#listeners.onCommand },
        },
      );
      client.onNotification(reportNotification, this.#listeners.onReport);
      await client.start();
      return client;
    } catch (error) {
      void this.#reportFailure(error as Error);
      return undefined;
    }
  }

  async #reportFailure(error: Error): Promise<void> {
    this.#log.error(error.message, error.cause ?? "");
    const choice = await vscode.window.showErrorMessage(error.message, "Open Setting", "Try Again");
    if (choice === "Open Setting") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "skillLsp.serverPath");
    } else if (choice === "Try Again") {
      await this.restart();
    }
  }
}

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}
