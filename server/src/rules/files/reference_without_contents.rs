use crate::rules::prelude::*;
use crate::skill::{BundledFile, FileChange};
use crate::syntax::{Source, apply_edits};

pub(crate) static RULE: Rule = Rule {
    id: "reference-without-contents",
    summary: "A long reference document has no list of contents.",
    reason: "Agents often preview only the start of a file, and a list there tells them what else it holds. It is \
        reported once a skill, for documents over 300 lines. The fix generates the list from the headings.",
    basis: Basis::Heuristic,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::Bodies,
    bad: "Read ovens.md before baking.\n==> ovens.md <==\n# Ovens\n\n## Gas\n…\n## Fan\n…\n## Wood\n…\nThat is all.",
    good: "Read ovens.md before baking.\n==> ovens.md <==\n# Ovens\n\n## Contents\n\n## Gas\n…\n## Fan\n…\n## Wood\n…\nThat is all.",
    check: Check::Skill(check),
};

const MAX_LINES: usize = 300;
const PREVIEW_BYTES: usize = 2500;

fn check(skill: &Skill, findings: &mut Findings) {
    let documents = lacking(skill);
    let Some(first) = documents.first() else { return };
    let others = if documents.len() > 1 { format!(", like {} more", documents.len() - 1) } else { String::new() };
    let message = format!(
        "`{}` has {} lines and no list of contents{others}: an agent that previews it misses the rest",
        first.path,
        skill.bundle().line_count(first)
    );
    findings.add(skill.anchor(), message).fix(|skill| {
        match lacking(skill).into_iter().map(|file| with_contents(skill, file)).collect() {
            Some(file_changes) => Fix { file_changes, ..Fix::rewrite("Generate the list of contents", []) },
            None => patches::note_at_end(
                skill,
                "Mark the documents to structure",
                "give each long reference headings and a list of contents",
            ),
        }
    });
}

fn lacking(skill: &Skill) -> Vec<&BundledFile> {
    let lacks_contents = |file: &&BundledFile| {
        let start = prose::after(skill.bundle().text(file).unwrap_or_default(), 0, PREVIEW_BYTES);
        // A template is copied into the output, where a list of contents would be wrong.
        let is_template = prose::has_any(&file.path, &["template", "templates", "assets", "example", "examples"]);
        !is_template
            && !start.contains("](#")
            && !start.contains("目录")
            && !prose::has_any(start, &["contents", "toc", "index"])
    };
    let documents = skill.mentioned_files().into_iter().filter(|file| file.is_markdown() && !file.is_housekeeping());
    documents.filter(|file| skill.bundle().line_count(file) > MAX_LINES).filter(lacks_contents).collect()
}

fn with_contents(skill: &Skill, file: &BundledFile) -> Option<FileChange> {
    let source = Source::parse(skill.bundle().text(file)?.to_owned()).ok()?;
    let headings = &source.markdown.headings;
    let level = (1..=4).find(|level| headings.iter().filter(|heading| heading.level == *level).count() >= 2)?;
    let sections: Vec<_> = headings.iter().filter(|heading| heading.level == level).collect();
    let list: String =
        sections.iter().map(|heading| format!("- {}\n", yaml::one_line(&source.text[heading.title]))).collect();
    let after_title =
        headings.first().filter(|first| first.level < level).map_or(source.body.start, |title| title.span.end);
    let is_near = sections[0].span.start < PREVIEW_BYTES / 2;
    let edit = source
        .insert_block(if is_near { sections[0].span.start } else { after_title }, &format!("**Contents**\n\n{list}"));
    Some(FileChange::Write { path: file.path.clone(), text: apply_edits(&source.text, [&edit]) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_comes_from_the_headings() {
        assert_fixed(&RULE, RULE.bad, "# Ovens\n\n**Contents**\n\n- Gas\n- Fan\n- Wood\n\n## Gas\n");
    }
}
