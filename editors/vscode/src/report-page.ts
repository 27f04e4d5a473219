import MarkdownIt from "markdown-it";

// A report quotes the skill, which is untrusted: its tags, links and images stay text.
const renderer = new MarkdownIt({ html: false }).disable(["link", "image", "autolink", "reference"]);
const { escapeHtml } = renderer.utils;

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
