//! The time that each function takes on a public skill.

use std::hint::black_box;
use std::time::Instant;

use skill_lsp::vocabulary::{SplitText, TopicIndex, is_english, mismatch, rarity, stuffing};

use crate::corpus::Skill;

const ROUNDS: usize = 9;

pub fn measure(corpus: &[Skill]) {
    println!("{:<40} {:8.1} µs", "first use", microseconds(|| rarity("tables")));
    print_times("SplitText::new", corpus, |skill| SplitText::new(&skill.description));
    print_times("is_english(body)", corpus, |skill| is_english(&skill.body));
    let split: Vec<_> = corpus.iter().map(|skill| (skill, SplitText::new(&skill.description))).collect();
    print_times("stuffing", &split, |(_, description)| stuffing(description));
    print_times("mismatch", &split, |(skill, description)| mismatch(&skill.name, description, &skill.body));
    print_times("Topic::new", corpus, |skill| skill.topic());
    let topics: Vec<_> = corpus.iter().map(|skill| skill.topic()).collect();
    for count in [20, 1_000, 10_000] {
        let siblings: Vec<_> = topics.iter().cycle().take(count).cloned().collect();
        let start = Instant::now();
        let index = TopicIndex::new(siblings);
        println!("{:<40} {:8.1} µs", format!("TopicIndex::new, {count} siblings"), start.elapsed().as_secs_f64() * 1e6);
        print_times(&format!("collisions, {count} siblings"), &topics, |topic| index.collisions(topic, None));
    }
    let index = TopicIndex::new(vec![topics[0].clone(); 10_000]);
    print_times("collisions, 10000 copies of one", &topics[..1], |topic| index.collisions(topic, Some(0)));
}

/// Each input counts with its quickest round, which leaves out the time lost to other programs.
fn print_times<I, O>(label: &str, inputs: &[I], run: impl Fn(&I) -> O) {
    let mut times = vec![f64::MAX; inputs.len()];
    for _ in 0..ROUNDS {
        for (time, input) in times.iter_mut().zip(inputs) {
            *time = time.min(microseconds(|| run(input)));
        }
    }
    times.sort_by(f64::total_cmp);
    println!(
        "{label:<40} {:8.1} µs median, {:.1} at the 99th percentile",
        times[times.len() / 2],
        times[times.len() * 99 / 100]
    );
}

fn microseconds<O>(run: impl FnOnce() -> O) -> f64 {
    let start = Instant::now();
    black_box(run());
    start.elapsed().as_secs_f64() * 1e6
}
