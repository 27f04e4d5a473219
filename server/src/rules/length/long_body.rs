use crate::rules::patches::split;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "long-body",
    summary: "The body is over 300 lines, or about 5,000 tokens.",
    reason: "The whole body enters the model's context on every use. Each started 50 lines past 300 costs 20 points \
        of length, and over 500 with no `references/` it scores 0. Tokens are estimated as characters over four, \
        and cost nothing. The fix moves whole sections into `references/` and links them. Steps, and sections \
        that bind every result, move last, and their links say that they must be read.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::Bodies,
    bad: "## Gas ovens\n…\n## Fan ovens\n…\n## Wood ovens\n…\nThat is all.",
    good: "## Gas ovens\n…\nThat is all.",
    check: Check::Skill(check),
};

const FULL_MARKS_LINES: usize = 300;
const MAX_LINES: usize = 500;
const MAX_TOKENS: usize = 5000;

fn check(skill: &Skill, findings: &mut Findings) {
    let body = skill.source.body;
    let lines = skill.source.line_count(body);
    let tokens = if body.len() > 4 * MAX_TOKENS { prose::estimated_tokens(&skill.text()[body]) } else { 0 };
    let fix = |skill: &Skill| split::into_references(skill, FULL_MARKS_LINES, 4 * MAX_TOKENS);
    if lines <= FULL_MARKS_LINES {
        if tokens > MAX_TOKENS {
            let message =
                format!("The body is about {tokens} tokens, over the {MAX_TOKENS} that the specification advises");
            findings.add(skill.body_anchor(), message).impact(Impact::Minor).fix(fix);
        }
        return;
    }
    let is_undivided = lines > MAX_LINES && !skill.bundle().has_references();
    let steps = (lines.min(MAX_LINES) - FULL_MARKS_LINES).div_ceil(50) as u32;
    let message = match is_undivided {
        true => format!(
            "The body has {lines} lines and no `references/`: over {MAX_LINES} is more than the specification advises, and all of it loads on every use"
        ),
        false => format!(
            "The body has {lines} lines, all loaded on every use: past {FULL_MARKS_LINES}, detail belongs in `references/`"
        ),
    };
    findings
        .add(skill.body_anchor(), message)
        .impact(if is_undivided { Impact::Severe } else { RULE.impact })
        .deduct(Category::Length, if is_undivided { 100 } else { 20 * steps })
        .fix(fix);
}
