// What skill-lsp adds to the Language Server Protocol.
import { NotificationType } from "vscode-languageclient/node";

export interface InitializationOptions {
  allowLive: boolean;
  claudePath?: string;
}

export interface Report {
  title: string;
  markdown: string;
  json: unknown;
}

/** A command that calls a model answers with a job at once, and sends its report later. */
export type CommandResult = Report | { jobId: number | string } | null;

export const reportNotification = new NotificationType<Report>("skill-lsp/report");
