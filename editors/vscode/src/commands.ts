import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";
import * as choices from "./choices.ts";
import { documentInView } from "./documents.ts";
import { checkLiveAllowed, checkTrusted, warn } from "./messages.ts";
import type { CommandResult, Options } from "./protocol.ts";
import type { ReportPanel } from "./report-panel.ts";
import type { Server } from "./server.ts";
import { liveOptions } from "./settings.ts";

interface Command {
  /** The server's name for it, where that differs. */
  serverName?: string;
  /** Asks for the server's second argument. `undefined` means that the user backed out. */
  ask?: (client: LanguageClient, uri: string) => Promise<Options | undefined>;
  /** Whether it calls a model whatever is chosen, so that a refusal can come before the questions. */
  isLive?: true;
}

/**
 * The palette's commands, as listed in package.json. Their prefix is `skillLsp.`, because the language client
 * registers the server's `skill-lsp.` ids itself, and only while the server runs.
 */
const COMMANDS: Record<string, Command> = {
  rateSkill: {},
  rateWithScorecard: { serverName: "rateSkill", ask: choices.scorecard },
  rateLive: { serverName: "rateSkill", ask: choices.liveRating, isLive: true },
  previewSkill: {},
  compareSkill: { ask: choices.comparison },
  runTriggerEval: { ask: choices.query },
  runLiveTriggerEval: { serverName: "runTriggerEval", ask: choices.liveEval, isLive: true },
  optimizeDescription: { ask: choices.optimization, isLive: true },
  rewriteDescription: { isLive: true },
  draftEvalSet: { isLive: true },
  benchmarkSkill: { ask: choices.benchmark, isLive: true },
  improveSkill: { ask: choices.improvement },
};

/** A menu passes a URI or a row of the Skills view, a lens a string, and the palette nothing. */
type Subject = vscode.Uri | { uri: string } | string | undefined;

export function registerCommands(server: Server, panel: ReportPanel): vscode.Disposable[] {
  const run = async (name: string, subject: Subject, ask: NonNullable<Command["ask"]>): Promise<CommandResult> => {
    const uri = uriOf(subject);
    if (!uri) {
      void vscode.window.showInformationMessage("Open a SKILL.md or a subagent file first.");
      return null;
    }
    try {
      const client = await server.running();
      const options = client && (await ask(client, uri));
      const result = options ? await execute(client, name, uri, options) : null;
      if (result && "markdown" in result) panel.show(result);
      return result;
    } catch (error) {
      warn((error as Error).message);
      return null;
    }
  };

  // Lenses, code actions and key bindings run the server's own ids, with their options given.
  server.middleware.executeCommand = (id, commandArguments: unknown[], next): unknown => {
    const name = id.replace("skill-lsp.", "");
    const [subject, options] = commandArguments as [Subject, Options | undefined];
    return name in COMMANDS ? run(name, subject, () => Promise.resolve(options ?? {})) : next(id, commandArguments);
  };
  return Object.entries(COMMANDS).map(([name, { serverName = name, ask = () => Promise.resolve({}), isLive }]) =>
    vscode.commands.registerCommand(`skillLsp.${name}`, (subject: Subject) =>
      isLive && !checkLiveAllowed() ? null : run(serverName, subject, ask),
    ),
  );
}

/** The one way to a server command. What is not allowed here is explained, and gives null. */
export async function execute(
  client: LanguageClient,
  name: string,
  uri: string,
  options: Options,
): Promise<CommandResult> {
  const isLive = COMMANDS[name]?.isLive ?? (options.live === true || options.judge === true);
  if (isLive && !checkLiveAllowed()) return null;
  // A repository's own git settings can name programs.
  const runsGit = name === "compareSkill" && !options.path && !options.againstStandard;
  if (runsGit && !checkTrusted("Comparisons with a commit")) return null;
  const parameters = {
    command: `skill-lsp.${name}`,
    arguments: [uri, isLive ? { ...liveOptions(), ...options } : options],
  };
  return (await client.sendRequest(ExecuteCommandRequest.type, parameters)) as CommandResult;
}

function uriOf(subject: Subject): string | undefined {
  if (subject instanceof vscode.Uri) return subject.toString();
  return (typeof subject === "string" ? subject : subject?.uri) ?? documentInView()?.uri.toString();
}
