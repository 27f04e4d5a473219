//! Findings follow the disk, whether the skill is open or not, and whoever watches the files.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::client::*;
use crate::kitchen::{BAKE, KNEAD, with_body};
use crate::support::Project;

/// A client that pulls the findings of one skill.
struct Observer {
    project: Project,
    client: Client,
    skill: &'static str,
    reports_changes: bool,
}

/// Runs a story with the skill open and closed, each with the client's watcher and with the server's.
fn each_way(skill: &'static str, arrange: fn(&Project), story: fn(&mut Observer)) {
    for (is_open, reports_changes) in [(false, false), (false, true), (true, false), (true, true)] {
        eprintln!("open: {is_open}; the client reports changes: {reports_changes}");
        let project = Project::new();
        arrange(&project);
        let workspace = json!({"didChangeWatchedFiles": {"dynamicRegistration": reports_changes}});
        let capabilities = json!({"workspace": workspace, "textDocument": {"diagnostic": {}}});
        let mut client = Client::with(json!({"capabilities": capabilities, "rootUri": uri(&project, "")}));
        if is_open && project.path(skill).exists() {
            client.open_quietly(&uri(&project, skill), &project.read(skill));
            client.wait(|message| message["method"] == "skill-lsp/grade");
        }
        let mut observer = Observer { project, client, skill, reports_changes };
        observer.changed(&[]);
        story(&mut observer);
    }
}

impl Observer {
    /// Reports the paths if this client does, and waits for the index.
    fn changed(&mut self, paths: &[&str]) {
        if self.reports_changes {
            let changes: Vec<_> =
                paths.iter().map(|path| json!({"uri": uri(&self.project, path), "type": 2})).collect();
            self.client.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
        }
        self.client.request("workspace/symbol", json!({"query": ""}));
    }

    fn write(&mut self, path: &str, text: &str) {
        self.project.write(path, text);
        self.changed(&[path]);
    }

    fn rename(&mut self, from: &str, to: &str) {
        fs::rename(self.project.path(from), self.project.path(to)).unwrap();
        self.changed(&[from, to]);
    }

    #[track_caller]
    fn wait_until(&mut self, rule: &str, is_found: bool) {
        let (document, hang) = (json!({"uri": uri(&self.project, self.skill)}), Instant::now() + PATIENCE);
        loop {
            let reply = self.client.request("textDocument/diagnostic", json!({"textDocument": document}));
            if reply["result"]["items"].as_array().unwrap().iter().any(|item| item["code"] == rule) == is_found {
                return;
            }
            assert!(Instant::now() < hang, "{rule}: {reply}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

fn plain() -> String {
    with_body("Mix it.")
}

#[test]
fn a_workspaces_first_skill_is_noticed() {
    let arrange = |project: &Project| project.write(".claude/settings.json", "{}");
    each_way(BAKE, arrange, |observer| {
        observer.write(BAKE, &with_body("Read [it](gone.md)."));
        observer.wait_until("broken-reference", true);
    });
}

#[test]
fn a_sibling_whose_folder_has_a_dot_goes_and_comes() {
    let arrange = |project: &Project| {
        [BAKE, ".claude/skills/bake.old/SKILL.md"].iter().for_each(|path| project.write(path, plain()));
        project.write("attic/a.txt", "");
    };
    each_way(BAKE, arrange, |observer| {
        observer.wait_until("duplicate-name", true);
        observer.rename(".claude/skills/bake.old", "attic/bake.old");
        observer.wait_until("duplicate-name", false);
        observer.rename("attic/bake.old", ".claude/skills/bake.old");
        observer.wait_until("duplicate-name", true);
    });
}

#[test]
fn a_copy_under_another_home_is_followed() {
    const COPY: &str = ".agents/skills/bake/SKILL.md";
    let arrange = |project: &Project| [BAKE, COPY].iter().for_each(|path| project.write(path, plain()));
    each_way(BAKE, arrange, |observer| {
        observer.wait_until("duplicate-name", false);
        observer.write(COPY, &with_body("Another way."));
        observer.wait_until("duplicate-name", true);
    });
}

#[test]
fn a_siblings_file_and_a_bundled_script_are_followed() {
    let arrange = |project: &Project| {
        project.write(".git/HEAD", "");
        project.write(BAKE, with_body("Read [it](../knead/tips.md), and run [it](scripts/weigh.py)."));
        project.write(KNEAD, plain().replace("name: bake", "name: knead"));
        project.write(".claude/skills/bake/scripts/weigh.py", "print(1)\n");
    };
    each_way(BAKE, arrange, |observer| {
        observer.wait_until("broken-reference", true);
        observer.write(".claude/skills/knead/tips.md", "Wait.\n");
        observer.wait_until("broken-reference", false);
        observer.rename(".claude/skills/bake/scripts/weigh.py", ".claude/skills/bake/scripts/sift.py");
        observer.wait_until("broken-reference", true);
    });
}

#[test]
fn a_folder_that_takes_anothers_place_brings_its_settings() {
    const SKILL: &str = "kit/skills/bake/SKILL.md";
    let arrange = |project: &Project| {
        [SKILL, "next/skills/bake/SKILL.md"].iter().for_each(|path| project.write(path, with_body("[It](gone.md)")));
        project.write("next/skill-lsp.toml", "[rules]\nbroken-reference = \"off\"\n");
    };
    each_way(SKILL, arrange, |observer| {
        observer.wait_until("broken-reference", true);
        observer.rename("kit", "last");
        observer.rename("next", "kit");
        observer.wait_until("broken-reference", false);
    });
}

#[test]
fn a_root_that_was_ignored_for_a_while_is_read_afresh() {
    let arrange = |project: &Project| {
        project.write(BAKE, plain());
        project.write(KNEAD, plain().replace("name: bake", "name: knead"));
    };
    each_way(BAKE, arrange, |observer| {
        observer.write(".gitignore", ".claude\n");
        observer.write(KNEAD, &plain());
        observer.write(".gitignore", "");
        observer.wait_until("duplicate-name", true);
    });
}

#[test]
fn a_skill_at_the_top_of_its_repository_follows_a_new_folder() {
    let arrange = |project: &Project| {
        project.write(".git/HEAD", "");
        project.write("SKILL.md", with_body("Read [it](notes/tips.md)."));
    };
    each_way("SKILL.md", arrange, |observer| {
        fs::create_dir(observer.project.path("notes")).unwrap();
        observer.changed(&["notes"]);
        observer.wait_until("broken-reference", true);
        observer.write("notes/tips.md", "Wait.\n");
        observer.wait_until("broken-reference", false);
    });
}

#[test]
fn a_build_does_not_use_up_the_watches() {
    let arrange = |project: &Project| {
        project.write(BAKE, plain());
        (0..4200).for_each(|number| fs::create_dir_all(project.path(&format!("made/{number}"))).unwrap());
    };
    each_way(BAKE, arrange, |observer| {
        observer.rename("made", ".claude/build");
        observer.write(KNEAD, &plain());
        observer.wait_until("duplicate-name", true);
        observer.write(KNEAD, &plain().replace("name: bake", "name: knead"));
        observer.wait_until("duplicate-name", false);
    });
}

#[cfg(unix)]
#[test]
fn a_linked_sibling_is_followed_where_it_really_lies() {
    let arrange = |project: &Project| {
        project.write(BAKE, plain());
        project.write("shared/knead/SKILL.md", plain().replace("name: bake", "name: knead"));
        std::os::unix::fs::symlink("../../shared/knead", project.path(".claude/skills/knead")).unwrap();
    };
    each_way(BAKE, arrange, |observer| {
        observer.wait_until("duplicate-name", false);
        observer.write("shared/knead/SKILL.md", &plain());
        observer.wait_until("duplicate-name", true);
    });
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_followed_outside_the_workspace() {
    each_way(
        BAKE,
        |project| project.write(".claude/skills/README.md", ""),
        |observer| {
            let elsewhere = Project::new();
            elsewhere.write("bake/SKILL.md", with_body("Read [it](tips.md)."));
            std::os::unix::fs::symlink(elsewhere.path("bake"), observer.project.path(".claude/skills/bake")).unwrap();
            observer.changed(&[".claude/skills/bake"]);
            observer.wait_until("broken-reference", true);
            elsewhere.write("bake/tips.md", "Wait.\n");
            observer.wait_until("broken-reference", false);
        },
    );
}
