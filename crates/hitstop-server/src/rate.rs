//! How much one client can send, by any way in.

use std::time::Duration;

#[derive(Default)]
pub(crate) struct Rate {
    second: u64,
    count: u32,
}

impl Rate {
    /// A client sends one packet a tick, and modes run at up to 128 Hz.
    pub(crate) const PER_S: u32 = 400;

    /// Counts a packet or message, and says whether it is within the rate.
    pub(crate) fn allows(&mut self, now: Duration) -> bool {
        if self.second != now.as_secs() {
            *self = Self { second: now.as_secs(), count: 0 };
        }
        self.count += 1;
        self.count <= Self::PER_S
    }
}
