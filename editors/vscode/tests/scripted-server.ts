// Stands in for a server with a model: a job's report is the command and the options that it received.
import {
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver-protocol/node";

if (process.argv.includes("--version")) process.exit(0);

const connection = createProtocolConnection(
  new StreamMessageReader(process.stdin),
  new StreamMessageWriter(process.stdout),
);
let options: unknown;

connection.onRequest("initialize", (parameters: { initializationOptions: unknown }) => {
  options = parameters.initializationOptions;
  return { capabilities: {} };
});
connection.onRequest("workspace/executeCommand", (call: { command: string; arguments: unknown[] }) => {
  const markdown = `${call.command} ${JSON.stringify([...call.arguments.slice(1), options])}

<b>bold</b> ![a photo](photo.png) [a link](menu.html)`;
  void connection.sendNotification("skill-lsp/report", { title: "Job", markdown, json: null });
  return { jobId: 1 };
});
connection.onRequest("shutdown", () => null);
connection.onNotification("exit", () => process.exit(0));
connection.listen();
