//! Measures skills: the offline trigger estimate, and everything that asks a model.
//!
//! Nothing here prints, or knows about the command line or LSP. A live job starts a [`claude::Runner`] with a
//! cancellation token and a progress callback, and passes it to the functions that it needs.

pub mod claude;
pub mod set;
pub mod statistics;

pub mod trigger;

pub mod drafts;
pub mod optimizer;
pub mod tasks;

pub mod judges;

pub mod improve;
