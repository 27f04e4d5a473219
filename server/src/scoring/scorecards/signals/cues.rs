//! The phrase lists. A passage is scanned once for all of them.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::syntax::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Hedge,
    Filler,
    Rule,
    Prohibition,
    Reason,
    Condition,
    Failure,
    Unusual,
    Recovery,
    Verb,
    Risky,
    Confirmation,
    TradeOff,
    Unbounded,
    Unclear,
    Bound,
    Boast,
    Gain,
    Sourced,
    SecondPerson,
    Input,
    Output,
    Artefact,
    AsksForContext,
    Example,
}

/// Lower case, split at commas. A closing `*` allows any ending.
const LISTS: [(Cue, &str); 25] = [
    (
        Cue::Hedge,
        "consider, you might, you may want, you could, perhaps, maybe, it is suggested, as appropriate, as needed, \
         where appropriate, if appropriate, depending on the situation, use your judgement, use your judgment, \
         use your best judg*, as you see fit, flexibly, 建议, 可以考虑, 根据情况, 灵活把握, 视情况而定",
    ),
    (
        Cue::Filler,
        "in other words, simply put, put simply, in summary, to summarize, to summarise, to sum up, in conclusion, \
         worth noting, worth mentioning, needless to say, goes without saying, important to note, important to remember, \
         important to understand, it should be noted, please note, as you know, as you may know, as we all know, \
         as mentioned, as previously mentioned, as stated above, at the end of the day, in this section, \
         this section describes, this section explains, this section covers, generally speaking, basically, \
         keep in mind, bear in mind, all things considered, as a matter of fact, that being said, in today's, \
         first and foremost, last but not least, lorem ipsum dolor, 说白了, 换句话说, 综上",
    ),
    (Cue::Rule, "must, never, always, do not, don't"),
    (Cue::Prohibition, "never, do not, don't, must not, avoid, forbidden, prohibited, not allowed"),
    (
        Cue::Reason,
        "because, since, so, otherwise, or else, to avoid, to prevent, to keep, to ensure, prevent*, cause*, why, \
         reason*, leads to, lead to, results in, which means, ensures, breaks, would, will fail, as it, as they, \
         risks, —, it's, it is, they are, they're, it will, they will",
    ),
    (Cue::Condition, "if, when, whenever, unless, in case, on failure, on error, should it"),
    (
        Cue::Failure,
        "fail*, error*, missing, not found, unavailable, not available, not installed, invalid, timeout*, times out, \
         timed out, crash*, denied, rejected, cannot, can't, unable, does not exist, doesn't exist, broken, breaks, \
         corrupt*, malformed, conflict*, non-zero, nonzero, exception*, unreachable, expired, stuck, hangs, absent, \
         does not work, doesn't work, goes wrong, blocked, refuses",
    ),
    (
        Cue::Unusual,
        "empty, ambiguous, unclear, unknown, unsure, too large, too long, too many, exceed*, already, duplicate*, no, \
         none, not, doesn't, isn't, more than, multiple, unsupported, stale",
    ),
    (Cue::Recovery, "fall back, falls back, fallback, retry, roll back, recover*, escalat*, last resort, workaround"),
    (
        Cue::Verb,
        "abort, add, analyse, analyze, apply, ask, assess, assign, build, calculate, call, capture, check, choose, \
         classify, clean, click, clone, collect, commit, compare, compile, compute, configure, confirm, connect, \
         continue, convert, copy, create, decide, define, delete, deploy, describe, design, detect, determine, \
         discover, document, download, draft, edit, enable, ensure, evaluate, execute, explain, explore, export, \
         extract, fetch, fill, filter, find, fix, flag, follow, format, gather, generate, get, give, group, identify, \
         implement, import, include, inform, initialize, inspect, install, invoke, keep, launch, list, load, locate, \
         log, look, make, map, mark, measure, merge, monitor, move, name, note, offer, open, parse, pass, pick, plan, \
         prepare, present, print, prioritize, proceed, produce, propose, provide, publish, pull, push, put, query, \
         rank, re-run, read, recommend, record, reduce, remove, render, repeat, replace, report, reproduce, rerun, \
         research, resolve, restart, retry, return, review, rewrite, round, run, save, say, scale, scan, score, search, \
         select, send, set, show, skip, sort, split, start, state, stop, submit, suggest, summarise, summarize, switch, \
         tell, test, trace, track, treat, try, understand, update, upload, use, validate, verify, wait, warn, write",
    ),
    (Cue::Risky, "delete, overwrite, push, force-push, deploy, publish, send, pay, purge, wipe, destroy, erase"),
    (
        Cue::Confirmation,
        "ask the user, ask before, ask first, ask for confirmation, confirm with, confirm before, user confirm*, \
         confirmation, approval, approves, user agrees, wait for the user, permission first, consent, go-ahead",
    ),
    (
        Cue::TradeOff,
        "trade-off*, tradeoff*, trade off, at the cost of, at the expense of, downside*, drawback*, pros, versus, vs, \
         alternatively, alternative, alternatives, but slower, but costs",
    ),
    (Cue::Unbounded, "appropriate, appropriately, reasonable, good, some, many, various, several, enough, properly"),
    (Cue::Unclear, "appropriate, relevant, suitable, as needed, as necessary, if necessary, if needed, etc, and so on"),
    (Cue::Bound, "how many, as many, at least, at most, up to, such as, enough to, enough that, good example*"),
    (
        Cue::Boast,
        "the fastest, the most powerful, the most popular, the most accurate, best-in-class, world-class, \
         industry-leading, state-of-the-art, cutting-edge, studies show, research shows, proven to, \
         revolutionary, battle-tested",
    ),
    (
        Cue::Gain,
        "faster, slower, cheaper, saves, savings, reduces, reduction, increases, improves, improvement, boosts, cuts, \
         higher, fewer, more likely, better, of users, of people, of cases, of the time, of all, of teams, of bugs",
    ),
    (
        Cue::Sourced,
        "about, around, roughly, approximately, approx, estimate*, typical*, usually, often, may, can, could, ~, up to, \
         according to, source*, measured, benchmark*, et al, e.g, example, target*, aim, goal, if, when, threshold, http*",
    ),
    (Cue::SecondPerson, "you should, you can, you need"),
    (Cue::Input, "input*, argument*, parameter*, prerequisite*"),
    (Cue::Output, "output*, produce*, return*, deliver*, result*, report, save*, write*"),
    (Cue::Artefact, "report, checklist, table, file, summary, plan, document, diagram, json, csv, markdown"),
    (
        Cue::AsksForContext,
        "ask, clarify, if the user, when the user, depending on, depends on, if they, if the project",
    ),
    (Cue::Example, "example*, sample*, e.g, for instance"),
];

struct Pattern {
    cue: Cue,
    allows_ending: bool,
}

static FINDER: LazyLock<(AhoCorasick, Vec<Pattern>)> = LazyLock::new(|| {
    let entries = LISTS.iter().flat_map(|&(cue, list)| {
        list.split(", ")
            .map(move |text| (text.trim_end_matches('*'), Pattern { cue, allows_ending: text.ends_with('*') }))
    });
    let (texts, patterns): (Vec<_>, _) = entries.unzip();
    (AhoCorasick::new(texts).expect("a few hundred short patterns"), patterns)
});

/// The cues in a lower-case text, ordered by where they end.
pub fn find(text: &str) -> Vec<(Cue, Span)> {
    let (finder, patterns) = &*FINDER;
    let bytes = text.as_bytes();
    let joins = |inner: usize, outer: Option<&u8>| {
        bytes[inner].is_ascii_alphanumeric()
            && outer.is_some_and(|outer| outer.is_ascii_alphanumeric() || matches!(outer, b'-' | b'/'))
    };
    let hits = finder.find_overlapping_iter(text).filter_map(|found| {
        let pattern = &patterns[found.pattern().as_usize()];
        let is_whole = !joins(found.start(), bytes[..found.start()].last())
            && (pattern.allows_ending || !joins(found.end() - 1, bytes.get(found.end())));
        is_whole.then(|| (pattern.cue, found.range().into()))
    });
    hits.collect()
}
