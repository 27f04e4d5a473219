import * as vscode from "vscode";
import {
  type MessageActionItem,
  MessageType,
  type ProgressToken,
  ShowMessageNotification,
  ShowMessageRequest,
  type ShowMessageRequestParams,
  WorkDoneProgressCancelNotification,
} from "vscode-languageclient/node";
import { type CommandResult, type Report, reportNotification } from "./protocol.ts";
import type { ReportPanel } from "./report-panel.ts";
import type { RewriteReview } from "./rewrite-review.ts";
import type { Server } from "./server.ts";

/** The server's buttons for starting a job, and for declining a new description. */
const RUN = "Run";
const KEEP_MINE = "Keep mine";

type Reply = (answer: MessageActionItem | undefined) => void;

type JobEvent =
  | { kind: "began" | "ended" | "cancelled"; id: ProgressToken }
  | { kind: "reported"; report: Report }
  | { kind: "failed"; message: string }
  | { kind: "declined" | "stopped" };

/** The client's side of live commands: their questions, progress and reports. */
export class Jobs implements vscode.Disposable {
  readonly #server: Server;
  readonly #review: RewriteReview;
  readonly #events = new vscode.EventEmitter<JobEvent>();
  /** The title of each job that is making calls. */
  readonly #running = new Map<ProgressToken, string>();
  readonly #reminder = vscode.window.createStatusBarItem("skillLsp.question", vscode.StatusBarAlignment.Left);
  readonly #cancelCommand = vscode.commands.registerCommand("skillLsp.cancelJob", () => this.#cancelChosen());
  /** With the job that waits for the answer, where that is known. */
  readonly #openQuestions = new Map<Reply, ProgressToken | undefined>();
  #lastReport: Report | undefined;

  constructor(server: Server, panel: ReportPanel, review: RewriteReview) {
    this.#server = server;
    this.#review = review;
    this.#reminder.name = "Skill Job Question";
    this.#reminder.text = "$(question) Answer needed";
    this.#reminder.tooltip = "A skill job is waiting for your answer. Click to see its question.";
    this.#reminder.command = "notifications.showList";
    this.#reminder.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");

    server.middleware.handleWorkDoneProgress = (id, progress, next) => {
      if (progress.kind === "begin") {
        this.#running.set(id, progress.title);
        this.#events.fire({ kind: "began", id });
      } else if (progress.kind === "end") {
        this.#running.delete(id);
        for (const [reply, asker] of this.#openQuestions) if (asker === id) reply(undefined);
        this.#events.fire({ kind: progress.message === "Cancelled" ? "cancelled" : "ended", id });
      }
      next(id, progress);
    };
    server.onDidStop(() => {
      this.#running.clear();
      for (const reply of this.#openQuestions.keys()) reply(undefined);
      this.#events.fire({ kind: "stopped" });
    });
    server.onDidCreateClient((client) => {
      client.onRequest(ShowMessageRequest.type, (question) => this.#ask(question));
      client.onNotification(reportNotification, (report) => {
        this.#lastReport = report;
        panel.show(report);
        this.#events.fire({ kind: "reported", report });
      });
      client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
        if (type === MessageType.Error) this.#events.fire({ kind: "failed", message });
        void notify(type, message);
      });
    });
  }

  /**
   * Starts a job that asks once and reports once, and waits for its report. There is none if it is declined or
   * cancelled. Only progress names its job, so a report or an error is taken to be of the job that has just ended.
   */
  async follow(start: () => Promise<CommandResult>, token: vscode.CancellationToken): Promise<Report | undefined> {
    const result = await start();
    if (!result || !("jobId" in result)) return undefined;
    const listeners: vscode.Disposable[] = [];
    const outcome = new Promise<Report | undefined>((resolve, reject) => {
      let stage = "asking";
      const cancel = (): void => {
        void this.#cancel(result.jobId);
        resolve(undefined);
      };
      const onEvent = (event: JobEvent): void => {
        if ("id" in event && event.id === result.jobId) stage = event.kind;
        if (event.kind === "reported" && stage === "ended") resolve(event.report);
        if (event.kind === "failed" && stage !== "began") reject(new Error(event.message));
        const isDeclined = event.kind === "declined" && stage === "asking";
        if (isDeclined || stage === "cancelled" || event.kind === "stopped") resolve(undefined);
      };
      listeners.push(token.onCancellationRequested(cancel), this.#events.event(onEvent));
    });
    return outcome.finally(() => {
      vscode.Disposable.from(...listeners).dispose();
    });
  }

  dispose(): void {
    vscode.Disposable.from(this.#reminder, this.#cancelCommand).dispose();
  }

  /** A notification slides away after some seconds, so the status bar says that one is still unanswered. */
  async #ask({ type, message, actions = [] }: ShowMessageRequestParams): Promise<MessageActionItem | null> {
    const [yes, no] = actions;
    const proposal = no?.title === KEEP_MINE ? proposalIn(this.#lastReport) : undefined;
    const diff = proposal && this.#review.show(proposal, "beside");
    let reply: Reply = () => undefined;
    const answered = new Promise<MessageActionItem | undefined>((resolve) => (reply = resolve));
    void notify(type, message, actions).then(reply);
    void diff?.isAccepted.then((isAccepted) => (isAccepted ? yes : no)).then(reply);
    // A question does not name its job. One that asks for neither consent nor a description is a running job's.
    const isCheckpoint = yes?.title !== RUN && no?.title !== KEEP_MINE && this.#running.size === 1;
    this.#openQuestions.set(reply, isCheckpoint ? [...this.#running.keys()][0] : undefined);
    this.#reminder.show();
    const answer = await answered;
    this.#openQuestions.delete(reply);
    if (this.#openQuestions.size === 0) this.#reminder.hide();
    await diff?.close();
    if (yes?.title === RUN && answer !== yes) this.#events.fire({ kind: "declined" });
    return answer ?? null;
  }

  async #cancelChosen(): Promise<void> {
    const jobs = [...this.#running].map(([id, label]) => ({ id, label }));
    if (jobs.length === 0) void vscode.window.showInformationMessage("No job is running.");
    const job = jobs.length > 1 ? await vscode.window.showQuickPick(jobs, { title: "Cancel which job?" }) : jobs[0];
    if (job) await this.#cancel(job.id);
  }

  async #cancel(token: ProgressToken): Promise<void> {
    const client = await this.#server.ifRunning();
    await client?.sendNotification(WorkDoneProgressCancelNotification.type, { token });
  }
}

/** A job that offers a description has just reported it. The optimizer's key for it differs from a rewrite's. */
function proposalIn(report: Report | undefined): { title: string; before: string; after: string } | undefined {
  const json = report?.json ?? {};
  const [before, after] = [json.original_description, json.best_description ?? json.description];
  if (typeof before !== "string" || typeof after !== "string") return undefined;
  return { title: `New description for ${String(json.skill)}`, before, after };
}

function notify(
  type: MessageType,
  message: string,
  actions: MessageActionItem[] = [],
): Thenable<MessageActionItem | undefined> {
  if (type === MessageType.Error) return vscode.window.showErrorMessage(message, ...actions);
  if (type === MessageType.Warning) return vscode.window.showWarningMessage(message, ...actions);
  return vscode.window.showInformationMessage(message, ...actions);
}
