//! Starters for an empty `SKILL.md`, one for each type of skill, with the sections that the rubric asks of it.

use crate::skill::Location;
use crate::skill::body::sections::{Role, SkillType};
use crate::skill::placeholders::todo;
use crate::syntax::{prose, yaml};

/// Each type, the verb that its description opens with, and what it is for.
const TYPES: [(SkillType, &str, &str); 4] = [
    (SkillType::Methodology, "Guides", "A way of working, step by step."),
    (SkillType::Generator, "Generates", "Makes something from inputs."),
    (SkillType::Auditor, "Reviews", "Judges something against criteria."),
    (SkillType::Reference, "Explains", "Facts to look up."),
];

/// Each starter's label, explanation and text.
pub(super) fn starters(location: &Location) -> impl Iterator<Item = (String, String, String)> {
    TYPES.into_iter().map(|(skill_type, verb, purpose)| {
        let folder = location.implied_name();
        let description =
            format!("{verb} {}. Use when the user {}.", todo("what"), todo("three requests, in their words"));
        let sections: Vec<_> = skill_type.required_sections().iter().map(|role| section(*role)).collect();
        let text = format!(
            "---\nname: {}\ndescription: {}\n---\n\n# {}\n\n{}\n",
            yaml::string(folder),
            yaml::quoted(&description),
            prose::capitalised(&folder.replace('-', " ")),
            sections.join("\n\n"),
        );
        (format!("{} skill", skill_type.name()), purpose.to_owned(), text)
    })
}

fn section(role: Role) -> String {
    let content = match role {
        Role::Overview => todo("what this covers, in two sentences"),
        Role::Workflow => format!("1. {}\n2. {}", todo("the first step"), todo("the next step")),
        Role::Inputs => format!("- {}", todo("what the work starts from")),
        Role::OutputFormat => todo("what the result looks like"),
        Role::Rubric => format!("- {}", todo("what is judged, and how")),
        Role::Examples => format!("✅ {}\n\n❌ {}", todo("a good result"), todo("a poor result, and why")),
        Role::AntiPatterns => format!("- {}", todo("a common mistake, and what to do instead")),
        Role::Verification => format!("- [ ] {}", todo("how to check the result")),
        Role::QuickReference => format!("| Task | How |\n|---|---|\n| {} | {} |", todo("a task"), todo("the way")),
        Role::Gotchas => format!("- {}", todo("where it goes wrong")),
        Role::Details => {
            let topic = |which| format!("## {}\n\n{}", todo(which), todo("its details"));
            return format!("{}\n\n{}", topic("the first topic"), topic("the second topic"));
        }
    };
    format!("## {}\n\n{content}", role.title())
}
