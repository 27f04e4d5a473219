import * as path from "node:path";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { normalized } from "./documents.ts";
import type { Libraries } from "./libraries.ts";
import { type EvalSet, queriesRequest, type Query, type Skill } from "./protocol.ts";
import type { Server } from "./server.ts";

/** An eval set, or a folder, which is reported without the files in it. */
const MAY_HOLD_QUERIES = /(\.(json|ya?ml)|\/[^./]+)$/;
const PAUSE_MS = 400;

/** The Testing view's tree: each skill that has an eval set, with its queries. A skill's id is its URI. */
export class TriggerTests implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController("skillLsp.triggers", "Skill triggers");
  readonly queries = new WeakMap<vscode.TestItem, Query>();
  readonly #server: Server;
  readonly #libraries: Libraries;
  readonly #subscriptions: vscode.Disposable;
  /** The skills whose queries in the tree are current. */
  readonly #current = new Set<string>();
  #isWanted = false;
  #updating = Promise.resolve();
  #pause: NodeJS.Timeout | undefined;

  constructor(server: Server, libraries: Libraries) {
    this.#server = server;
    this.#libraries = libraries;
    this.controller.resolveHandler = () => this.update();
    this.controller.refreshHandler = () => {
      this.#current.clear();
      return this.update();
    };
    const watcher = vscode.workspace.createFileSystemWatcher("**/*");
    const noteChange = this.#noteChange.bind(this);
    this.#subscriptions = vscode.Disposable.from(
      this.controller,
      watcher,
      ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(noteChange)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) noteChange(document.uri);
      }),
      libraries.onDidChange(this.#updateSoon.bind(this)),
    );
  }

  /** Updates take turns, so that an older answer never replaces a newer one. */
  update(): Promise<void> {
    this.#isWanted = true;
    return (this.#updating = this.#updating.then(() => this.#readChanged()));
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #noteChange(file: vscode.Uri): void {
    const edited = this.controller.items.get(file.toString());
    if (edited) this.controller.invalidateTestResults(edited);
    if (file.scheme !== "file" || !MAY_HOLD_QUERIES.test(file.path)) return;
    // Wherever the server looks for a skill's set, the path has the name of the skill's folder.
    const folders = new Set(file.path.split("/").flatMap((name) => [name, name.replace(/-workspace$/, "")]));
    const affected = [...this.#current].filter((uri) => folders.has(folderName(uri)));
    for (const uri of affected) this.#current.delete(uri);
    if (affected.length > 0) this.#updateSoon();
  }

  #updateSoon(): void {
    clearTimeout(this.#pause);
    if (this.#isWanted) this.#pause = setTimeout(() => void this.update(), PAUSE_MS);
  }

  async #readChanged(): Promise<void> {
    const skills = new Map(
      (await this.#libraries.all()).flatMap((library) => library.skills).map((skill) => [normalized(skill.uri), skill]),
    );
    for (const uri of this.#current) if (!skills.has(uri)) this.#current.delete(uri);
    for (const [uri] of [...this.controller.items]) if (!skills.has(uri)) this.controller.items.delete(uri);
    const client = await this.#server.ifRunning();
    // One at a time, so that typing never waits behind a thousand requests.
    for (const [uri, skill] of skills) {
      if (!client || this.#current.has(uri)) continue;
      this.#current.add(uri);
      await this.#read(client, uri, skill);
    }
  }

  async #read(client: LanguageClient, uri: string, { name }: Skill): Promise<void> {
    const set = await client.sendRequest(queriesRequest, { uri }).catch((error: unknown) => error as Error);
    if (!set) {
      this.controller.items.delete(uri);
      return;
    }
    const item = this.controller.items.get(uri) ?? this.controller.createTestItem(uri, name, vscode.Uri.parse(uri));
    item.description = vscode.workspace.asRelativePath(vscode.Uri.joinPath(vscode.Uri.parse(uri), "../.."));
    item.error = set instanceof Error ? set.message : undefined;
    item.children.replace(set instanceof Error ? [] : this.#queryItems(client, set));
    this.controller.items.add(item);
  }

  #queryItems(client: LanguageClient, set: EvalSet): vscode.TestItem[] {
    const counts = new Map<string, number>();
    return set.queries.map((query, index) => {
      // A result stays with its query when others are added, and goes when it is reworded or relabelled.
      const key = JSON.stringify([set.uri, query.query, query.shouldTrigger]);
      counts.set(key, (counts.get(key) ?? 0) + 1);
      const item = this.controller.createTestItem(
        key + String(counts.get(key)),
        query.query,
        vscode.Uri.parse(set.uri),
      );
      item.description = query.shouldTrigger ? "should trigger" : "should not trigger";
      item.range = client.protocol2CodeConverter.asRange(query.range);
      item.sortText = String(index).padStart(6, "0");
      this.queries.set(item, query);
      return item;
    });
  }
}

function folderName(skillUri: string): string {
  return decodeURIComponent(path.posix.basename(path.posix.dirname(skillUri)));
}
