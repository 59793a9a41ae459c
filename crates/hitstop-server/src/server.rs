//! Starting and stopping.

use crate::admission::{Admission, Catalog};
use crate::metrics::Metrics;
use crate::replays::Replays;
use crate::results::Results;
use crate::scheduler::Scheduler;
use crate::shared::Shared;
use crate::udp::{self, Udp};
use crate::{Config, Error, Stats, http, watchdog};
use hitstop_join::Invite;
use socket2::{Domain, Socket, Type};
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use tokio::sync::oneshot;

/// How long rooms get to say farewell and close their files.
const CLOSING_TIME: Duration = Duration::from_secs(3);

/// A running server. Dropping it tells its clients why, closes its rooms and frees its port.
pub struct Server {
    pub(crate) shared: Arc<Shared>,
    address: SocketAddr,
    plain_address: Option<SocketAddr>,
    invite: Invite,
    stop_http: Option<oneshot::Sender<()>>,
    threads: Vec<JoinHandle<()>>,
}

impl Server {
    /// Starts a server, which takes joins by the time that this returns.
    ///
    /// # Errors
    /// If a setting is wrong, a file cannot be used or the port is taken.
    pub fn start(config: Config) -> Result<Self, Error> {
        let config = config.settle()?;
        let (catalog, results) = (Catalog::new(&config)?, Results::open(config.results.as_deref())?);
        let pack = || config.pack.clone().unwrap_or_else(hitstop_pack::Pack::embedded);
        let replays = config.record.as_deref().map(|folder| Replays::open(folder, pack().hash())).transpose()?;
        let (listener, socket) =
            bind(config.listen).map_err(|cause| Error::Listen { address: config.listen, cause })?;
        let address = listener.local_addr()?;
        let plain = config.plain_udp.map(bind_plain).transpose()?;
        let plain_address = plain.as_ref().map(UdpSocket::local_addr).transpose()?;
        let mut invite = Invite { secret: config.access.secret.clone(), ..public_invite(&config, address) };
        let (tls, cert) =
            config.is_exposed().then(|| http::tls::acceptor(&config.tls, &invite.host)).transpose()?.unzip();
        invite.cert = cert;
        let (udp, poll) = Udp::new(socket, advertised(&config, &invite))?;
        let shared = Arc::new(Shared {
            config,
            admission: Admission::new(catalog),
            scheduler: Scheduler::default(),
            udp,
            metrics: Metrics::new(),
            results,
            replays,
            draining: false.into(),
            stopping: false.into(),
            started: Instant::now(),
            machine_cores: thread::available_parallelism().map_or(1, usize::from),
        });
        let (stop_http, stopped) = oneshot::channel();
        let serve_http = http::prepare(shared.clone(), listener, plain, tls, stopped)?;
        let mut server =
            Self { shared, address, plain_address, invite, stop_http: Some(stop_http), threads: Vec::new() };
        server.start_rooms()?;
        server.spawn("hitstop-udp", move |shared| udp::receive(shared, poll))?;
        server.spawn("hitstop-http", |_| serve_http())?;
        tracing::info!(listen = %address, public = server.invite.address(), tls = cert.is_some(), "serving");
        Ok(server)
    }

    fn start_rooms(&mut self) -> Result<(), Error> {
        let shared = &self.shared;
        shared.scheduler.staff(shared, shared.workers())?;
        if shared.config.bots > 0 {
            shared.admission.open_main_room(shared).map_err(|refusal| Error::Config(refusal.message))?;
        }
        Ok(self.spawn("hitstop-watchdog", watchdog::run)?)
    }

    fn spawn(&mut self, name: &str, body: impl FnOnce(&Arc<Shared>) + Send + 'static) -> io::Result<()> {
        let shared = self.shared.clone();
        self.threads.push(thread::Builder::new().name(name.into()).spawn(move || body(&shared))?);
        Ok(())
    }

    /// Where it listens, with the port that it got.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where it serves plain UDP, if it does.
    pub fn plain_address(&self) -> Option<SocketAddr> {
        self.plain_address
    }

    /// The rules of a room whose first player names neither mode nor arena.
    pub fn rules(&self) -> &Arc<hitstop_sim::Rules> {
        self.shared.admission.catalog.usual()
    }

    /// What to give to players. Its text holds the server's secret.
    pub fn invite(&self) -> &Invite {
        &self.invite
    }

    /// The invite for a player on this machine, who should not go by way of the router.
    pub fn local_invite(&self) -> Invite {
        let host = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        Invite { host: host.to_string(), port: self.address.port(), ..self.invite.clone() }
    }

    /// What it holds now, and what it has done so far.
    pub fn stats(&self) -> Stats {
        self.shared.metrics.stats(self.shared.admission.census())
    }

    /// Refuses newcomers, and closes each room once no match is running in it. It is done when [`Stats::rooms`] is 0.
    pub fn drain(&self) {
        if !self.shared.draining.swap(true, Relaxed) {
            tracing::info!(rooms = self.stats().rooms, "draining");
        }
    }

    /// Whether all of its own threads are running.
    pub fn is_healthy(&self) -> bool {
        !self.threads.iter().any(JoinHandle::is_finished)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.draining.store(true, Relaxed);
        self.shared.stopping.store(true, Relaxed);
        // Rooms close first, so that their guests hear why.
        self.shared.scheduler.wait_until_idle(CLOSING_TIME);
        self.stop_http = None;
        for thread in self.threads.drain(..) {
            thread.thread().unpark();
            let _ = thread.join();
        }
        self.shared.scheduler.stop();
        self.shared.results.close(CLOSING_TIME);
        self.shared.replays.iter().for_each(|replays| replays.close(CLOSING_TIME));
        tracing::info!("stopped");
    }
}

/// TCP and UDP on one port number. With port 0, the number that TCP gets can be taken for UDP, so it tries again.
fn bind(address: SocketAddr) -> io::Result<(TcpListener, UdpSocket)> {
    let once = || {
        let listener = bind_one(address, Type::STREAM)?;
        listener.listen(1024)?;
        let listener = TcpListener::from(listener);
        let socket = bind_one(listener.local_addr()?, Type::DGRAM)?;
        Ok((listener, socket.into()))
    };
    let retries = if address.port() == 0 { 16 } else { 0 };
    (0..retries).fold(once(), |bound, _| bound.or_else(|_| once()))
}

fn bind_plain(port: u16) -> Result<UdpSocket, Error> {
    let address = (Ipv4Addr::LOCALHOST, port).into();
    UdpSocket::bind(address).map_err(|cause| Error::Listen { address, cause })
}

fn bind_one(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // A restart need not wait for old connections to expire. On Windows, or for UDP, it would let others share the port.
    socket.set_reuse_address(cfg!(unix) && kind == Type::STREAM)?;
    socket.bind(&address.into())?;
    Ok(socket)
}

/// Without a public address, a server on every interface names the first that is not loopback.
fn public_invite(config: &Config, mut address: SocketAddr) -> Invite {
    if let Some((host, port)) = config.public_addr.clone() {
        return Invite { host, port: if port == 0 { address.port() } else { port }, ..address.into() };
    }
    if address.ip().is_unspecified() {
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
        let usable = interfaces.iter().filter(|it| it.is_oper_up() && !it.is_loopback() && !it.is_link_local());
        let first = usable
            .map(if_addrs::Interface::ip)
            .filter(|ip| ip.is_ipv4() || address.is_ipv6())
            .min_by_key(IpAddr::is_ipv6);
        address.set_ip(first.unwrap_or(Ipv4Addr::LOCALHOST.into()));
    }
    address.into()
}

fn advertised(config: &Config, invite: &Invite) -> SocketAddr {
    let known = config.public_addr.is_some() || !config.is_exposed();
    let ip = invite.host.parse().ok().filter(|_| known);
    SocketAddr::new(ip.unwrap_or(Ipv4Addr::UNSPECIFIED.into()), invite.port)
}
