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
    shape: Shape,
    /// The least number of characters after the prefix.
    length: usize,
    pub kind: &'static str,
    /// The environment variable that usually holds it.
    pub variable: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// The prefix is the start of the secret.
    Token,
    /// The prefix is a name, and the secret is its value.
    Value,
    /// The prefix is a URL's scheme.
    Password,
    /// The prefix ends a PEM header.
    KeyBlock,
}

const fn format(
    prefix: &'static str,
    shape: Shape,
    length: usize,
    kind: &'static str,
    variable: &'static str,
) -> Format {
    Format { prefix, shape, length, kind, variable }
}

static FORMATS: &[Format] = &[
    format("sk-ant-", Shape::Token, 32, "an Anthropic API key", "ANTHROPIC_API_KEY"),
    format("sk-proj-", Shape::Token, 32, "an OpenAI API key", "OPENAI_API_KEY"),
    format("sk-", Shape::Token, 32, "an API key", "API_KEY"),
    format("ghp_", Shape::Token, 36, "a GitHub token", "GITHUB_TOKEN"),
    format("gho_", Shape::Token, 36, "a GitHub token", "GITHUB_TOKEN"),
    format("ghs_", Shape::Token, 36, "a GitHub token", "GITHUB_TOKEN"),
    format("github_pat_", Shape::Token, 40, "a GitHub token", "GITHUB_TOKEN"),
    format("glpat-", Shape::Token, 20, "a GitLab token", "GITLAB_TOKEN"),
    format("AKIA", Shape::Token, 16, "an AWS access key", "AWS_ACCESS_KEY_ID"),
    format("AIza", Shape::Token, 35, "a Google API key", "GOOGLE_API_KEY"),
    format("xoxb-", Shape::Token, 24, "a Slack token", "SLACK_TOKEN"),
    format("xoxp-", Shape::Token, 24, "a Slack token", "SLACK_TOKEN"),
    format("sk_live_", Shape::Token, 20, "a Stripe key", "STRIPE_API_KEY"),
    format("rk_live_", Shape::Token, 20, "a Stripe key", "STRIPE_API_KEY"),
    format("npm_", Shape::Token, 36, "an npm token", "NPM_TOKEN"),
    format("hf_", Shape::Token, 34, "a Hugging Face token", "HF_TOKEN"),
    format("nvapi-", Shape::Token, 40, "an NVIDIA API key", "NVIDIA_API_KEY"),
    format("pypi-AgE", Shape::Token, 40, "a PyPI token", "PYPI_TOKEN"),
    format("SECRET_ACCESS_KEY", Shape::Value, 40, "an AWS secret key", "AWS_SECRET_ACCESS_KEY"),
    format("secret_access_key", Shape::Value, 40, "an AWS secret key", "AWS_SECRET_ACCESS_KEY"),
    format("API_KEY", Shape::Value, 32, "an API key", "API_KEY"),
    format("api_key", Shape::Value, 32, "an API key", "API_KEY"),
    format("apiKey", Shape::Value, 32, "an API key", "API_KEY"),
    format("Bearer ", Shape::Value, 32, "a bearer token", "API_TOKEN"),
    format("AccountKey", Shape::Value, 60, "an Azure storage key", "AZURE_STORAGE_KEY"),
    format("hooks.slack.com/services/", Shape::Value, 40, "a Slack webhook", "SLACK_WEBHOOK_PATH"),
    format("postgres://", Shape::Password, 14, "a database password", "DATABASE_PASSWORD"),
    format("postgresql://", Shape::Password, 14, "a database password", "DATABASE_PASSWORD"),
    format("mysql://", Shape::Password, 14, "a database password", "DATABASE_PASSWORD"),
    format("mongodb+srv://", Shape::Password, 14, "a database password", "DATABASE_PASSWORD"),
    format("PRIVATE KEY-----", Shape::KeyBlock, 60, "a private key", "PRIVATE_KEY"),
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
        let lead = prose::before(text, found.start(), 3);
        let follows_escape = lead.ends_with("\\n") || lead.starts_with('%');
        if found.start() < resume || lead.ends_with(|c: char| c.is_ascii_alphanumeric()) && !follows_escape {
            continue;
        }
        let rest = &text[found.end()..];
        let tail = match format.shape {
            Shape::Token => run(rest, "-_"),
            Shape::Value => run(rest.trim_start_matches(['"', '\'', ' ', ':', '=']), "-_+/="),
            Shape::Password => password(rest),
            Shape::KeyBlock => key_block(rest),
        };
        let tail_span = Span::of(tail, text);
        // A value with an issuer's own prefix is better named by that.
        if format.shape == Shape::Value
            && PREFIXES.find(prose::after(tail, 0, 12)).is_some_and(|inner| inner.start() == 0)
        {
            continue;
        }
        resume = tail_span.end;
        if tail.len() >= format.length && looks_random(tail) {
            let start = if format.shape == Shape::Token { found.start() } else { tail_span.start };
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

fn run<'a>(text: &'a str, punctuation: &str) -> &'a str {
    &text[..text.find(|c: char| !c.is_ascii_alphanumeric() && !punctuation.contains(c)).unwrap_or(text.len())]
}

/// From `user:password@host`.
fn password(address: &str) -> &str {
    let password = address[run(address, "-_.").len()..].strip_prefix(':').map(|rest| run(rest, "-_%!+="));
    password.filter(|password| address[Span::of(password, address).end..].starts_with('@')).unwrap_or(&address[..0])
}

/// The Base64 lines after a PEM header, also in a quotation or a string.
fn key_block(text: &str) -> &str {
    let block = prose::after(text, 0, 16 * 1024).split("-----").next().unwrap_or_default();
    let lines = block.split_ascii_whitespace().filter(|line| *line != ">");
    let mut lines = lines.take_while(|line| run(line, "+/=\\").len() == line.len());
    let Some(first) = lines.next().filter(|first| first.len() >= 40) else { return &text[..0] };
    &block[Span::of(first, block).start..Span::of(lines.last().unwrap_or(first), block).end]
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
    let longest_run = tail.split(['-', '_', '/']).map(str::len).max().unwrap_or(0);
    let classes = [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase];
    let class_count = classes.iter().filter(|is_in_class| tail.as_bytes().iter().any(is_in_class)).count();
    longest_run >= 12
        && (class_count >= 2 && tail.contains(|c: char| c.is_ascii_digit())
            || tail.len() == 16 && tail.bytes().all(|byte| byte.is_ascii_uppercase()))
        && !is_patterned
        && !is_named
}
