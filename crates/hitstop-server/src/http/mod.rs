//! HTTP and the gateways' sockets, on one thread of their own, so that no request can take time from a match.

mod plain;
mod routes;
mod socket;
mod throttle;
pub(crate) mod tls;

use crate::shared::Shared;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use throttle::{Permit, Throttle};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream, UdpSocket};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

const MAX_HEAD_BYTES: usize = 16 << 10;
/// Long enough to download the largest pack at 2 Mbit/s. A connection that is upgraded is no longer counted.
const MAX_CONNECTION_LIFE: Duration = Duration::from_secs(20 * 60);
/// How long WebSockets get to say that the server has stopped.
const LAST_WORDS: Duration = Duration::from_millis(20);

/// Who is asking. A handler that outlives its request keeps this, so that the connection stays counted.
#[derive(Clone)]
pub(crate) struct Visitor {
    /// An IPv4 address, or an IPv6 /64.
    pub address: IpAddr,
    pub permit: Arc<Permit>,
}

/// Returns the HTTP thread's body, which ends when `stop`'s sender is dropped.
pub(crate) fn prepare(
    shared: Arc<Shared>,
    listener: std::net::TcpListener,
    plain: Option<std::net::UdpSocket>,
    tls: Option<TlsAcceptor>,
    stop: oneshot::Receiver<()>,
) -> io::Result<impl FnOnce() + Send> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(4).build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
    if let Some(socket) = plain {
        socket.set_nonblocking(true)?;
        runtime.spawn(plain::serve(shared.clone(), runtime.block_on(async { UdpSocket::from_std(socket) })?));
    }
    Ok(move || {
        runtime.spawn(accept(shared, listener, tls));
        runtime.block_on(async {
            let _ = stop.await;
            tokio::time::sleep(LAST_WORDS).await;
        });
    })
}

async fn accept(shared: Arc<Shared>, listener: TcpListener, tls: Option<TlsAcceptor>) {
    let (router, throttle) = (routes::router(shared.clone()), Arc::new(Throttle::new(&shared.config.limits)));
    loop {
        match listener.accept().await {
            Ok((stream, from)) => match throttle.connect(from.ip()) {
                Some(permit) => {
                    let visitor = Visitor { address: permit.address, permit: Arc::new(permit) };
                    tokio::spawn(serve(shared.clone(), stream, tls.clone(), router.clone().layer(Extension(visitor))));
                }
                None => drop(shared.metrics.dropped_connections.inc()),
            },
            // Out of file descriptors, most likely: some will be free soon.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve(shared: Arc<Shared>, stream: TcpStream, tls: Option<TlsAcceptor>, router: Router) {
    let patience = shared.config.limits.request;
    let _ = stream.set_nodelay(true);
    let served = match tls {
        None => speak(stream, router, patience).await,
        Some(tls) => match timeout(patience, tls.accept(stream)).await {
            Ok(Ok(stream)) => speak(stream, router, patience).await,
            _ => false,
        },
    };
    if !served {
        shared.metrics.dropped_connections.inc();
    }
}

async fn speak(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    router: Router,
    patience: Duration,
) -> bool {
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(patience)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
        .with_upgrades();
    matches!(timeout(MAX_CONNECTION_LIFE, connection).await, Ok(Ok(())))
}
