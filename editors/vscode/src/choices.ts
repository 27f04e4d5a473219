// What each command asks before it runs.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { askFor, type Choice, inTurn, pickFlags, pickOne, pickPath } from "./pickers.ts";
import { type Options, revisionsRequest } from "./protocol.ts";

type Answer = Promise<Options | undefined>;

const PROBE_FLAGS = {
  siblings: { label: "Let the sibling skills compete", description: "List the skills beside this one too" },
  noCache: { label: "Ignore kept results", description: "Ask again what an earlier run has paid for" },
};
const TOOL_FLAGS = {
  allowBash: { label: "Allow Bash", description: "Sandboxed, but it can read your other files" },
  allowNetwork: { label: "Allow the network", description: "WebFetch and WebSearch, and Bash if allowed" },
};

export function scorecard(): Answer {
  const scorecards = [
    ["rubric", "The letter grade, with a patch for every finding"],
    ["darwin", "Nine weighted dimensions and the runtime-neutrality scan"],
    ["criteria", "Ten criteria, the 13-point gate and its verdict"],
    ["supascore", "Six dimensions, a tier and the publish gate"],
  ] as const;
  const choices = scorecards.map(([label, description]) => ({ label, description, options: { scorecard: label } }));
  return pickOne("Rate by which scorecard?", choices);
}

export function liveRating(): Answer {
  return inTurn(scorecard, () =>
    pickOne("What should Claude add to the rating?", [
      { label: "Judges", description: "They read the skill, and cite its lines", options: { judge: true } },
      { label: "Task runs", description: "The skill's tasks, with it and without", options: () => withTasks({}) },
      { label: "Both", options: () => withTasks({ judge: true }) },
    ]),
  );
}

export async function comparison(client: LanguageClient, uri: string): Answer {
  const standard = {
    label: "$(law) The standard",
    description: "What a finished skill has",
    options: { againstStandard: true },
  };
  const { head, others } = await versions(client, uri);
  return pickOne("Compare this skill with", [...head, standard, ...others]);
}

export function query(): Answer {
  return askFor("query", {
    title: "Would this request trigger the skill?",
    prompt: "Type a request as a user would, or leave it empty to run the skill's eval set.",
  });
}

export async function liveEval(): Answer {
  const options = await inTurn(query, () => pickFlags("Options for the live eval", PROBE_FLAGS));
  return options && { ...options, live: true };
}

export function optimization(): Answer {
  const rounds = [
    { label: "5 rewrites", description: "The usual number", options: { iterations: 5 } },
    { label: "2 rewrites", description: "Cheaper", options: { iterations: 2 } },
    { label: "10 rewrites", description: "More thorough", options: { iterations: 10 } },
  ];
  return inTurn(
    () => pickOne("How many descriptions should Claude try?", rounds),
    () => pickFlags("Options for the optimizer", PROBE_FLAGS),
  );
}

export async function benchmark(client: LanguageClient, uri: string): Answer {
  const nothing = { label: "$(circle-slash) No skill", description: "Does the skill help at all?", options: {} };
  const { head, others } = await versions(client, uri);
  return inTurn(
    () => pickOne("Benchmark this skill against", [nothing, ...head, ...others]),
    () =>
      pickFlags("Options for the benchmark", {
        blind: { label: "Judge blind", description: "A model picks the better of each pair of results" },
        ...TOOL_FLAGS,
      }),
  );
}

export function improvement(): Answer {
  return pickOne("Improve this skill", [
    { label: "Propose only", description: "Offline. Changes nothing", options: {} },
    { label: "Edit with Claude (live)", description: "Shows each change, and asks", options: () => withTasks({}) },
  ]);
}

async function withTasks(options: Options): Answer {
  const tools = await pickFlags("What else may the task runs use?", TOOL_FLAGS);
  return tools && { ...options, ...tools, live: true };
}

/** The ways to name an earlier version. Git is not run in an untrusted workspace. */
async function versions(client: LanguageClient, uri: string): Promise<{ head: Choice[]; others: Choice[] }> {
  const revisions = vscode.workspace.isTrusted ? await client.sendRequest(revisionsRequest, { uri }) : [];
  const dialog = { defaultUri: vscode.Uri.joinPath(vscode.Uri.parse(uri), "../.."), title: "The earlier version" };
  const files: Choice[] = [
    {
      label: "$(folder) A folder…",
      options: () => pickPath({ ...dialog, canSelectFolders: true, canSelectFiles: false }),
    },
    {
      label: "$(file-zip) A .skill archive or a SKILL.md…",
      options: () => pickPath({ ...dialog, filters: { Skills: ["skill", "md"] } }),
    },
  ];
  if (revisions.length === 0) return { head: [], others: files };
  const named: Choice = {
    label: "$(git-branch) A branch, tag or other revision…",
    options: () => askFor("rev", { title: "Which revision?", value: "HEAD~1", validateInput: needsText }),
  };
  const commits = revisions.map(({ rev, subject, date }) => ({
    label: `$(git-commit) ${subject}`,
    description: `${rev}, ${date}`,
    options: { rev },
  }));
  const heading = { label: "Commits that changed it", kind: vscode.QuickPickItemKind.Separator };
  return {
    head: [{ label: "$(git-commit) HEAD", description: "The last commit", options: { rev: "HEAD" } }],
    others: [...files, named, heading, ...commits],
  };
}

function needsText(text: string): string | undefined {
  return text.trim() ? undefined : "Name a revision.";
}
