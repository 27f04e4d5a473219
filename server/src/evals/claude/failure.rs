use std::time::Duration;

/// Why a call gave no reply.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Stop(#[from] Stop),
}

/// One call went wrong. Another try may work.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("claude gave no answer within {} s", .0.as_secs())]
    TimedOut(Duration),
    #[error("claude ended without an answer ({0})")]
    Ended(String),
    #[error("claude reported an error: {0}")]
    Reported(String),
    #[error("the model's answer was not the JSON that it was asked for")]
    Malformed,
}

/// The run makes no further calls.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Stop {
    #[error("cancelled")]
    Cancelled,
    #[error("reached the cap of {0} calls")]
    CallCap(usize),
    #[error("reached the cost cap of ${0}")]
    CostCap(f64),
    #[error(
        "claude CLI not found: {0}. Install Claude Code and log in, or set SKILL_OPTIMIZER_CLAUDE_BIN (in an editor, claudePath) to its path"
    )]
    NotFound(String),
    #[error("cannot start claude: {0}")]
    CannotStart(String),
    #[error("claude is not logged in. Run `claude auth login`")]
    LoggedOut,
    #[error("claude's login was refused (HTTP {0}). Run `claude auth login`, or check the key in its settings")]
    LoginRefused(u64),
    #[error("claude is rate limited (HTTP 429), and waiting did not help. Run again later: finished calls are kept")]
    RateLimited,
    #[error("claude does not know the model `{0}`, or this account cannot use it")]
    UnknownModel(String),
    #[error("claude cannot bill this account: {0}")]
    Billing(String),
    /// The calls work, but would measure nothing.
    #[error("{0}")]
    Unusable(String),
}

impl Stop {
    /// Whether the user asked for this stop. Such a run still reports what it has.
    pub fn is_requested(&self) -> bool {
        matches!(self, Self::Cancelled | Self::CallCap(_) | Self::CostCap(_))
    }
}

/// Another program's message, cut down to fit in one line of ours.
pub(super) fn excerpt(message: &str) -> String {
    crate::syntax::yaml::one_line(message).chars().filter(|character| !character.is_control()).take(300).collect()
}
