// What these tests add to the workspace that both editors share.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import * as path from "node:path";
import { type CodeServer, required } from "./code-server.ts";

/** The stand-in for `claude` knows this skill by name, and fires if the description has a query's last word. */
export const PDF_TOOL = "office/skills/pdf-tool/SKILL.md";
export const QUERIES = "office/skills/pdf-tool/evals/triggers.json";
export const DESCRIPTION = "Fills PDF forms and merges pages. Use when the user asks to fill or merge a PDF.";

export function skillText(
  name: string,
  description: string,
  body = "1. Read the file.\n2. Save the result.\n",
): string {
  return `---\nname: ${name}\ndescription: ${description}\n---\n\n# Steps\n\n${body}`;
}

/** A git repository with two commits. */
export function writeOffice(server: CodeServer): void {
  const write = (file: string, text: string): string => server.write(`my skills/${file}`, text);
  const queries = [
    { query: "fill in these PDF forms", should_trigger: true },
    { query: "sign my lease", should_trigger: true },
    { query: "book a flight to Oslo", should_trigger: false },
    { query: "water the ferns", should_trigger: false },
  ];
  write(QUERIES, `[\n${queries.map((query) => `  ${JSON.stringify(query)}`).join(",\n")}\n]\n`);
  const task = { id: 1, prompt: "Fill the visa form", expectations: [{ type: "file_exists", path: "form.txt" }] };
  write("office/skills/pdf-tool/evals/evals.json", JSON.stringify({ evals: [task] }));
  write(PDF_TOOL, skillText("pdf-tool", "Helps with stuff."));
  write("office/skills/stamps/SKILL.md", skillText("stamps", "Prints postage. Use when the user asks for a stamp."));
  const body = [
    "Address $ARGUMENTS[0] to $1 for $2.50 with /stamps first.",
    "Run `${CLAUDE_SKILL_DIR}/fold.sh` in `$HOME` on !`date` today.",
    "```sh\necho ${CLAUDE_SESSION_ID}\n```\n",
  ];
  const description = "Addresses envelopes. Use when the user asks to post a letter.\nallowed-tools: Read Grep";
  write("office/skills/letters/SKILL.md", skillText("letters", description, body.join("\n\n")));
  commit(server, "office", "Start the form filler");
  write(PDF_TOOL, skillText("pdf-tool", DESCRIPTION));
  commit(server, "office", "Say when to use it");
}

/** Commits all of a folder in the workspace, which becomes a repository if it is none. */
export function commit(server: CodeServer, folder: string, message: string): void {
  server.write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
  const env = { PATH: process.env.PATH, HOME: server.home };
  for (const words of [["init"], ["add", "."], ["commit", "--message", message]]) {
    execFileSync("git", words, { cwd: path.join(server.workspace, folder), env, stdio: "pipe" });
  }
}

interface Call {
  arguments: string[];
  query: string | null;
}

/** tests/live/fake_claude.rs, which reads its script from its own folder and records its calls there. */
export class FakeClaude {
  readonly program: string;
  readonly #server: CodeServer;

  constructor(server: CodeServer) {
    this.#server = server;
    this.program = path.join(server.home, "fake/claude");
    mkdirSync(path.dirname(this.program));
    copyFileSync(required("FAKE_CLAUDE"), this.program);
  }

  /** Also forgets earlier calls, and the results that the server kept of them. */
  follow(script: object): void {
    for (const folder of ["fake/calls", "fake/counters", "fake/descendants", ".cache/skill-lsp"]) {
      rmSync(path.join(this.#server.home, folder), { recursive: true, force: true });
    }
    this.#server.write("fake/script.json", JSON.stringify(script));
  }

  calls(): Call[] {
    return this.#files("calls").map((file) => JSON.parse(readFileSync(file, "utf8")) as Call);
  }

  /** A hanging call holds a lock on its file for as long as it lives. */
  isHanging(): boolean {
    return this.#files("descendants").some((file) => spawnSync("flock", ["--nonblock", file, "true"]).status === 1);
  }

  #files(name: string): string[] {
    const folder = path.join(path.dirname(this.program), name);
    return existsSync(folder) ? readdirSync(folder).map((file) => path.join(folder, file)) : [];
  }
}
