// Usage: npm run package [-- SERVER [TARGET]]
// Writes skill-lsp.vsix. SERVER is a skill-lsp binary to bundle, built for TARGET (by default, this platform).
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";

const [server, target = `${process.platform}-${process.arch}`] = process.argv.slice(2);

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
copyFileSync("../../LICENSE", "LICENSE");
copyFileSync("../../grammar/placeholders.tmLanguage.json", "dist/placeholders.tmLanguage.json");
writeFileSync("dist/third-party-licenses.txt", licences(Object.keys(metafile.inputs)));
if (server) {
  // npm runs a script in the package's folder, wherever it was called from.
  const source = path.resolve(process.env.INIT_CWD ?? ".", server);
  copyFileSync(source, target.startsWith("win32") ? "dist/skill-lsp.exe" : "dist/skill-lsp");
}
await createVSIX({
  packagePath: "skill-lsp.vsix",
  dependencies: false,
  allowMissingRepository: true,
  target: server ? target : undefined,
});

/** The licence of every package with code in the bundle. */
function licences(bundledFiles: string[]): string {
  const folders = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  return [...folders]
    .sort()
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `${path.basename(folder)}\n\n${readFileSync(path.join(folder, name), "utf8")}`),
    )
    .join("\n\n");
}
