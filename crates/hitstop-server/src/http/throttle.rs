//! How many connections and requests each address gets.

use crate::Limits;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Open connections beyond one for each client.
const SPARE_CONNECTIONS: usize = 1_000;
/// In this time an address can make this many requests for each client that it may have. A join takes up to three.
const WINDOW: Duration = Duration::from_secs(10);
const REQUESTS_PER_CLIENT: usize = 8;

pub(super) struct Throttle {
    per_address: usize,
    total: usize,
    state: Mutex<State>,
}

struct State {
    open: usize,
    window_start: Instant,
    addresses: HashMap<IpAddr, Usage>,
}

#[derive(Default)]
struct Usage {
    open: usize,
    connections: usize,
    requests: usize,
}

/// One open connection's share of the limits.
pub(crate) struct Permit {
    throttle: Arc<Throttle>,
    pub(super) address: IpAddr,
}

impl Throttle {
    pub(super) fn new(limits: &Limits) -> Self {
        let state = Mutex::new(State { open: 0, window_start: Instant::now(), addresses: HashMap::new() });
        let total = limits.clients.saturating_add(SPARE_CONNECTIONS);
        Self { per_address: limits.per_address.unwrap_or(usize::MAX), total, state }
    }

    /// An address can connect twice as often as it can ask, so that it hears why it is refused before it is ignored.
    pub(super) fn connect(self: &Arc<Self>, from: IpAddr) -> Option<Permit> {
        let (address, mut state) = (network_of(from), self.state.lock());
        if state.open >= self.total {
            return None;
        }
        let usage = state.usage(address);
        if usage.open >= self.per_address.saturating_mul(2) || usage.connections / 2 >= self.requests() {
            return None;
        }
        usage.open += 1;
        usage.connections += 1;
        state.open += 1;
        Some(Permit { throttle: self.clone(), address })
    }

    fn requests(&self) -> usize {
        self.per_address.saturating_mul(REQUESTS_PER_CLIENT)
    }
}

impl State {
    fn usage(&mut self, address: IpAddr) -> &mut Usage {
        if self.window_start.elapsed() > WINDOW {
            self.window_start = Instant::now();
            self.addresses.retain(|_, usage| {
                (usage.connections, usage.requests) = (0, 0);
                usage.open > 0
            });
        }
        self.addresses.entry(address).or_default()
    }
}

impl Permit {
    /// Counts a request, and says whether it is within the rate.
    pub(super) fn ask(&self) -> bool {
        let mut state = self.throttle.state.lock();
        let usage = state.usage(self.address);
        usage.requests += 1;
        usage.requests <= self.throttle.requests()
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut state = self.throttle.state.lock();
        state.usage(self.address).open -= 1;
        state.open -= 1;
    }
}

/// One IPv6 subscriber has a whole /64 to choose from.
fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
        v4 => v4,
    }
}
