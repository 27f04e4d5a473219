// What a user does and sees in the VS Code window.
import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";
import { TIMEOUT_MS } from "./code-server.ts";

const FIRST_WAIT_MS = 1_000;
/** Long, because a click that lands after all would be made twice. */
const CLICK_MS = 10_000;

export class Workbench {
  readonly page: Page;
  #isTrusted = false;

  constructor(page: Page) {
    this.page = page;
  }

  get editor(): Locator {
    return this.page.locator(".editor-instance .monaco-editor").first();
  }

  get report(): Locator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame").locator("body");
  }

  get diff(): Locator {
    return this.page.locator(".editor-instance .monaco-diff-editor");
  }

  get grade(): Locator {
    return this.statusItem("Grade");
  }

  get unsavedTabs(): Locator {
    return this.page.locator(".tab.dirty");
  }

  tab(words: string): Locator {
    return this.page.locator(".tabs-container .tab", { hasText: words });
  }

  statusItem(words: string): Locator {
    return this.page.locator(".statusbar-item", { hasText: words });
  }

  lens(words: string): Locator {
    return this.editor.locator(".codelens-decoration a", { hasText: words });
  }

  /** A row of the view in the side bar. */
  row(words: string | RegExp): Locator {
    return this.page.locator(".sidebar .monaco-list-row:visible", { hasText: words });
  }

  notification(words: string): Locator {
    return this.page.locator(".notification-toast", { hasText: words }).last();
  }

  async open(file: string): Promise<void> {
    await this.#pick(file, path.basename(file), path.dirname(file));
    await this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${file}"] .view-line`).first().waitFor();
  }

  async run(command: string): Promise<void> {
    await this.#pick(`>${command}`, command, "");
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.#pick(`:${String(line)}:${String(column)}`, `line ${String(line)}`, "");
  }

  async answer(text: string): Promise<void> {
    await this.page.locator(".quick-input-widget", { hasText: "Press 'Enter'" }).locator("input[type=text]").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Takes a picker's row. */
  async choose(label: string): Promise<void> {
    await this.page.locator(".quick-input-widget .monaco-list-row", { hasText: label }).first().click();
  }

  /** Answers a picker of several choices. */
  async tick(...labels: string[]): Promise<void> {
    await this.page.getByPlaceholder("Tick any").waitFor();
    for (const label of labels) await this.choose(label);
    await this.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  }

  /** `listed` is an entry of the folder that the dialog starts in. */
  async choosePath(listed: string, folder: string): Promise<void> {
    const widget = this.page.locator(".quick-input-widget");
    await widget.locator(".monaco-list-row", { hasText: listed }).waitFor();
    await widget.locator("input[type=text]").fill(folder);
    await widget.locator(".monaco-list-row", { hasText: listed }).waitFor({ state: "hidden" });
    await widget.getByRole("button", { name: "OK" }).click();
  }

  /** Presses a button of the notification with these words. */
  async reply(words: string, button: string): Promise<void> {
    await this.notification(words).getByRole("button", { name: button, exact: true }).click();
  }

  /** A menu ignores a click that comes just after it opens, so this uses the keyboard. */
  async menu(label: string): Promise<void> {
    await this.page.getByRole("menuitem", { name: label }).hover();
    await this.page.keyboard.press("Enter");
  }

  /** The buttons are drawn again when the editor gets the focus, which can swallow a click. */
  async answerDiff(button: "Apply" | "Discard"): Promise<void> {
    const label = this.page.locator(".editor-actions .action-label", { hasText: button });
    await label.waitFor();
    await this.#retry(async (timeout) => {
      if (await label.isVisible()) await label.click({ timeout });
      await this.diff.waitFor({ state: "detached", timeout });
    });
  }

  async setLanguage(name: string): Promise<void> {
    await this.run("Change Language Mode");
    await this.page.getByPlaceholder("Select Language Mode").fill(name);
    await this.choose(`(${name.toLowerCase()})`);
    await this.page.locator(`.editor-instance[data-mode-id="${name.toLowerCase()}"]`).waitFor();
  }

  async trust(): Promise<void> {
    if (this.#isTrusted) return;
    await this.run("Workspaces: Manage Workspace Trust");
    await this.page
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await this.page.getByText("You trust this folder").waitFor();
    this.#isTrusted = true;
    await this.reset();
  }

  /** Applies the offered fix with that title to the finding at the cursor. */
  async quickFix(title: RegExp): Promise<void> {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    // VS Code drops the request if the findings change while it waits.
    await this.#retry(async (timeout) => {
      await this.page.keyboard.press("Control+.");
      await row.waitFor({ timeout });
    });
    // The menu ignores clicks until the mouse has moved.
    await row.hover({ force: true });
    await row.click();
  }

  async text(): Promise<string> {
    return (await this.editor.locator(".view-lines").innerText()).replaceAll("\u00a0", " ").replaceAll(" \n", " ");
  }

  /** The words drawn above each squiggle, read from the screen's geometry. */
  underlined(): Promise<string[]> {
    return this.editor.evaluate((editor) => {
      const characters: { text: string; x: number; y: number }[] = [];
      const walker = document.createTreeWalker(editor.querySelector(".view-lines") ?? editor, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        for (const { 0: text, index } of (walker.currentNode.textContent ?? "").matchAll(/./gu)) {
          const range = new Range();
          range.setStart(walker.currentNode, index);
          range.setEnd(walker.currentNode, index + text.length);
          const box = range.getBoundingClientRect();
          characters.push({ text, x: box.x + box.width / 2, y: box.y + box.height / 2 });
        }
      }
      return [...editor.querySelectorAll(".squiggly-error, .squiggly-warning, .squiggly-info")].map((squiggle) => {
        const { left, right, top, bottom } = squiggle.getBoundingClientRect();
        const above = characters.filter(({ x, y }) => left < x && x < right && top < y && y < bottom);
        return above.map(({ text }) => text.replace("\u00a0", " ")).join("");
      });
    });
  }

  /** The stretches of text that have the same colour as these words. */
  colouredLike(words: string): Promise<string[]> {
    return this.editor.evaluate((editor, sample) => {
      const colour = (token: Element): string => getComputedStyle(token).color;
      const tokens = [...editor.querySelectorAll(".view-line > span > span")];
      tokens.sort((a, b) => Math.round(a.getBoundingClientRect().y - b.getBoundingClientRect().y));
      const stretches: { text: string; colour: string; line: Element | null }[] = [];
      for (const token of tokens) {
        const last = stretches.at(-1);
        if (last?.colour === colour(token) && last.line === token.parentElement) last.text += token.textContent;
        else stretches.push({ text: token.textContent, colour: colour(token), line: token.parentElement });
      }
      const wanted = stretches.find(({ text }) => text === sample)?.colour;
      return stretches.filter((stretch) => stretch.colour === wanted).map(({ text }) => text);
    }, words);
  }

  async waitForReport(words: string): Promise<void> {
    await this.report.filter({ hasText: words }).waitFor();
  }

  async waitForDiff(removed: string, added: string): Promise<void> {
    await this.diff.filter({ hasText: removed }).filter({ hasText: added }).waitFor();
  }

  async waitForUnderline(words: string): Promise<void> {
    await until(
      () => this.underlined(),
      (found) => found.includes(words),
    );
  }

  async waitForText(words: string): Promise<void> {
    await until(
      () => this.text(),
      (text) => text.includes(words),
    );
  }

  /** Closes every editor and notification, dropping unsaved changes. */
  async reset(): Promise<void> {
    await this.page.keyboard.press("Escape");
    const tabs = this.page.locator(".tabs-container .tab");
    for (let count = await tabs.count(); count > 0; count--) {
      if ((await this.unsavedTabs.count()) > 0) {
        await this.unsavedTabs.last().click();
        await this.run("View: Revert and Close Editor");
      } else {
        await tabs.last().click({ button: "middle" });
      }
      await tabs.nth(count - 1).waitFor({ state: "detached" });
    }
    await this.run("Notifications: Clear All Notifications");
  }

  /**
   * Opens the quick input again if a report's frame has taken the focus from it, and types again until the row is
   * there: extensions add their commands late, and a new file is found late.
   */
  async #pick(input: string, label: string, description: string): Promise<void> {
    const widget = this.page.locator(".quick-input-widget");
    const box = widget.locator("input[type=text]");
    const row = widget.locator(".monaco-list-row", { hasText: label }).filter({ hasText: description }).first();
    await this.#retry(async (timeout) => {
      await this.page.keyboard.press("F1");
      await box.fill(input, { timeout });
      await row.waitFor({ timeout });
      await row.click({ timeout: CLICK_MS });
    });
  }

  /** Each attempt may wait longer than the last, so that a slow machine gets there too. */
  async #retry(attempt: (timeout: number) => Promise<void>): Promise<void> {
    let timeout = FIRST_WAIT_MS;
    const failure = async (): Promise<string> => {
      try {
        await attempt((timeout *= 1.5));
        return "";
      } catch (error) {
        await this.page.keyboard.press("Escape");
        return String(error);
      }
    };
    await until(failure, (message) => message === "");
  }
}

export async function until<T>(read: () => T | Promise<T>, isDone: (value: T) => boolean): Promise<void> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (let value = await read(); !isDone(value); value = await read()) {
    if (Date.now() > deadline) throw new Error(`Timed out on ${String(isDone)} with ${JSON.stringify(value)}`);
    await setTimeout(200);
  }
}
