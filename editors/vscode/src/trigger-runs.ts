// Runs the Testing view's queries, as an estimate or live.
import * as vscode from "vscode";
import { execute } from "./commands.ts";
import type { Jobs } from "./jobs.ts";
import type { CommandResult, Options, Query, QueryResult, Report } from "./protocol.ts";
import type { Server } from "./server.ts";
import type { TriggerTests } from "./trigger-tests.ts";

/** Gives no report if the user has declined or cancelled. `only` is the query, if just one is wanted. */
type Evaluate = (
  skill: string,
  only: Query | undefined,
  token: vscode.CancellationToken,
) => Promise<Report | undefined>;

export function addRunProfiles(tests: TriggerTests, server: Server, jobs: Jobs): void {
  const runEval = async (skill: string, options: Options): Promise<CommandResult> => {
    const client = await server.running();
    return client ? execute(client, "runTriggerEval", skill, options) : null;
  };
  const estimate: Evaluate = async (skill) => ((await runEval(skill, {})) as Report | null) ?? undefined;
  const live: Evaluate = (skill, only, token) =>
    jobs.follow(() => runEval(skill, { live: true, query: only?.query }), token);
  const add = (label: string, evaluate: Evaluate, isDefault: boolean): void => {
    const handler = (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> =>
      runQueries(tests, request, evaluate, token);
    tests.controller.createRunProfile(label, vscode.TestRunProfileKind.Run, handler, isDefault);
  };
  add("Estimate (offline)", estimate, true);
  add("Ask Claude (live)", live, false);
}

async function runQueries(
  tests: TriggerTests,
  request: vscode.TestRunRequest,
  evaluate: Evaluate,
  token: vscode.CancellationToken,
): Promise<void> {
  const run = tests.controller.createTestRun(request, request.profile?.label);
  await tests.update();
  for (const [uri, skill] of [...tests.controller.items]) {
    const chosen = [...skill.children].flatMap(([, item]) => {
      const query = tests.queries.get(item);
      return query && isChosen(request, item) ? [{ item, query }] : [];
    });
    if (skill.error && isChosen(request, skill)) run.errored(skill, new vscode.TestMessage(skill.error));
    if (chosen.length === 0) continue;
    for (const { item } of chosen) run.started(item);
    try {
      const report = await evaluate(uri, chosen.length === 1 ? chosen[0]?.query : undefined, token);
      const results = new Map(((report?.json?.queries ?? []) as QueryResult[]).map((result) => [result.query, result]));
      for (const { item, query } of chosen) record(run, item, query, results.get(query.query));
      // One no is enough: the next skill would ask again.
      if (!report || token.isCancellationRequested) break;
    } catch (error) {
      for (const { item } of chosen) run.errored(item, new vscode.TestMessage((error as Error).message));
    }
  }
  run.end();
}

/** By id, because an update makes new items. */
function isChosen({ include, exclude = [] }: vscode.TestRunRequest, item: vscode.TestItem): boolean {
  const covers = ({ id }: vscode.TestItem): boolean => id === item.id || id === item.parent?.id;
  return (include?.some(covers) ?? true) && !exclude.some(covers);
}

function record(run: vscode.TestRun, item: vscode.TestItem, query: Query, result: QueryResult | undefined): void {
  if (typeof result?.triggered !== "boolean") {
    run.skipped(item);
    return;
  }
  // A query that is run by itself has no label, so the server cannot say whether it passed.
  const passes = result.pass ?? result.triggered === query.shouldTrigger;
  const verdict = `${query.shouldTrigger ? "Should" : "Should not"} trigger. ${explained(result)}`;
  run.appendOutput(
    `${passes ? "pass" : "FAIL"}  ${query.query}: ${verdict}`.replace(/\p{Cc}/gu, " ") + "\r\n",
    undefined,
    item,
  );
  if (passes) {
    run.passed(item);
    return;
  }
  const message = new vscode.TestMessage(verdict);
  if (item.uri && item.range) message.location = new vscode.Location(item.uri, item.range);
  run.failed(item, message);
}

function explained({ models, triggered, score, words_for, words_against, winning_sibling }: QueryResult): string {
  if (models) {
    const tallies = Object.entries(models).map(
      ([model, { triggers, runs }]) => `${String(triggers)} of ${String(runs)} runs on ${model}`,
    );
    return `It fired in ${tallies.join(", ")}.`;
  }
  const sentences = [
    `The estimate is ${triggered ? "likely" : "unlikely"} (${String(score?.toFixed(2))}).`,
    words_for?.length && `Words for: ${words_for.join(", ")}.`,
    words_against?.length && `Words against: ${words_against.join(", ")}.`,
    winning_sibling && `The sibling ${winning_sibling} would win.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
