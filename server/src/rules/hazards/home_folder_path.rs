use crate::rules::prelude::*;
use crate::skill::body::commands;

pub(crate) static RULE: Rule = Rule {
    id: "home-folder-path",
    summary: "A path leads into somebody's home folder.",
    reason: "It exists on one machine only, and publishes a user name. Placeholder names such as `/home/user` are \
        left alone. The fix starts the path from `~`.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "Read the recipes in `/Users/mkowalczyk/Recipes`.",
    good: "Read the recipes in `~/Recipes`.",
    check: Check::Phrases(&["/users/", "/home/", ":\\users\\"], check),
};

/// Stand-ins, and the fixed accounts of containers and hosted machines.
const NOBODY: [&str; 44] = [
    "user",
    "username",
    "me",
    "you",
    "name",
    "yourname",
    "your-name",
    "your-username",
    "your_username",
    "example",
    "foo",
    "alice",
    "bob",
    "john",
    "jane",
    "jdoe",
    "dev",
    "developer",
    "shared",
    "public",
    "default",
    "admin",
    "test",
    "x",
    "xxx",
    "runner",
    "node",
    "ubuntu",
    "vscode",
    "app",
    "appuser",
    "claude",
    "linuxbrew",
    "ec2-user",
    "jovyan",
    "nonroot",
    "coder",
    "pi",
    "site",
    "git",
    "docker",
    "agent",
    "sandbox",
    "someone",
];

fn check(skill: &Skill, roots: &[Span], findings: &mut Findings) {
    let text = skill.text();
    for root in roots
        .iter()
        .filter(|root| ["/Users/", "/home/", ":\\Users\\"].contains(&&text[**root]) && skill.is_instruction(root.start))
    {
        let has_drive = text[*root].starts_with(':') || text[..root.start].ends_with("C:");
        let lead = text[..root.start].trim_end_matches(':');
        let start = lead.strip_suffix("/mnt/c").unwrap_or(lead).len().saturating_sub(usize::from(has_drive));
        let rest = prose::line_after(text, root.end);
        let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).next().unwrap_or_default();
        // A web address or an API route goes on before the slash.
        let is_route = !text.is_char_boundary(start)
            || text[..start].ends_with(|c: char| c.is_alphanumeric() || "}>)".contains(c));
        let is_person = name.starts_with(char::is_alphabetic)
            && !prose::is_one_of(name, &NOBODY)
            && !prose::has_any(name, &["user", "your", "my"]);
        // A web app's `/home/settings` is made of ordinary words.
        let is_page = &text[*root] == "/home/" && crate::vocabulary::rarity(name) < 1.0;
        if is_person && !is_route && !is_page && rest[name.len()..].starts_with(['/', '\\']) {
            let span = Span::new(start, root.end + name.len());
            findings.add(span, "This home folder exists on one machine only").fix(move |skill| shorten(skill, span));
        }
    }
}

/// `~` does not expand in quotes, and only a shell expands `$HOME`.
fn shorten(skill: &Skill, home: Span) -> Fix {
    let lead = prose::line_before(skill.text(), home.start);
    let is_shell = skill.source.in_code_of(home.start, &commands::SHELL_LANGUAGES);
    match lead.chars().next_back() {
        Some('"') if is_shell => Fix::rewrite("Start the path from `$HOME`", [Edit::replace(home, "$HOME")]),
        Some('"' | '\'') => patches::prompt_after(
            skill,
            home.start,
            "Mark the path to replace",
            "build this path from the user's home folder",
        ),
        _ => Fix::rewrite("Start the path from `~`", [Edit::replace(home, "~")]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routes_and_placeholders_are_nobodys_home() {
        assert_quiet(
            &RULE,
            &[
                "`GET /users/octo/repos`",
                "https://example.com/home/page/1",
                "`/home/user/a`",
                "`GET /home/dashboard/stats`",
                "Open /home/settings/profile.",
                "`/Users/<name>/a`",
                "`/home/$USER/a`",
            ],
        );
        assert_flags(&RULE, "Open C:\\Users\\mkowalczyk\\a.", &["C:\\Users\\mkowalczyk"]);
    }

    #[test]
    fn a_quoted_path_still_works() {
        assert_fixed(&RULE, "```sh\ncat \"/home/jsmith/a\"\n```", "cat \"$HOME/a\"");
        assert_fixed(&RULE, "```python\nopen(\"/mnt/c/Users/jsmith/a\")\n```", "# [TODO: ");
    }
}
