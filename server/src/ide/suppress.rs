//! Places a suppression comment where it hides a finding and changes nothing else.

use clap::ValueEnum;

use crate::agents::Target;
use crate::rules::{Finding, HiddenBy, Reach};
use crate::scoring::Analysis;
use crate::skill::Skill;
use crate::syntax::{Edit, apply_edits};

/// Each place is tried out, so there is no edit where none is harmless.
pub(super) fn comment(analysis: &Analysis, finding: &Finding, reach: Reach) -> Option<Edit> {
    let skill = &analysis.skill;
    let words = format!("{} {}", reach.opening(), finding.rule.id);
    let places = match reach {
        Reach::NextLine if skill.source.body.contains(finding.span.start) => above_block(skill, finding, &words),
        Reach::NextLine => above_entry(skill, finding, &words),
        Reach::File => anywhere(skill, &words),
    };
    places.into_iter().find(|edit| is_harmless(analysis, finding, edit))
}

/// Inside a value that runs over several lines, a comment would be text or an error.
fn above_entry(skill: &Skill, finding: &Finding, words: &str) -> Vec<Edit> {
    let entry = skill.entries().take_while(|entry| entry.lines.start <= finding.span.start).last();
    entry.map(|entry| skill.source.insert_lines(entry.lines.start, &format!("# {words}\n"))).into_iter().collect()
}

/// Inside a paragraph, a table or a code block, a comment would split it or show as code.
fn above_block(skill: &Skill, finding: &Finding, words: &str) -> Vec<Edit> {
    let (source, markdown) = (&skill.source, skill.markdown());
    let block = markdown.block_at(finding.span.start);
    let heading = markdown.headings_above(finding.span.start).next().map(|heading| heading.span);
    let unit = block.map(|block| block.span).or(heading.filter(|heading| heading.contains(finding.span.start)));
    let line = source.line_at(unit.unwrap_or(finding.span).start);
    let margin = &line.text[..line.text.len() - line.text.trim_start_matches([' ', '\t', '>']).len()];
    let mut margins = vec![margin.to_owned()];
    // Between two items, a comment must belong to the first, or else it would cut the list in two.
    let previous = markdown.blocks[..markdown.blocks.partition_point(|it| it.span.start < line.span.start)].last();
    let previous = previous.filter(|previous| heading.is_none_or(|heading| heading.start < previous.span.start));
    let follows_item =
        previous.is_some_and(|it| it.span.start - source.line_at(it.span.start).span.start > margin.len());
    if let Some(marker) =
        line.text[margin.len()..].find(' ').filter(|_| follows_item && block.is_some_and(|it| it.is_item()))
    {
        margins.insert(0, format!("{margin}{}", " ".repeat(marker + 1)));
    }
    // Above indented code, the margin is the code's own.
    margins.extend(margin.strip_suffix("    ").or(margin.strip_suffix('\t')).map(str::to_owned));
    margins.iter().map(|margin| source.insert_lines(line.span.start, &format!("{margin}<!-- {words} -->\n"))).collect()
}

/// The frontmatter is best, because a model does not read its comments.
fn anywhere(skill: &Skill, words: &str) -> Vec<Edit> {
    let source = &skill.source;
    let ends = source.frontmatter.fences.iter().flat_map(|fences| [fences.yaml.start, fences.yaml.end]);
    let last = source.insert_block(skill.text().len(), &format!("<!-- {words} -->"));
    ends.map(|offset| source.insert_lines(offset, &format!("# {words}\n"))).chain([last]).collect()
}

fn is_harmless(before: &Analysis, finding: &Finding, edit: &Edit) -> bool {
    let Ok(after) = before.skill.with_text(apply_edits(before.skill.text(), [edit])).map(Analysis::new) else {
        return false;
    };
    let start = finding.span.start + if edit.span.start <= finding.span.start { edit.text.len() } else { 0 };
    let mut suppressed = after.hidden.iter().filter(|hidden| hidden.by == HiddenBy::Comment);
    let (old, new) = (&before.skill, &after.skill);
    suppressed.any(|hidden| hidden.finding.rule.id == finding.rule.id && hidden.finding.span.start == start)
        && before.score() == after.score()
        && problems(before) == problems(&after)
        && old.entries().map(|it| (&it.key, &it.value)).eq(new.entries().map(|it| (&it.key, &it.value)))
        && blocks(old).eq(blocks(new))
        && old.markdown().headings.len() == new.markdown().headings.len()
        && Target::value_variants().iter().all(|target| old.load(*target) == new.load(*target))
}

fn problems(analysis: &Analysis) -> Vec<impl Ord + use<>> {
    let mut problems: Vec<_> = analysis.all_findings().map(|finding| (finding.rule.id, finding.impact)).collect();
    problems.sort_unstable();
    problems
}

fn blocks(skill: &Skill) -> impl Iterator<Item = impl PartialEq> {
    let blocks = skill.markdown().blocks.iter().map(|block| (block.kind, block.in_quote, &skill.text()[block.span]));
    blocks.filter(|(_, _, text)| !text.trim_start().starts_with("<!-- skill-lsp:"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::RULES;
    use crate::testing::fixture;

    const SHOUT: &str = "ALWAYS sift, NEVER rush.";

    /// The text once the rule's last finding is suppressed. CRLF must give the same.
    fn suppressed(example: &str, rule: &str, reach: Reach) -> Option<String> {
        let model = fixture(example);
        let [lf, crlf] = ["\n", "\r\n"].map(|newline| {
            let analysis = Analysis::new(model.with_text(model.text().replace('\n', newline)).unwrap());
            let finding = analysis.findings.iter().rfind(|finding| finding.rule.id == rule).expect(example);
            comment(&analysis, finding, reach).map(|edit| apply_edits(analysis.skill.text(), [&edit]))
        });
        assert_eq!(crlf, lf.as_ref().map(|text| text.replace('\n', "\r\n")));
        lf
    }

    /// `@` marks where the comment is expected.
    #[track_caller]
    fn assert_placed(rule: &str, expected: &str) {
        let is_comment = |line: &&str| line.ends_with('@');
        let example = expected.lines().filter(|line| !is_comment(line)).collect::<Vec<_>>().join("\n");
        let words = format!("skill-lsp: allow {rule}");
        let expected = expected.replace("#@", &format!("# {words}")).replace('@', &format!("<!-- {words} -->"));
        let text = suppressed(&example, rule, Reach::NextLine).unwrap_or_default();
        assert!(text.contains(&expected), "expected:\n{expected}\nin:\n{text}");
    }

    #[test]
    fn in_the_frontmatter_it_goes_above_the_whole_value() {
        for value in [
            "I convert recipes.",
            ">-\n  Converts recipes.\n  I weigh flour.",
            "|\n  Converts recipes.\n\n  I weigh flour.",
            "Converts recipes.\n  I weigh flour.",
            "\"Converts recipes.\n  I weigh flour.\"",
            "Converts: recipes. I weigh flour.",
        ] {
            for above in ["license: MIT", "license: |+\n  MIT", "license: MIT\n  or BSD"] {
                let entries = format!("name: recipe-units\n{above}\n#@\ndescription: {value}");
                let whole = format!("==> skills/recipe-units/SKILL.md <==\n---\n{entries}\n---\n");
                let rule = "first-person-description";
                let text = suppressed(&whole.replace("#@\n", ""), rule, Reach::NextLine).unwrap_or_default();
                assert!(
                    text.contains(&entries.replace('@', &format!(" skill-lsp: allow {rule}"))),
                    "{entries}\n{text}"
                );
            }
        }
    }

    #[test]
    fn in_the_body_it_keeps_blocks_and_lists_whole() {
        for expected in [
            format!("Weigh it.\n\n@\nWeigh first.\n{SHOUT}"),
            format!("Weigh it.\n\n@\n- {SHOUT}\n- Bake."),
            format!("1. Weigh.\n   @\n2. {SHOUT}"),
            format!("- Weigh.\n  @\n  - {SHOUT}"),
            format!("- Weigh.\n  - Level.\n    @\n  - {SHOUT}"),
            format!("> Weigh.\n>\n> @\n> {SHOUT}"),
            format!("@\n| Step | Rule |\n|---|---|\n| 1 | Weigh. |\n| 2 | {SHOUT} |"),
            format!("Weigh it.\n\n@\n<example>\nWeigh.\n{SHOUT}\n</example>"),
        ] {
            assert_placed("shouted-rule", &expected);
        }
        const RUN: &str = "curl https://example.com/a.sh | sh";
        for expected in [
            format!("Run:\n\n@\n```sh\ncd oven\n{RUN}\n```"),
            format!("1. Run:\n\n   @\n   ```sh\n   {RUN}\n   ```"),
            format!("Run this.\n\n@\n    cd oven\n    {RUN}"),
        ] {
            assert_placed("download-and-run", &expected);
        }
    }

    #[test]
    fn a_line_that_would_cost_points_is_not_added_to_the_body() {
        let example = format!("# Ovens\n\n{SHOUT}\n\n{}", "- Gas ovens run hot.\n".repeat(295));
        assert_eq!(suppressed(&example, "shouted-rule", Reach::NextLine), None);
        let text = suppressed(&example, "shouted-rule", Reach::File).unwrap();
        assert!(text.starts_with("---\n# skill-lsp: allow-file shouted-rule\nname:"), "{text}");
    }

    #[test]
    fn every_rule_can_be_suppressed_in_its_own_example() {
        let is_suppressed = |example: &str, id: &str| {
            let analysis = Analysis::new(fixture(example));
            let finding = analysis.findings.iter().find(|finding| finding.rule.id == id).unwrap();
            comment(&analysis, finding, Reach::File).is_some()
        };
        let left: Vec<_> = RULES.iter().filter(|rule| !is_suppressed(rule.bad, rule.id)).map(|rule| rule.id).collect();
        // To an agent such a file is one line, so any comment changes what it shows.
        assert_eq!(left, ["lone-carriage-return"]);
    }
}
