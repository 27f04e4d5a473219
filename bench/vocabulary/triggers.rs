//! The estimate against the labels of the skills' own authors.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use skill_lsp::syntax::prose;
use skill_lsp::vocabulary::{Topic, estimate};

use crate::corpus::Skill;
use crate::{baseline, print_share};

pub const SHARED_SETS: &str = "data/triggers.jsonl";

#[derive(Deserialize)]
pub struct TriggerSet {
    repo: String,
    path: String,
    pub name: String,
    pub description: String,
    pub queries: Vec<Query>,
}

impl TriggerSet {
    pub fn owner(&self) -> &str {
        self.repo.split('/').next().unwrap_or_default()
    }

    pub fn first_sentence(&self) -> &str {
        prose::sentences(&self.description).first().map_or("", |first| &self.description[*first])
    }
}

#[derive(Deserialize)]
pub struct Query {
    pub query: String,
    pub should_trigger: bool,
}

#[derive(Deserialize)]
struct Route {
    repo: String,
    query: String,
    path: Option<String>,
}

pub fn measure_shared(shared: &Path, corpus: &[Skill]) -> Result<()> {
    measure(&read_lines(&shared.join(SHARED_SETS))?, corpus);
    let routes: Vec<Route> = read_lines(&shared.join("data/routing.jsonl"))?;
    for routes in routes.chunk_by(|a, b| a.repo == b.repo) {
        let outcomes = routes.iter().filter_map(|route| is_routed_right(route, corpus));
        print_share(&format!("routing top-1: {}", routes[0].repo), outcomes);
    }
    Ok(())
}

/// Siblings are taken from `corpus`.
pub fn measure(sets: &[TriggerSet], corpus: &[Skill]) {
    let mut owners = BTreeMap::<_, Vec<_>>::new();
    for set in sets {
        let path = corpus_path(&set.repo, &set.path);
        let siblings = corpus.iter().filter(|skill| skill.root() == path.ancestors().nth(2) && skill.path != path);
        let siblings: Vec<_> = siblings.map(Skill::topic).collect();
        let siblings = Vec::from_iter(&siblings);
        let [topic, short] = [&set.description, set.first_sentence()].map(|text| Topic::new(&set.name, text));
        owners.entry(set.owner()).or_default().extend(set.queries.iter().map(|Query { query, should_trigger }| {
            let scores = [
                baseline::score(query, &set.name, &set.description),
                estimate(query, &topic, &[]).score,
                estimate(query, &topic, &siblings).score,
                estimate(query, &short, &[]).score,
            ];
            (*should_trigger, scores)
        }));
    }
    print_accuracy(["baseline", "skill alone", "with siblings", "first sentence"], &owners);
}

/// Takes each owner's labels, each with a score for every method.
pub fn print_accuracy<const N: usize>(methods: [&str; N], owners: &BTreeMap<&str, Vec<(bool, [f64; N])>>) {
    let print_row = |label: &str, count: usize, figures: [[f64; 2]; N]| {
        println!("{label:<26}{count:5}{}", figures.map(|[auc, accuracy]| format!("{auc:10.3} {accuracy:.3}")).concat());
    };
    println!("{:<31}{}", "AUC and balanced accuracy", methods.map(|method| format!("{method:>16}")).concat());
    let mut rows = Vec::new();
    for (owner, queries) in owners {
        let scores = |method: usize| queries.iter().map(|(label, scores)| (*label, scores[method])).collect::<Vec<_>>();
        let figures = std::array::from_fn(|method| auc_and_balanced_accuracy(&scores(method)));
        print_row(owner, queries.len(), figures);
        rows.push(figures);
    }
    let means = std::array::from_fn(|method| [0, 1].map(|column| mean(rows.iter().map(|row| row[method][column]))));
    print_row(&format!("mean of {} owners", rows.len()), owners.values().map(Vec::len).sum(), means);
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

pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    std::fs::read_to_string(path)?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}
