//! Stands in for `claude` in the live tests. It is built as an example, so `cargo install` leaves it out.
//!
//! It reads `script.json` from its own folder, and records each call in `calls/` there.
//!
//! - A probe fires if the staged description holds the query's last word, or if the query names the skill.
//! - `probes` maps a part of a query to the acts for its first, second and later calls. The last act repeats.
//! - `answers` holds the acts for questions in the same way. `questions` maps a part of a prompt to its acts, and
//!   the first match counts.
//! - `with_skill` and `without_skill` hold the acts for task runs.
//! - An act is `fire`, `fire-then-hang`, `hang`, `die`, `mute`, `load:SKILL,SKILL`, `stream:NAME`, `say:TEXT` or
//!   `write:PATH=TEXT`. `pause` waits until there is a file called `resume`.
//! - A task run can `recite` its skill. A judge can `score:WORD`, giving 6 and one more for each WORD in a version,
//!   or `choose:WORD`, the result with more of them.

#![allow(clippy::print_stdout)]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io, process, thread};

use serde_json::{Value, json};

fn main() {
    let home = env::current_exe().unwrap().parent().unwrap().to_owned();
    let script: Value = serde_json::from_slice(&fs::read(home.join("script.json")).unwrap()).unwrap();
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments[0].as_str() {
        "--version" => return println!("{}", script["version"].as_str().unwrap_or("1.0.0")),
        "--descendant" => return stay_alive(&home),
        _ => {}
    }
    let input = io::read_to_string(io::stdin()).unwrap();
    let message: Value = serde_json::from_str(&input).unwrap_or_default();
    let query = message["message"]["content"].as_str();
    let files = project_files();
    let description = files[".claude/skills/pdf-tool/SKILL.md"].as_str().unwrap_or_default();
    let description = description.lines().find(|line| line.starts_with("description:")).unwrap_or_default();
    let call = json!({
        "arguments": arguments, "input": input, "query": query, "description": description, "files": files,
        "folder": env::current_dir().unwrap(), "environment": BTreeMap::from_iter(env::vars()),
    });
    fs::write(ticket(&home.join("calls")).1, call.to_string()).unwrap();

    let next = |acts: &Value, counter: &str| {
        let acts = acts.as_array()?;
        let mut hasher = DefaultHasher::new();
        counter.hash(&mut hasher);
        let (count, _) = ticket(&home.join(format!("counters/{}", hasher.finish())));
        acts.get(count).or(acts.last())?.as_str().map(str::to_owned)
    };
    let Some(query) = query else {
        let scripted = script["questions"].as_object().into_iter().flatten().find(|(part, _)| input.contains(*part));
        let act = scripted.map_or_else(|| next(&script["answers"], ""), |(part, acts)| next(acts, part)).unwrap();
        return play(&judgement(&act, &input).map_or(act, |answer| format!("say:{answer}")));
    };
    let listed = script.get("listed").cloned().unwrap_or(json!(["pdf-tool"]));
    println!("not an event\n{}", json!({"type": "system", "subtype": "init", "skills": listed}));
    let has = |flag: &str| arguments.iter().any(|given| given == flag);
    if has("--restricted") {
        let configuration = if has("--plugin-dir") { "with_skill" } else { "without_skill" };
        return play(&next(&script[configuration], configuration).unwrap());
    }
    let scripted = script["probes"].as_object().into_iter().flatten().find(|(part, _)| query.contains(*part));
    let is_model_deaf = script["deaf_model"].as_str().is_some_and(has);
    let topic = query.split(' ').next_back().unwrap();
    let fires = query.contains("pdf-tool") || !is_model_deaf && description.split([' ', '"']).any(|word| word == topic);
    let usual = if fires { "fire" } else { "say:Done." };
    play(scripted.and_then(|(_, acts)| next(acts, query)).as_deref().unwrap_or(usual));
}

fn judgement(act: &str, prompt: &str) -> Option<Value> {
    let (verb, word) = act.split_once(':')?;
    let count = |label: &str| Some(prompt.split(&format!("{label}-")).nth(1)?.matches(word).count());
    if verb == "choose" {
        let order = count("result-A")?.cmp(&count("result-B")?);
        return Some(json!({"winner": (["B", "TIE", "A"][(order as isize + 1) as usize])}));
    }
    let ids = prompt.lines().filter(|line| line.contains("(1 to 10)")).filter_map(|line| line.split(' ').nth(1));
    let versions = [("skill", ""), ("version-A", "A"), ("version-B", "B")];
    let items = ids.flat_map(|id| {
        versions.into_iter().filter_map(move |(label, version)| {
            let evidence = [json!({"line": 2, "quote": "name:", "note": "Seen."})];
            Some(json!({"id": id, "version": version, "score": 6 + count(label)?, "evidence": evidence}))
        })
    });
    (verb == "score").then(|| json!({"items": Vec::from_iter(items)}))
}

fn play(act: &str) {
    let finish = |subtype: &str, text: &str| {
        let usage = json!({"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 5});
        let result = json!({"type": "result", "subtype": subtype, "is_error": subtype != "success", "result": text,
                            "total_cost_usd": 0.25, "duration_ms": 1500, "usage": usage});
        println!("{result}");
    };
    let load = |skill: &str| {
        let block = json!({"type": "tool_use", "name": "Skill", "input": {"skill": skill}});
        println!("{}", json!({"type": "assistant", "message": {"id": "1", "content": [block]}}));
    };
    match act.split_once(':').unwrap_or((act, "")) {
        ("say", text) => finish("success", text),
        ("write", file) => {
            let (path, text) = file.split_once('=').unwrap();
            fs::create_dir_all(Path::new(".").join(path).parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
            finish("success", "Done.");
        }
        ("fire", _) => play("load:pdf-tool"),
        ("load", skills) => {
            skills.split(',').for_each(load);
            finish("error_max_turns", "");
            process::exit(1);
        }
        ("stream", name) => {
            let path = format!("{}/tests/live/streams/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
            print!("{}", fs::read_to_string(path).unwrap());
        }
        ("fire-then-hang", _) => {
            load("pdf-tool");
            play("hang");
        }
        ("hang" | "die", _) => {
            // It inherits our pipes, as a real descendant does.
            let mut descendant =
                process::Command::new(env::current_exe().unwrap()).arg("--descendant").spawn().unwrap();
            if act == "die" {
                eprintln!("out of\nmemory");
                process::exit(137);
            }
            descendant.wait().unwrap();
        }
        ("recite", _) => {
            let files = project_files();
            let skill = files.as_object().unwrap().iter().find(|(path, _)| path.ends_with("/SKILL.md")).unwrap().1;
            finish("success", skill.as_str().unwrap());
        }
        ("pause", _) => {
            let home = env::current_exe().unwrap().with_file_name("");
            fs::write(home.join("paused"), "").unwrap();
            while home.exists() && !home.join("resume").exists() {
                thread::sleep(Duration::from_millis(20));
            }
        }
        ("mute", _) => {}
        _ => panic!("unknown act {act}"),
    }
}

/// Holds a lock for as long as it lives, which lets a test see whether it was killed.
fn stay_alive(home: &Path) {
    let file = File::options().write(true).open(ticket(&home.join("descendants")).1).unwrap();
    file.lock().unwrap();
    thread::sleep(Duration::from_secs(120));
}

/// Claims the next free number in a folder, even among concurrent processes.
fn ticket(folder: &Path) -> (usize, PathBuf) {
    fs::create_dir_all(folder).unwrap();
    let mut candidates =
        (fs::read_dir(folder).unwrap().count()..).map(|count| (count, folder.join(format!("{count:04}"))));
    candidates.find(|(_, path)| File::create_new(path).is_ok()).unwrap()
}

fn project_files() -> Value {
    let files = walkdir::WalkDir::new(".").sort_by_file_name().into_iter().flatten();
    let named = |entry: walkdir::DirEntry| {
        Some((entry.path().to_str()?[2..].replace('\\', "/"), fs::read_to_string(entry.path()).ok()?))
    };
    files.filter(|entry| entry.file_type().is_file()).filter_map(named).collect()
}
