use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "interactive-script",
    summary: "A bundled script waits for keyboard input.",
    reason: "An agent's shell has no keyboard, so the script hangs or fails. Scripts that check for a terminal or \
        take a `--yes` flag are left alone.",
    basis: Basis::Heuristic,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::Bodies,
    bad: "Run scripts/weigh.py to weigh.\n==> scripts/weigh.py <==\ngrams = input(\"Grams? \")",
    good: "Run scripts/weigh.py to weigh.\n==> scripts/weigh.py <==\ngrams = sys.argv[1]",
    check: Check::Skill(check),
};

const GUARDS: [&str; 7] = ["isatty", "isTTY", "-t 0", "--yes", "--force", "--non-interactive", "--no-input"];

fn check(skill: &Skill, findings: &mut Findings) {
    for file in skill.mentioned_files().into_iter().filter(|file| file.is_script()) {
        let prompts: &[&str] = match file.extension() {
            "py" => &[" input(", "\ninput(", "(input(", "getpass("],
            "sh" | "bash" => &["read -p ", "read -rp ", "read -r -p "],
            "ps1" => &["Read-Host"],
            _ => &[".question(", "inquirer.prompt("],
        };
        let text = skill.bundle().text(file).unwrap_or_default();
        let mut found =
            prompts.iter().flat_map(|prompt| memchr::memmem::find_iter(text.as_bytes(), prompt).map(|at| at + 1));
        let prompt = found.find(|at| {
            !prose::line_before(text, *at).contains(['#', '"']) && !prose::line_before(text, *at).ends_with("def ")
        });
        if let Some(at) = prompt.filter(|_| !GUARDS.iter().any(|guard| text.contains(guard))) {
            let (path, line) = (file.path.clone(), text[..at].matches('\n').count() + 1);
            findings
                .add(
                    skill.anchor(),
                    format!("`{path}` waits for keyboard input on line {line}, and an agent's shell has none"),
                )
                .fix(move |skill| {
                    patches::note_at_end(
                        skill,
                        "Mark the script to change",
                        &format!("make {path} take its input as arguments, and show them here"),
                    )
                });
        }
    }
}
