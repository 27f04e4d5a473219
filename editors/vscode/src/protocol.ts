// What skill-lsp adds to the Language Server Protocol.
import { NotificationType, type Range, RequestType, type ShowMessageRequestParams } from "vscode-languageclient/node";

/** Sent as `initializationOptions`, and again whenever they change. */
export interface ServerSettings {
  allowLive: boolean;
  claudePath?: string;
  targets?: string[];
}

/** A command's second argument. */
export type Options = Record<string, unknown>;

export interface Report {
  title: string;
  markdown: string;
  /** What the command line prints with `--format json`. */
  json: Record<string, unknown> | null;
  jobId?: string;
}

export interface Question extends ShowMessageRequestParams {
  jobId?: string;
  /** The new description that it asks about. */
  proposal?: { title: string; before: string; after: string } | null;
}

export interface JobEnd {
  jobId: string;
  /** The server has shown it already. */
  error: string | null;
}

/** A command that calls a model answers with a job at once, and sends its report later. */
export type CommandResult = Report | { jobId: string } | null;

export interface Grade {
  uri: string;
  grade: string | null;
  score: number | null;
}

export interface Skill extends Grade {
  name: string;
  errors: number;
  warnings: number;
  losesDescriptionIn: string[];
}

export interface Budget {
  agent: string;
  used: number;
  limit: number;
  unit: string;
}

/** The skills under one root, which an agent lists together. */
export interface Library {
  uri: string;
  label: string;
  budgets: Budget[];
  skills: Skill[];
}

export interface Query {
  query: string;
  shouldTrigger: boolean | null;
  range: Range;
}

export interface EvalSet {
  uri: string;
  queries: Query[];
}

/** One of `queries` in an eval's JSON. The lists and `winning_sibling` are the estimate's, and `models` a live run's. */
export interface QueryResult {
  query: string;
  score: number | null;
  triggered: boolean | null;
  pass: boolean | null;
  words_for?: string[];
  words_against?: string[];
  winning_sibling?: string | null;
  models?: Record<string, { triggers: number; runs: number }>;
}

export interface Revision {
  rev: string;
  subject: string;
  date: string;
}

export const reportNotification = new NotificationType<Report>("skill-lsp/report");
export const jobEndedNotification = new NotificationType<JobEnd>("skill-lsp/jobEnded");
export const gradeNotification = new NotificationType<Grade>("skill-lsp/grade");
export const skillsChangedNotification = new NotificationType<object>("skill-lsp/skillsChanged");
export const skillsRequest = new RequestType<object, { libraries: Library[] }, void>("skill-lsp/skills");
export const queriesRequest = new RequestType<{ uri: string }, EvalSet | null, void>("skill-lsp/queries");
export const revisionsRequest = new RequestType<{ uri: string }, Revision[], void>("skill-lsp/revisions");
