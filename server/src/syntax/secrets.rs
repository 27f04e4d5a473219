//! Finds credentials by their issuers' fixed formats, and masks them for output.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::{Span, prose};

pub struct Secret {
    pub span: Span,
    pub format: &'static Format,
}

pub struct Format {
    prefix: &'static str,
    /// The least number of characters after the prefix.
    length: usize,
    pub kind: &'static str,
    /// The environment variable that usually holds it.
    pub variable: &'static str,
}

const fn format(prefix: &'static str, length: usize, kind: &'static str, variable: &'static str) -> Format {
    Format { prefix, length, kind, variable }
}

const PRIVATE_KEY: &str = "PRIVATE KEY-----";

static FORMATS: [Format; 19] = [
    format("sk-ant-", 32, "an Anthropic API key", "ANTHROPIC_API_KEY"),
    format("sk-proj-", 32, "an OpenAI API key", "OPENAI_API_KEY"),
    format("sk-", 32, "an API key", "API_KEY"),
    format("ghp_", 36, "a GitHub token", "GITHUB_TOKEN"),
    format("gho_", 36, "a GitHub token", "GITHUB_TOKEN"),
    format("ghs_", 36, "a GitHub token", "GITHUB_TOKEN"),
    format("github_pat_", 40, "a GitHub token", "GITHUB_TOKEN"),
    format("glpat-", 20, "a GitLab token", "GITLAB_TOKEN"),
    format("AKIA", 16, "an AWS access key", "AWS_ACCESS_KEY_ID"),
    format("AIza", 35, "a Google API key", "GOOGLE_API_KEY"),
    format("xoxb-", 24, "a Slack token", "SLACK_TOKEN"),
    format("xoxp-", 24, "a Slack token", "SLACK_TOKEN"),
    format("sk_live_", 20, "a Stripe key", "STRIPE_API_KEY"),
    format("rk_live_", 20, "a Stripe key", "STRIPE_API_KEY"),
    format("npm_", 36, "an npm token", "NPM_TOKEN"),
    format("hf_", 34, "a Hugging Face token", "HF_TOKEN"),
    format("nvapi-", 40, "an NVIDIA API key", "NVIDIA_API_KEY"),
    format("pypi-AgE", 40, "a PyPI token", "PYPI_TOKEN"),
    format(PRIVATE_KEY, 60, "a private key", "PRIVATE_KEY"),
];

static PREFIXES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let prefixes = FORMATS.iter().map(|format| format.prefix);
    AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(prefixes).expect("a few short patterns")
});

pub fn find(text: &str) -> Vec<Secret> {
    let mut secrets = Vec::new();
    let mut resume = 0;
    for found in PREFIXES.find_iter(text) {
        let format = &FORMATS[found.pattern().as_usize()];
        if found.start() < resume || text[..found.start()].ends_with(|c: char| c.is_ascii_alphanumeric()) {
            continue;
        }
        let rest = &text[found.end()..];
        let is_key_block = format.prefix == PRIVATE_KEY;
        let tail = if is_key_block { key_block(rest) } else { token(rest) };
        let tail_span = Span::of(tail, text);
        resume = tail_span.end;
        if tail.len() >= format.length && looks_random(tail) {
            let start = if is_key_block { tail_span.start } else { found.start() };
            secrets.push(Secret { span: Span::new(start, tail_span.end), format });
        }
    }
    secrets
}

/// The text with every secret crossed out. Lengths, line breaks and YAML validity stay, so ranges still hold.
pub fn masked(text: &str) -> Cow<'_, str> {
    let mut result = Cow::Borrowed(text);
    for Secret { span, .. } in find(text) {
        let crosses = text[span].replace(|c: char| !c.is_ascii_whitespace(), "x");
        result.to_mut().replace_range(span.range(), &crosses);
    }
    result
}

fn token(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_')).next().unwrap_or_default()
}

/// The Base64 lines after a PEM header.
fn key_block(text: &str) -> &str {
    let is_base64 = |line: &&str| line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=\\".contains(&byte));
    let block = text.split("-----").next().unwrap_or_default().trim();
    let last = block.lines().map(str::trim).take_while(is_base64).last();
    &block[..last.map_or(0, |line| Span::of(line, block).end)]
}

/// Documentation keys are made of repeats, runs such as `1234` and words such as `EXAMPLE`.
fn looks_random(tail: &str) -> bool {
    let lower = prose::after(tail, 0, 200).to_ascii_lowercase();
    let bytes = lower.as_bytes();
    let is_patterned = bytes
        .windows(6)
        .any(|run| run.windows(2).all(|pair| pair[0] == pair[1]) || run.windows(2).all(|pair| pair[0] + 1 == pair[1]));
    let is_named =
        ["example", "your", "dummy", "placeholder", "redacted", "xxxx"].iter().any(|word| lower.contains(word));
    let longest_run = tail.split(['-', '_']).map(str::len).max().unwrap_or(0);
    let classes = [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase];
    let class_count = classes.iter().filter(|is_in_class| tail.as_bytes().iter().any(is_in_class)).count();
    longest_run >= 14 && (class_count >= 2 || tail.len() == 16) && !is_patterned && !is_named
}
