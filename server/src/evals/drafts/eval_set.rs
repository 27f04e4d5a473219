use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::{MOST_DRAFT_CALLS, Writer, introduction};
use crate::evals::claude::{Failure, Question, Runner, Stop};
use crate::evals::set::EvalSet;
use crate::evals::trigger::Subject;

/// Fewer than this of either kind is not worth the author's review.
const LEAST_OF_EACH_KIND: usize = 4;
const MOST_SIBLINGS: usize = 20;

/// Drafts a trigger set whose negatives are near misses, and returns it as the text of a JSON file.
pub async fn draft_eval_set(runner: &Runner, subject: &Subject, writer: &Writer) -> Result<String, Stop> {
    runner.stage("Drafting an eval set");
    let prompt = prompt(subject);
    let mut cause = String::new();
    for _ in 0..MOST_DRAFT_CALLS {
        match writer.question(&prompt).ask(runner).await.map(|answer| read_answer(&answer)) {
            Ok(Some(file)) => return Ok(file),
            Ok(None) => cause = format!("the answer did not hold {LEAST_OF_EACH_KIND} queries of each kind"),
            Err(Failure::Fault(fault)) => cause = fault.to_string(),
            Err(Failure::Stop(stop)) => return Err(stop),
        }
    }
    Err(Stop::Unusable(format!("no usable eval set after two tries: {cause}")))
}

/// Requests that belong to a sibling make the best near misses.
fn prompt(subject: &Subject) -> String {
    let siblings = subject.original().surroundings.siblings().take(MOST_SIBLINGS);
    let neighbours: String =
        siblings.map(|member| format!("\n<other_skill>{}</other_skill>", member.description)).collect();
    format!(
        "{}{neighbours}\n\nWrite 20 requests that test whether the agent loads this skill at the right times.\n\
         - Ten should trigger it. Vary the wording, length and tone, and avoid the skill's name and the description's phrases.\n\
         - Ten should not. Make them near misses: they share words or a subject with the skill, but need something else.\n\
         - Write each as a real user would type it, with concrete details such as file names.\n\
         - Make each a substantial task, because an agent does simple ones without any skill.\n\n\
         Answer with one JSON object and nothing else: {{\"queries\": [{{\"query\": \"...\", \"should_trigger\": true}}]}}",
        introduction(subject, &subject.description),
    )
}

fn read_answer(answer: &str) -> Option<String> {
    let objects = Question::objects_in(answer);
    // An answer that is a bare list arrives as its items.
    let mut roots = objects.iter().map(Value::to_string).chain([json!(objects).to_string()]);
    let mut queries = roots.find_map(|root| EvalSet::parse("draft.json".as_ref(), &root).ok())?.queries;
    let mut seen = FxHashSet::default();
    queries.retain(|query| seen.insert(query.text.trim().to_lowercase()));
    let positives = queries.iter().filter(|query| query.should_trigger == Some(true)).count();
    let items = queries.iter().map(|query| json!({"query": query.text.trim(), "should_trigger": query.should_trigger}));
    (positives.min(queries.len() - positives) >= LEAST_OF_EACH_KIND).then(|| format!("{:#}\n", Value::from_iter(items)))
}
