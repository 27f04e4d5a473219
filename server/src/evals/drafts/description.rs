use serde::Serialize;
use serde_json::json;

use super::{Writer, introduction};
use crate::evals::claude::{Failure, Fault, Question, Runner, Stop};
use crate::evals::trigger::Subject;
use crate::syntax::yaml;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Proposal {
    /// One line, within the budget.
    pub description: String,
    pub rationale: String,
}

/// One try at a description: a call, and a second one if the answer had to be shortened.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub raw_answers: Vec<String>,
    pub result: Result<Proposal, Rejection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Rejection {
    #[error("the model did not answer in time")]
    Timeout,
    #[error("the answer did not hold exactly one JSON object with a description")]
    InvalidOutput,
    #[error("the description was still over the character budget after shortening")]
    LengthLimit,
}

/// One rewrite, with no eval behind it. `advice` is anything known to be wrong, such as findings or failing queries;
/// it may be empty. Asking again gives a new answer. [`Subject::edit_for`] turns the result into an edit.
pub async fn rewrite_description(
    runner: &Runner,
    subject: &Subject,
    advice: &str,
    writer: &Writer,
) -> Result<Proposal, Stop> {
    runner.stage("Rewriting the description");
    let prompt = description_prompt(subject, &subject.description, advice, writer);
    let last = propose_description(runner, writer, &prompt, None).await?.pop();
    let result = last.map_or(Err(Rejection::InvalidOutput), |attempt| attempt.result);
    result.map_err(|rejection| Stop::Unusable(format!("no usable rewrite after two tries: {rejection}")))
}

pub fn description_prompt(subject: &Subject, current: &str, feedback: &str, writer: &Writer) -> String {
    let feedback = if feedback.is_empty() { String::new() } else { format!("<feedback>\n{feedback}\n</feedback>\n\n") };
    format!(
        "{}\n\n{feedback}Write a better description for this skill.\n\
         - One to four sentences and at most {} characters, in the third person and in the language of the current one.\n\
         - Say what the skill does and when to use it, with its most distinctive words first.\n\
         - Describe kinds of request. Do not list or quote particular queries: it must work on ones you have not seen.\n\
         - If it fires on requests that it should leave alone, say what it is not for.\n\
         - Claim nothing that the body does not support.\n\n{ANSWER_FORMAT}",
        introduction(subject, current),
        writer.max_characters,
    )
}

const ANSWER_FORMAT: &str =
    r#"Answer with one JSON object and nothing else: {"description": "...", "rationale": "what you changed and why"}"#;

/// Makes one attempt, and a second if the first is rejected. With a `round`, answers are kept under that number, so
/// that a repeated run gets the same candidates and can reuse their probes.
pub async fn propose_description(
    runner: &Runner,
    writer: &Writer,
    prompt: &str,
    round: Option<usize>,
) -> Result<Vec<Attempt>, Stop> {
    let key = round.map(|round| writer.question(prompt).key().with(round.to_string()));
    let kept: Option<Vec<String>> = key.as_ref().and_then(|key| runner.recall(key));
    if let Some(raw_answers) = kept {
        let result = raw_answers.last().map_or(Err(Rejection::InvalidOutput), |answer| read_answer(answer));
        return Ok(vec![Attempt { raw_answers, result }]);
    }
    let mut attempts = vec![attempt(runner, writer, prompt).await?];
    if attempts[0].result.is_err() {
        attempts.push(attempt(runner, writer, prompt).await?);
    }
    if let (Some(key), Some(accepted)) = (key, attempts.iter().find(|attempt| attempt.result.is_ok())) {
        runner.keep(&key, &accepted.raw_answers);
    }
    Ok(attempts)
}

async fn attempt(runner: &Runner, writer: &Writer, prompt: &str) -> Result<Attempt, Stop> {
    let mut raw_answers = Vec::new();
    let mut prompt = prompt.to_owned();
    let result = loop {
        let answer = match writer.question(&prompt).ask(runner).await {
            Ok(answer) => answer,
            Err(Failure::Fault(Fault::TimedOut(_))) => break Err(Rejection::Timeout),
            Err(Failure::Fault(fault)) => return Err(Stop::Unusable(format!("the rewrite failed: {fault}"))),
            Err(Failure::Stop(stop)) => return Err(stop),
        };
        let result = read_answer(&answer);
        raw_answers.push(answer);
        let length = |proposal: &Proposal| proposal.description.chars().count();
        match result {
            Ok(long) if length(&long) > writer.max_characters && raw_answers.len() == 1 => {
                prompt += &format!(
                    "\n\nYour first answer had {} characters: {}\nShorten it to at most {}. {ANSWER_FORMAT}",
                    length(&long),
                    json!(long.description),
                    writer.max_characters,
                );
            }
            Ok(long) if length(&long) > writer.max_characters => break Err(Rejection::LengthLimit),
            result => break result,
        }
    };
    Ok(Attempt { raw_answers, result })
}

fn read_answer(answer: &str) -> Result<Proposal, Rejection> {
    let mut proposals = Question::objects_in(answer).into_iter().filter_map(|object| {
        // Claude Code ends the frontmatter at three hyphens, even inside quotes.
        let description = object["description"].as_str()?.replace(char::is_control, " ").replace("---", "—");
        let rationale = object["rationale"].as_str().unwrap_or_default().to_owned();
        Some(Proposal { description: yaml::one_line(description.trim()), rationale })
            .filter(|proposal| !proposal.description.is_empty())
    });
    proposals.next().filter(|_| proposals.next().is_none()).ok_or(Rejection::InvalidOutput)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_one_top_level_object_must_have_a_description() {
        let cases = [
            ("Sure {really}:\n```json\n{\"description\": \" A {b}\\nc \"}\n```\nDone.", Some("A {b} c")),
            (r#"{"note": 1} {"description": "a --- b\u001b", "rationale": 3}"#, Some("a — b")),
            (r#"{"description": "a"} {"description": "b"}"#, None),
            (r#"{"answer": {"description": "a"}}"#, None),
            (r#"{"description": " "}"#, None),
            (r#"{"description": "a""#, None),
            ("No JSON here.", None),
        ];
        for (answer, expected) in cases {
            assert_eq!(read_answer(answer).ok().map(|proposal| proposal.description).as_deref(), expected, "{answer}");
        }
    }
}
