use std::process::ExitCode;

/// Analysis makes many small, short-lived allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    skill_lsp::cli::main()
}
