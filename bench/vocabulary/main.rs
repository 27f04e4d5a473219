//! Measures `skill_lsp::vocabulary` on public skills. `docs/estimate.md` explains the figures.
#![allow(clippy::print_stdout)]

mod accusations;
mod baseline;
mod corpus;
mod fit;
mod rarities;
mod siblings;
mod speed;
mod stuffed;
mod triggers;

use std::path::Path;

use anyhow::{Result, bail};

use crate::corpus::Half;

const USAGE: &str = "usage: cargo bench --bench vocabulary -- estimate|fit|rarities|names|speed SHARED_FOLDER
       cargo bench --bench vocabulary -- checks|findings SKILLS_FOLDER
       cargo bench --bench vocabulary -- triggers FILE.jsonl";

fn main() -> Result<()> {
    // Cargo adds `--bench`.
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [command, path] = &arguments[..] else { bail!(USAGE) };
    let path = Path::new(path);
    match command.as_str() {
        "checks" | "findings" => {
            let skills = corpus::read(path)?;
            let skills = Vec::from_iter(&skills);
            let findings =
                [accusations::measure(&skills), siblings::measure(&skills), siblings::measure_invented_pairs()]
                    .concat();
            if command == "findings" {
                println!("\n{}", findings.join("\n"));
            }
        }
        "estimate" => triggers::measure_shared(path, &corpus::load(path)?)?,
        "triggers" => triggers::measure(&triggers::read_lines(path)?, &[]),
        "fit" => fit::print(&triggers::read_lines(&path.join(triggers::SHARED_SETS))?),
        "rarities" | "names" => {
            let corpus = corpus::load(path)?;
            let skills: Vec<_> = corpus.iter().filter(|skill| Half::of(skill.owner()) == Half::Tuning).collect();
            print!("{}", if command == "names" { rarities::names(&skills) } else { rarities::table(&skills) });
        }
        "speed" => speed::measure(&corpus::load(path)?),
        _ => bail!(USAGE),
    }
    Ok(())
}

/// Prints how many of `outcomes` are true.
fn print_share(label: &str, outcomes: impl IntoIterator<Item = bool>) {
    let (hits, all) = outcomes.into_iter().fold((0, 0_u32), |(hits, all), hit| (hits + u32::from(hit), all + 1));
    println!("{label:<52} {:5.1}%  {hits} of {all}", 100.0 * f64::from(hits) / f64::from(all.max(1)));
}
