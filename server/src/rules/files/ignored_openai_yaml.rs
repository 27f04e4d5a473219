use crate::rules::prelude::*;
use serde_yaml::Value;

pub(crate) static RULE: Rule = Rule {
    id: "ignored-openai-yaml",
    summary: "Codex ignores `agents/openai.yaml`, or a value in it.",
    reason: "One mistake makes Codex skip the whole file, its invocation policy included, without a word.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Template,
    scope: Scope::Skills,
    bad: "==> agents/openai.yaml <==\npolicy:\n  allow_implicit_invocation: \"no\"",
    good: "==> agents/openai.yaml <==\npolicy:\n  allow_implicit_invocation: false",
    check: Check::Skill(check),
};

const PATH: &str = "agents/openai.yaml";

fn check(skill: &Skill, findings: &mut Findings) {
    let file = skill.bundle().get(PATH).filter(|_| skill.targets(Target::Codex));
    let Some((problem, impact)) = file.and_then(|file| problem(skill.bundle().text(file)?)) else { return };
    findings
        .add(skill.anchor(), format!("In `{PATH}`, {problem}"))
        .impact(impact)
        .fix(|_| Fix::command("Open the file to mend it", &["vi", PATH]));
}

fn problem(text: &str) -> Option<(&'static str, Impact)> {
    let Ok(file) = yaml::parse(text) else {
        return Some(("the YAML is not valid: Codex ignores the whole file", Impact::Fault));
    };
    if !matches!(file["policy"]["allow_implicit_invocation"], Value::Null | Value::Bool(_)) {
        return Some((
            "`allow_implicit_invocation` is not a bare true or false: Codex ignores the whole file",
            Impact::Fault,
        ));
    }
    let interface = &file["interface"];
    let is_colour = |colour: &str| {
        colour.len() == 7
            && colour.strip_prefix('#').is_some_and(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    if interface.get("brand_color").is_some_and(|colour| !colour.as_str().is_some_and(is_colour)) {
        return Some(("`brand_color` is not a quoted \"#RRGGBB\": Codex ignores it", Impact::Minor));
    }
    let mut icons = ["icon_small", "icon_large"].into_iter().filter_map(|key| interface[key].as_str());
    icons
        .any(|icon| !icon.contains("assets/"))
        .then_some(("an icon is not under `assets/`: Codex ignores it", Impact::Minor))
}
