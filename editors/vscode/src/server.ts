import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, type Middleware, State } from "vscode-languageclient/node";
import { DOCUMENTS } from "./documents.ts";
import { findServer, WORKING_FOLDER } from "./programs.ts";
import { serverSettings } from "./settings.ts";

/** The language client's lifetime. */
export class Server {
  /** Each feature adds its own hooks before the first start. */
  readonly middleware: Middleware = {};
  readonly #created = new vscode.EventEmitter<LanguageClient>();
  /** Fires before a client starts, so that a handler misses no message. */
  readonly onDidCreateClient = this.#created.event;
  readonly #stopped = new vscode.EventEmitter<void>();
  readonly onDidStop = this.#stopped.event;
  readonly #started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.#started.event;
  readonly log = vscode.window.createOutputChannel("skill-lsp", { log: true });
  readonly #extensionPath: string;
  #client: Promise<LanguageClient | undefined> | undefined;

  constructor(extensionPath: string) {
    this.#extensionPath = extensionPath;
  }

  /** Launches once, so that a failure is not reported again for every file. */
  start(): Promise<LanguageClient | undefined> {
    return (this.#client ??= this.#launch());
  }

  /** The client if it runs, for work that nobody has asked for. */
  async ifRunning(): Promise<LanguageClient | undefined> {
    const client = await this.#client;
    return client?.isRunning() ? client : undefined;
  }

  /** A running client, trying again after a failure, which has been reported if there is none. */
  async running(): Promise<LanguageClient | undefined> {
    return (await this.ifRunning()) ?? this.restart();
  }

  restart(): Promise<LanguageClient | undefined> {
    return (this.#client = this.stop().then(() => this.#launch()));
  }

  async restartIfStarted(): Promise<void> {
    if (this.#client) await this.restart();
  }

  async sendSettings(): Promise<void> {
    const client = await this.ifRunning();
    const settings = { skillLsp: serverSettings() };
    await client?.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }

  async stop(): Promise<void> {
    const client = await this.#client;
    // A server that hangs or has crashed must not prevent the next one.
    await client?.dispose().catch((error: unknown) => {
      this.log.warn("The server did not stop cleanly", error);
    });
  }

  async #launch(): Promise<LanguageClient | undefined> {
    void vscode.commands.executeCommand("setContext", "skillLsp.isWanted", true);
    try {
      const command = await findServer(this.#extensionPath);
      this.log.info(`Starting ${command}`);
      const client = new LanguageClient(
        "skillLsp",
        "skill-lsp",
        { command, args: ["server"], options: { cwd: WORKING_FOLDER } },
        {
          documentSelector: DOCUMENTS,
          initializationOptions: serverSettings,
          outputChannel: this.log,
          middleware: this.middleware,
        },
      );
      client.onDidChangeState(({ newState }) => {
        void vscode.commands.executeCommand("setContext", "skillLsp.isRunning", newState === State.Running);
        if (newState === State.Running) this.#started.fire();
        if (newState === State.Stopped) this.#stopped.fire();
      });
      this.#created.fire(client);
      await client.start();
      return client;
    } catch (error) {
      void this.#reportFailure(error as Error);
      return undefined;
    }
  }

  async #reportFailure(error: Error): Promise<void> {
    this.log.error(error.message, error.cause ?? "");
    const choice = await vscode.window.showErrorMessage(error.message, "Open Setting", "Show Log", "Try Again");
    if (choice === "Open Setting")
      await vscode.commands.executeCommand("workbench.action.openSettings", "skillLsp.serverPath");
    if (choice === "Show Log") this.log.show();
    if (choice === "Try Again") await this.restart();
  }
}
