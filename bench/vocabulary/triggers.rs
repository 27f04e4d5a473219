//! The estimate against the labels of the skills' own authors.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use skill_lsp::vocabulary::{Topic, estimate};

use crate::corpus::{Half, Skill};
use crate::print_share;

#[derive(Deserialize)]
struct TriggerSet {
    repo: String,
    path: String,
    name: String,
    description: String,
    queries: Vec<Query>,
}

#[derive(Deserialize)]
struct Query {
    query: String,
    should_trigger: bool,
}

#[derive(Deserialize)]
struct Route {
    repo: String,
    query: String,
    path: Option<String>,
}

pub fn measure(shared: &Path, half: Half, corpus: &[Skill]) -> Result<()> {
    let mut sets: Vec<TriggerSet> = read_lines(&shared.join("data/triggers.jsonl"))?;
    sets.retain(|set| Half::of(owner(&set.repo)) == half);
    println!("estimate, each skill alone");
    print_accuracy(&sets, &[]);
    println!("estimate, with the siblings that the corpus holds");
    print_accuracy(&sets, corpus);

    let routes: Vec<Route> = read_lines(&shared.join("data/routing.jsonl"))?;
    let routes: Vec<_> = routes.iter().filter(|route| Half::of(owner(&route.repo)) == half).collect();
    for routes in routes.chunk_by(|a, b| a.repo == b.repo) {
        let outcomes = routes.iter().filter_map(|route| is_routed_right(route, corpus));
        print_share(&format!("routing top-1: {}", routes[0].repo), outcomes);
    }
    Ok(())
}

fn print_accuracy(sets: &[TriggerSet], corpus: &[Skill]) {
    let mut owners = BTreeMap::<_, Vec<_>>::new();
    for set in sets {
        let path = corpus_path(&set.repo, &set.path);
        let siblings = corpus.iter().filter(|skill| skill.root() == path.ancestors().nth(2) && skill.path != path);
        let siblings: Vec<_> = siblings.map(Skill::topic).collect();
        let (topic, siblings) = (Topic::new(&set.name, &set.description), Vec::from_iter(&siblings));
        let scores =
            set.queries.iter().map(|query| (query.should_trigger, estimate(&query.query, &topic, &siblings).score));
        owners.entry(owner(&set.repo)).or_default().extend(scores);
    }
    let figures: Vec<_> = owners.values().map(|scores| auc_and_balanced_accuracy(scores)).collect();
    for ((owner, scores), [auc, accuracy]) in owners.iter().zip(&figures) {
        println!("  {owner:<24} {:4} queries  AUC {auc:.3}  balanced accuracy {accuracy:.3}", scores.len());
    }
    let [auc, accuracy] = [0, 1].map(|column| mean(figures.iter().map(|figures| figures[column])));
    println!("  {:<38} AUC {auc:.3}  balanced accuracy {accuracy:.3}", format!("mean of {} owners", figures.len()));
}

/// Whether the expected skill alone scores highest in its repository. A query that expects no skill has no answer.
fn is_routed_right(route: &Route, corpus: &[Skill]) -> Option<bool> {
    let expected = corpus_path(&route.repo, route.path.as_ref()?);
    let skills: Vec<_> = corpus.iter().filter(|skill| expected.starts_with(&skill.repository)).collect();
    let topics: Vec<_> = skills.iter().map(|skill| skill.topic()).collect();
    let score = |own: usize| {
        let siblings: Vec<_> = topics[..own].iter().chain(&topics[own + 1..]).collect();
        estimate(&route.query, &topics[own], &siblings).score
    };
    let own = skills.iter().position(|skill| skill.path == expected).expect("the corpus holds every routed skill");
    let own_score = score(own);
    Some((0..skills.len()).all(|rival| rival == own || score(rival) < own_score))
}

/// The archive keeps `.claude` as `claude`.
fn corpus_path(repo: &str, path: &str) -> PathBuf {
    Path::new(&repo.replace('/', "--")).join(path.replace(".claude/", "claude/"))
}

fn auc_and_balanced_accuracy(scores: &[(bool, f64)]) -> [f64; 2] {
    let labelled = |label| scores.iter().filter(move |score| score.0 == label).map(|score| score.1);
    let wins = |yes: f64| labelled(false).map(move |no| if yes == no { 0.5 } else { f64::from(yes > no) });
    let recall = |label| mean(labelled(label).map(|score| f64::from((score >= 0.5) == label)));
    [mean(labelled(true).flat_map(wins)), recall(true).midpoint(recall(false))]
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn owner(repo: &str) -> &str {
    repo.split('/').next().unwrap_or(repo)
}

fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    std::fs::read_to_string(path)?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}
