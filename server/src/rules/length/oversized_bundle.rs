use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "oversized-bundle",
    summary: "The skill's files are over the 30 MB upload limit.",
    reason: "claude.ai and the Skills API refuse a larger skill. It is checked only for the `claude-upload` target. \
        The fix is a command that moves the largest file out.",
    basis: Basis::Agents,
    impact: Impact::Broken,
    fix: FixLevel::Template,
    scope: Scope::Skills,
    bad: "See assets/tour.mp4.\n==> assets/tour.mp4 <==\n(40 MB)\n==> target: claude-upload <==",
    good: "See assets/tour.mp4.\n==> assets/tour.mp4 <==\n(20 MB)\n==> target: claude-upload <==",
    check: Check::Skill(check),
};

const MAX_BYTES: u64 = 30 * 1024 * 1024;

fn check(skill: &Skill, findings: &mut Findings) {
    if !skill.targets(Target::ClaudeUpload) {
        return;
    }
    let sizes: Vec<_> = skill.bundle().files().iter().map(|file| (skill.bundle().size(file), &file.path)).collect();
    let total: u64 = sizes.iter().map(|(size, _)| size).sum();
    let Some(largest) = sizes.iter().max().map(|(_, path)| (*path).clone()).filter(|_| total > MAX_BYTES) else {
        return;
    };
    findings
        .add(
            skill.anchor(),
            format!(
                "The skill's files take {} MB, and claude.ai refuses more than 30; the largest is `{largest}`",
                total.div_ceil(1024 * 1024)
            ),
        )
        .fix(move |_| Fix::command("Move the largest file out of the skill", &["mv", "-i", "--", &largest, "../.."]));
}
