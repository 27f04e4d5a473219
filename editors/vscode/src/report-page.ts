import MarkdownIt from "markdown-it";

// A report quotes the skill, which is untrusted: its tags, links and images stay text.
const renderer = new MarkdownIt({ html: false }).disable(["link", "image", "autolink", "reference"]);
const { escapeHtml } = renderer.utils;

/** A longer cell is a sentence, which must not be squeezed to one word a line. */
const SHORT_CELL = 40;

renderer.core.ruler.push("cell classes", ({ tokens }) => {
  for (const [index, cell] of tokens.entries()) {
    if (cell.type !== "td_open") continue;
    const text = tokens[index + 1]?.content ?? "";
    if (text.length > SHORT_CELL) cell.attrSet("class", "sentence");
    if (/^(pass|fail|better|worse)$/i.test(text)) cell.attrSet("class", text.toLowerCase());
  }
});

// A unified diff, such as an improvement's, gets the diff editor's colours. Empty means that it is plain code.
renderer.options.highlight = (code) => {
  if (!/^@@ .* @@/m.test(code)) return "";
  return escapeHtml(code)
    .replace(/^\+(?!\+\+ ).*/gm, "<ins>$&</ins>")
    .replace(/^-(?!-- ).*/gm, "<del>$&</del>");
};

/** A whole HTML page that can load nothing but the given stylesheet's origin. */
export function reportPage(markdown: string, stylesheet: string, styleSource: string): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${styleSource}">
<link rel="stylesheet" href="${escapeHtml(stylesheet)}">
</head>
<body>${renderer.render(markdown)}</body>
</html>`;
}
