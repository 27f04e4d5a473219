//! Runs one child process to its end, and leaves none of its descendants behind.

use std::io;
use std::pin::pin;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

/// How long a program that has said enough gets to report its cost and close its files.
const GRACE: Duration = Duration::from_secs(2);
const MAX_OUTPUT_BYTES: u64 = 64 << 20;

pub(super) enum End {
    Exited { status: ExitStatus, stderr: String },
    OutOfTime,
    Cancelled,
}

/// `read_line` gets each line of stdout, and returns true once it has read enough.
pub(super) async fn run(
    command: Command,
    input: &str,
    timeout: Duration,
    cancel: &CancellationToken,
    mut read_line: impl FnMut(&str) -> bool,
) -> io::Result<End> {
    let mut tree = Tree::spawn(command)?;
    let pipes = (tree.child.stdin().take(), tree.child.stdout().take(), tree.child.stderr().take());
    let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else { return Err(io::ErrorKind::BrokenPipe.into()) };
    let send = async move {
        // A program that exits without reading breaks the pipe. Its exit status tells why.
        stdin.write_all(input.as_bytes()).await.ok();
    };
    let complaints = async {
        let mut bytes = Vec::new();
        stderr.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).await.ok();
        String::from_utf8_lossy(&bytes).into_owned()
    };
    let enough = CancellationToken::new();
    let receive = async {
        let mut lines = BufReader::new(stdout.take(MAX_OUTPUT_BYTES)).split(b'\n');
        while let Ok(Some(line)) = lines.next_segment().await {
            if read_line(&String::from_utf8_lossy(&line)) {
                enough.cancel();
            }
        }
    };
    let deadline = async {
        let mut timer = pin!(sleep(timeout));
        if enough.run_until_cancelled(&mut timer).await.is_none() {
            timer.as_mut().reset(Instant::now() + GRACE);
            timer.await;
        }
    };
    let end = tokio::select! {
        (status, stderr, (), ()) = async { tokio::join!(tree.exit(), complaints, send, receive) } => {
            End::Exited { status: status?, stderr }
        }
        () = deadline => End::OutOfTime,
        () = cancel.cancelled() => End::Cancelled,
    };
    // The wait matters on Windows, which cannot delete a folder that a process still works in.
    tree.kill();
    tree.exit().await?;
    Ok(end)
}

/// A child in a process group, or on Windows a job object, of its own.
struct Tree {
    child: Box<dyn ChildWrapper>,
    is_killed: bool,
}

impl Tree {
    fn spawn(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        Ok(Self { child: command.wrap(KillOnDrop).spawn()?, is_killed: false })
    }

    /// Waits for the child itself, then ends its descendants, which would otherwise hold the pipes open.
    async fn exit(&mut self) -> io::Result<ExitStatus> {
        let status = self.child.inner_mut().wait().await;
        self.kill();
        status
    }

    fn kill(&mut self) {
        if !std::mem::replace(&mut self.is_killed, true) {
            // This fails when the group is already empty.
            self.child.start_kill().ok();
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
    }
}
