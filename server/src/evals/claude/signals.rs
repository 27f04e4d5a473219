use tokio_util::sync::CancellationToken;

/// Children are in process groups of their own, so a signal reaches them only through the token.
pub fn cancel_on_signals(cancel: &CancellationToken) -> std::io::Result<()> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, signal(SignalKind::hangup())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    for mut signal in signals {
        let cancel = cancel.clone();
        tokio::spawn(async move {
            signal.recv().await;
            cancel.cancel();
        });
    }
    Ok(())
}
