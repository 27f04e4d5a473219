//! The language server. Only this module knows tower-lsp, lsp-types and dashmap.

mod annotations;
mod assistance;
mod backend;
mod capabilities;
mod changes;
mod code_actions;
mod commands;
mod diagnostics;
mod documents;
mod evals;
mod extensions;
mod index;
mod jobs;
mod navigation;
mod positions;
mod progress;
mod rename;
mod session;
mod settings;
mod symbols;
mod unopened;
mod watcher;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;
use tower_lsp::jsonrpc::Request;
use tower_lsp::{LspService, Server};

use self::backend::Backend;
use crate::evals::claude::cancel_on_signals;

/// Requests that wait for the index must leave room for edits.
const MAX_HANDLERS: usize = 64;

/// Serves one client on stdin and stdout, until it says `exit` or goes away, or a signal comes.
pub fn serve() -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (was_shut_down, exit) = (Arc::new(AtomicBool::new(false)), CancellationToken::new());
    let (service, socket) = LspService::build(Backend::new)
        .custom_method("window/workDoneProgress/cancel", Backend::cancel_progress)
        .custom_method("skill-lsp/skills", Backend::skills)
        .custom_method("skill-lsp/queries", Backend::queries)
        .custom_method("skill-lsp/revisions", Backend::revisions)
        .finish();
    let session = service.inner().session();
    let service = service.map_request({
        let (was_shut_down, exit) = (Arc::clone(&was_shut_down), exit.clone());
        move |request: Request| match (request.method(), request.id()) {
            // tower-lsp rejects the `"params": null` that some clients send here.
            ("shutdown", Some(id)) => {
                was_shut_down.store(true, Ordering::Relaxed);
                Request::build("shutdown").id(id.clone()).finish()
            }
            // lsp-types looks for the capability `workspace.diagnostics` under the wrong name.
            ("initialize", Some(id)) => {
                let mut parameters = request.params().cloned().unwrap_or_default();
                if let Some(Value::Object(workspace)) = parameters.pointer_mut("/capabilities/workspace") {
                    workspace
                        .extend(workspace.get("diagnostics").map(|value| ("diagnostic".to_owned(), value.clone())));
                }
                Request::build("initialize").id(id.clone()).params(parameters).finish()
            }
            // After `exit` it would wait for more input.
            ("exit", _) => {
                exit.cancel();
                request
            }
            _ => request,
        }
    });
    runtime.block_on(async {
        cancel_on_signals(&exit)?;
        tokio::select! {
            () = Server::new(tokio::io::stdin(), tokio::io::stdout(), socket).concurrency_level(MAX_HANDLERS).serve(service) => {}
            () = exit.cancelled() => {}
        }
        session.jobs.end_all().await;
        anyhow::Ok(())
    })?;
    // The read on stdin cannot be cancelled, so the runtime is not waited for.
    runtime.shutdown_background();
    Ok(if was_shut_down.load(Ordering::Relaxed) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
