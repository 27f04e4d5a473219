use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "unguided-reference",
    summary: "The body points at `references/` without saying what to read, or when.",
    reason: "The model then reads every file or none. Name each file with the occasion for it.",
    basis: Basis::Heuristic,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: "See references/ for details.\n==> references/gas.md <==\n",
    good: "Read references/gas.md when the oven burns gas.\n==> references/gas.md <==\n",
    check: Check::Phrases(&["references/ for ", "references/` for "], check),
};

fn check(skill: &Skill, pointers: &[Span], findings: &mut Findings) {
    let names_none = !skill
        .body
        .mentions
        .iter()
        .any(|mention| skill.bundle().get(&mention.path).is_some_and(|file| file.path.starts_with("references/")));
    let pointer = Span::sized(pointers[0].start, "references/".len());
    if names_none
        && skill.bundle().has_folder("references")
        && !prose::has_any(&skill.text()[skill.sentence_at(pointer.start)], &["when", "if", "before"])
    {
        findings.add(pointer, "This does not say which reference to read or when, so the model reads all or none").fix(
            move |skill| {
                let items = skill
                    .bundle()
                    .files_under("references")
                    .iter()
                    .map(|file| format!("- Read {} when {}\n", patches::link_to(&file.path), todo("the occasion")));
                let end = skill.markdown().block_at(pointer.start).map_or(pointer.end, |block| block.span.end);
                Fix::template(
                    "List the references with their occasions",
                    [skill.source.insert_block(skill.source.line_at(end).next, &items.collect::<String>())],
                )
            },
        );
    }
}
