use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "backslash-path",
    summary: "A path uses backslashes.",
    reason: "Forward slashes work on every system, and backslashes only on Windows. Each line costs 20 points of \
        anti-pattern avoidance. Escapes, regular expressions and text that says it is for Windows are left \
        alone.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::Bodies,
    bad: "Run `python scripts\\weigh.py`.",
    good: "Run `python scripts/weigh.py`.",
    check: Check::Phrases(&["\\"], check),
};

const EXTENSIONS: [&str; 18] = [
    "md", "py", "js", "ts", "sh", "ps1", "json", "yaml", "yml", "txt", "csv", "exe", "bat", "cs", "xml", "toml",
    "html", "pdf",
];

fn check(skill: &Skill, backslashes: &[Span], findings: &mut Findings) {
    let text = skill.text();
    for line in backslashes.chunk_by(|a, b| skill.source.lines.row(a.start) == skill.source.lines.row(b.start)) {
        let mut paths: Vec<_> = line.iter().filter_map(|backslash| path_around(text, backslash.start)).collect();
        paths.dedup();
        paths.retain(|path| !is_string_escape(text, *path));
        // A Windows path may hold spaces, and its code span says where it ends.
        for path in paths.iter_mut().filter(|path| text[**path].contains(":\\")) {
            path.end = skill
                .markdown()
                .code_span_at(path.start)
                .map_or(path.end, |code| code.start + text[code].trim_end_matches('`').len());
        }
        paths.dedup_by(|later, earlier| later.start < earlier.end);
        let Some(&first) =
            paths.first().filter(|path| skill.is_instruction(path.start) && !is_for_windows(skill, path.start))
        else {
            continue;
        };
        findings.add(first, "A path with backslashes works only on Windows").deduct(Category::AntiPatterns, 20).fix(
            move |skill| {
                let edits = paths
                    .iter()
                    .map(|path| Edit::replace(*path, skill.text()[*path].replace("\\\\", "/").replace('\\', "/")));
                Fix::rewrite("Use forward slashes", edits)
            },
        );
    }
}

fn path_around(text: &str, backslash: usize) -> Option<Span> {
    let is_path = |c: char| c.is_ascii_alphanumeric() || "\\._-:".contains(c);
    let lead = prose::before(text, backslash, 200);
    let start = backslash - (lead.len() - lead.trim_end_matches(is_path).len());
    let word = prose::after(text, start, 400).split(|c| !is_path(c)).next()?.trim_end_matches(['.', ':']);
    let parts: Vec<_> = word.split('\\').filter(|part| !part.is_empty()).collect();
    let has_drive =
        matches!(word.as_bytes(), [b'A'..=b'Z', b':', b'\\', ..]) && parts.get(1).is_some_and(|part| part.len() > 2);
    let (stem, extension) = parts.last()?.rsplit_once('.').unwrap_or_default();
    // `a\_b.md` and `a\.md` are Markdown and regular-expression escapes, and `a\nb.md` holds a line break.
    let is_escape = parts[1..].iter().any(|part| {
        part.starts_with(['_', '-'])
            || part.starts_with('n') && part[1..].starts_with(|c: char| !c.is_ascii_lowercase())
    });
    let is_file = parts.len() >= 2
        && !word.starts_with('\\')
        && stem.len() > 1
        && prose::is_one_of(extension, &EXTENSIONS)
        && !is_escape;
    (has_drive || is_file).then(|| Span::sized(start, word.len())).filter(|path| path.contains(backslash))
}

/// In `"Saved:\nreport.pdf"` the backslash starts a line break.
fn is_string_escape(text: &str, path: Span) -> bool {
    let word = &text[path];
    let lead = prose::line_before(text, path.start);
    let is_in_string = ['"', '\''].iter().any(|quote| lead.matches(*quote).count() % 2 == 1);
    is_in_string
        && word.get(1..3) != Some(":\\")
        && ["\\n", "\\t", "\\r"].iter().any(|escape| word.contains(escape))
        && !word.contains("\\\\")
}

fn is_for_windows(skill: &Skill, offset: usize) -> bool {
    const SIGNS: [&str; 6] = ["windows", "powershell", "pwsh", "cmd", "bat", "wsl"];
    let block = skill.markdown().block_at(offset).map_or(offset, |block| block.span.start);
    let heading = skill.markdown().headings_above(offset).next().map_or("", |heading| &skill.text()[heading.title]);
    [
        prose::before(skill.text(), offset, 120),
        prose::line_after(skill.text(), offset),
        prose::line_after(skill.text(), block),
        heading,
    ]
    .iter()
    .any(|context| prose::has_any(context, &SIGNS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_windows_instructions_pass() {
        assert_quiet(
            &RULE,
            &[
                "Match `\\d+\\.json`.",
                "Open my\\_notes.md.",
                "`printf 'a\\nB.txt'`",
                "On Windows, run `.venv\\Scripts\\weigh.exe`.",
                "$a \\times b$",
                "`print(\"Saved:\\nreport.pdf\")`",
            ],
        );
        assert_fixed(&RULE, "Run `C:\\Program Files\\App\\a.exe`.", "`C:/Program Files/App/a.exe`");
        assert_flags(&RULE, "Save to C:\\Recipes\\out and data\\a1.csv.", &["C:\\Recipes\\out"]);
    }
}
