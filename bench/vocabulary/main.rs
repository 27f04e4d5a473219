//! Measures `skill_lsp::vocabulary` on public skills. `docs/estimate.md` explains the figures.
#![allow(clippy::print_stdout)]

mod accusations;
mod corpus;
mod rarities;
mod siblings;
mod speed;
mod stuffed;
mod triggers;

use std::path::Path;

use anyhow::{Result, bail};

use crate::corpus::Half;

const USAGE: &str = "usage: cargo bench --bench vocabulary -- SHARED_FOLDER tuning|held-out|rarities|speed [--list]";

fn main() -> Result<()> {
    // Cargo adds `--bench`.
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let (shared, command, lists) = match arguments[..] {
        [shared, command] => (Path::new(shared), command, false),
        [shared, command, "--list"] => (Path::new(shared), command, true),
        _ => bail!(USAGE),
    };
    let corpus = corpus::load(shared)?;
    let skills_of = |half| corpus.iter().filter(|skill| Half::of(skill.owner()) == half).collect::<Vec<_>>();
    match command {
        "tuning" | "held-out" => {
            let half = if command == "tuning" { Half::Tuning } else { Half::HeldOut };
            let skills = skills_of(half);
            let findings =
                [accusations::measure(&skills), siblings::measure(&skills), siblings::measure_invented_pairs()]
                    .concat();
            triggers::measure(shared, half, &corpus)?;
            if lists {
                println!("\n{}", findings.join("\n"));
            }
        }
        "rarities" => print!("{}", rarities::table(&skills_of(Half::Tuning))),
        "speed" => speed::measure(&corpus),
        _ => bail!(USAGE),
    }
    Ok(())
}

/// Prints how many of `outcomes` are true.
fn print_share(label: &str, outcomes: impl IntoIterator<Item = bool>) {
    let (hits, all) = outcomes.into_iter().fold((0, 0_u32), |(hits, all), hit| (hits + u32::from(hit), all + 1));
    println!("{label:<52} {:5.1}%  {hits} of {all}", 100.0 * f64::from(hits) / f64::from(all.max(1)));
}
