//! Every model call goes through here: the user's logged-in `claude` program, one process a call, each in a
//! throwaway project.

mod call;
mod failure;
mod installation;
mod kept;
mod process;
mod question;
mod runner;
mod signals;
mod transcript;

pub use call::{Call, Project};
pub use failure::{Failure, Fault, Stop};
pub use installation::Installation;
pub use kept::Key;
pub use question::Question;
pub use runner::{Limits, Progress, Reply, Runner, Spending};
pub use signals::cancel_on_signals;
pub use transcript::{Step, ToolCall, Transcript, Usage};
