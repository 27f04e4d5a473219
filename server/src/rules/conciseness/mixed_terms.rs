use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "mixed-terms",
    summary: "Two words are used for one thing.",
    reason: "A model may take them for two things. When both are used three times or more it costs 10 points of \
        conciseness. The fix keeps the commoner word.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::EnglishBodies,
    bad: "Open the folder. List the folder. Close the folder. Copy the directory. Zip the directory. Send the directory. Drop the directory.",
    good: "Open the folder. List the folder. Copy the folder.",
    check: Check::Phrases(&["folder", "folders", "directory", "directories"], check),
};

const LEAST_USES: usize = 3;
/// Fixed expressions, in which the word is no free choice.
const FIXED_AFTER: [&str; 7] = ["working", "home", "active", "current", "root", "drive", "mail"];

fn check(skill: &Skill, words: &[Span], findings: &mut Findings) {
    let text = skill.text();
    let is_free = |word: &Span| {
        let previous = prose::words(prose::before(text, word.start, 12)).last().unwrap_or_default();
        let is_joined =
            text[..word.start].ends_with(['-', '_', '/', '<', '{']) || text[word.end..].starts_with(['-', '_', '/']);
        text[*word].starts_with(char::is_lowercase)
            && !is_joined
            && !prose::is_one_of(previous, &FIXED_AFTER)
            && skill.is_prose(word.start)
    };
    if words.len() < 2 * LEAST_USES {
        return;
    }
    let (folders, directories): (Vec<Span>, Vec<Span>) =
        words.iter().filter(|word| is_free(word)).partition(|word| text[**word].starts_with('f'));
    let (rarer, kept) = if folders.len() < directories.len() {
        (folders, ["directory", "directories"])
    } else {
        (directories, ["folder", "folders"])
    };
    if rarer.len() >= LEAST_USES {
        let message = format!(
            "The skill says both “{}” and “{}”, which a model may take for two things",
            &text[rarer[0]], kept[0]
        );
        findings.add(rarer[0], message).deduct(Category::Conciseness, 10).fix(move |skill| {
            let edits =
                rarer.iter().map(|word| Edit::replace(*word, kept[usize::from(skill.text()[*word].ends_with('s'))]));
            Fix::rewrite(format!("Say “{}” throughout", kept[0]), edits)
        });
    }
}
