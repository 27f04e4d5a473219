import * as vscode from "vscode";
import {
  type MessageActionItem,
  type ProgressToken,
  ShowMessageRequest,
  WorkDoneProgressCancelNotification,
} from "vscode-languageclient/node";
import {
  type CommandResult,
  type JobEnd,
  jobEndedNotification,
  type Question,
  type Report,
  reportNotification,
} from "./protocol.ts";
import type { ReportPanel } from "./report-panel.ts";
import type { RewriteReview } from "./rewrite-review.ts";
import type { Server } from "./server.ts";

type Reply = (answer: MessageActionItem | undefined) => void;

/** The client's side of live commands: their questions, progress and reports. */
export class Jobs implements vscode.Disposable {
  readonly #server: Server;
  readonly #review: RewriteReview;
  readonly #reports = new vscode.EventEmitter<Report>();
  readonly #ends = new vscode.EventEmitter<JobEnd>();
  /** The title of each job that is making calls. */
  readonly #running = new Map<ProgressToken, string>();
  readonly #reminder = vscode.window.createStatusBarItem("skillLsp.question", vscode.StatusBarAlignment.Left);
  readonly #cancelCommand = vscode.commands.registerCommand("skillLsp.cancelJob", () => this.#cancelChosen());
  /** With the job that waits for the answer. */
  readonly #openQuestions = new Map<Reply, ProgressToken | undefined>();

  constructor(server: Server, panel: ReportPanel, review: RewriteReview) {
    this.#server = server;
    this.#review = review;
    this.#reminder.name = "Skill Job Question";
    this.#reminder.text = "$(question) Answer needed";
    this.#reminder.tooltip = "A skill job is waiting for your answer. Click to see its question.";
    this.#reminder.command = "notifications.showList";
    this.#reminder.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");

    server.middleware.handleWorkDoneProgress = (id, progress, next) => {
      if (progress.kind === "begin") this.#running.set(id, progress.title);
      if (progress.kind === "end") this.#running.delete(id);
      next(id, progress);
    };
    server.onDidStop(() => {
      this.#running.clear();
      for (const reply of this.#openQuestions.keys()) reply(undefined);
    });
    server.onDidCreateClient((client) => {
      client.onRequest(ShowMessageRequest.type, (question) => this.#ask(question));
      client.onNotification(reportNotification, (report) => {
        panel.show(report);
        this.#reports.fire(report);
      });
      client.onNotification(jobEndedNotification, (end) => {
        for (const [reply, jobId] of this.#openQuestions) if (jobId === end.jobId) reply(undefined);
        this.#ends.fire(end);
      });
    });
  }

  /** Starts a job, and gives its last report when it ends. There is none if it is declined or cancelled. */
  async follow(start: () => Promise<CommandResult>, token: vscode.CancellationToken): Promise<Report | undefined> {
    const id = (await start())?.jobId;
    if (!id) return undefined;
    const listeners: vscode.Disposable[] = [];
    const outcome = new Promise<Report | undefined>((resolve, reject) => {
      let report: Report | undefined;
      listeners.push(
        this.#reports.event((sent) => {
          if (sent.jobId === id) report = sent;
        }),
        this.#ends.event(({ jobId, error }) => {
          if (jobId !== id) return;
          if (error) reject(new Error(error));
          else resolve(report);
        }),
        this.#server.onDidStop(() => {
          resolve(undefined);
        }),
        token.onCancellationRequested(() => {
          void this.#cancel(id);
          resolve(undefined);
        }),
      );
    });
    return outcome.finally(() => {
      vscode.Disposable.from(...listeners).dispose();
    });
  }

  dispose(): void {
    vscode.Disposable.from(this.#reminder, this.#cancelCommand).dispose();
  }

  /** A notification slides away after some seconds, so the status bar says that one is still unanswered. */
  async #ask({ message, actions = [], jobId, proposal }: Question): Promise<MessageActionItem | null> {
    const [yes, no] = actions;
    const diff = proposal && this.#review.show(proposal, "beside");
    let reply: Reply = () => undefined;
    const answered = new Promise<MessageActionItem | undefined>((resolve) => (reply = resolve));
    void vscode.window.showInformationMessage(message, ...actions).then(reply);
    void diff?.isAccepted.then((isAccepted) => (isAccepted ? yes : no)).then(reply);
    this.#openQuestions.set(reply, jobId);
    this.#reminder.show();
    const answer = await answered;
    this.#openQuestions.delete(reply);
    if (this.#openQuestions.size === 0) this.#reminder.hide();
    await diff?.close();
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
