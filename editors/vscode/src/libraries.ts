import * as vscode from "vscode";
import type { Grades } from "./grades.ts";
import { type Library, skillsChangedNotification, skillsRequest } from "./protocol.ts";
import type { Server } from "./server.ts";

/** Typing and a checkout both change many things in a row, and each answer grades every skill. */
const PAUSE_MS = 400;

/** The workspace's skills. The server is asked only when someone wants them. */
export class Libraries {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #server: Server;
  #answer: Promise<Library[]> | undefined;
  #pause: NodeJS.Timeout | undefined;

  constructor(server: Server, grades: Grades) {
    this.#server = server;
    const refresh = this.refresh.bind(this);
    server.onDidCreateClient((client) => client.onNotification(skillsChangedNotification, refresh));
    for (const event of [server.onDidStart, server.onDidStop, grades.onDidChange]) event(refresh);
  }

  all(): Promise<Library[]> {
    return (this.#answer ??= this.#ask());
  }

  refresh(): void {
    this.#answer = undefined;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      this.#changed.fire();
    }, PAUSE_MS);
  }

  async #ask(): Promise<Library[]> {
    try {
      const client = await this.#server.ifRunning();
      return (await client?.sendRequest(skillsRequest, {}))?.libraries ?? [];
    } catch (error) {
      this.#server.log.warn("The skills could not be listed", error);
      return [];
    }
  }
}
