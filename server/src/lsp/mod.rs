//! The language server. Only this module knows tower-lsp, lsp-types and dashmap.

mod backend;
mod code_actions;
mod commands;
mod diagnostics;
mod documents;
mod positions;
mod session;
mod symbols;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use tokio::sync::Notify;
use tower::ServiceExt;
use tower_lsp::jsonrpc::Request;
use tower_lsp::{LspService, Server};

use self::backend::Backend;

/// Serves one client on stdin and stdout, until it says `exit` or goes away.
pub fn serve() -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (was_shut_down, exit) = (Arc::new(AtomicBool::new(false)), Arc::new(Notify::new()));
    let (service, socket) = LspService::new(Backend::new);
    let service = service.map_request({
        let (was_shut_down, exit) = (Arc::clone(&was_shut_down), Arc::clone(&exit));
        move |request: Request| match (request.method(), request.id()) {
            // tower-lsp rejects the `"params": null` that some clients send here.
            ("shutdown", Some(id)) => {
                was_shut_down.store(true, Ordering::Relaxed);
                Request::build("shutdown").id(id.clone()).finish()
            }
            // After `exit` it would wait for more input.
            ("exit", _) => {
                exit.notify_one();
                request
            }
            _ => request,
        }
    });
    runtime.block_on(async {
        tokio::select! {
            () = Server::new(tokio::io::stdin(), tokio::io::stdout(), socket).serve(service) => {}
            () = exit.notified() => {}
        }
    });
    // The read on stdin cannot be cancelled, so the runtime is not waited for.
    runtime.shutdown_background();
    Ok(if was_shut_down.load(Ordering::Relaxed) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
