//! Which packets have arrived: refuses repeats and impossible numbers, and measures loss.

use std::time::Duration;

/// How far a packet's number can run ahead of what the time that has passed explains.
const SLACK: f64 = 64.0;
/// A packet counts as lost once this many later ones are due, so that reordering is not taken for loss.
const LOST_AFTER: u32 = 16;
/// Loss is averaged over about this many packets.
const LOSS_SPAN: f32 = 256.0;

/// The last 128 numbers of a sequence that rises by at most one per tick, and wraps.
pub(crate) struct Window {
    tick_hz: f64,
    newest: Option<(u16, Duration)>,
    /// Two packets that came a second or more apart. The older bounds how high a number can be by now. The newest
    /// packet would not do: after a freeze, it is an old one that waited in a buffer.
    anchors: Option<[(u16, Duration); 2]>,
    /// Bit `n` is set if the packet `n` before the newest has arrived.
    seen: u128,
    loss: f32,
}

impl Window {
    pub(crate) fn new(tick_hz: u16) -> Self {
        Self { tick_hz: tick_hz.into(), newest: None, anchors: None, seen: u128::MAX, loss: 0.0 }
    }

    /// Records a packet and says whether it is the newest yet. `None` refuses it, and records nothing.
    pub(crate) fn admit(&mut self, now: Duration, number: u16) -> Option<bool> {
        let newest = self.newest.map_or(number.wrapping_sub(1), |(newest, _)| newest);
        let ahead = number.wrapping_sub(newest) as i16;
        if ahead <= 0 {
            let bit = 1_u128.checked_shl(ahead.unsigned_abs().into()).filter(|bit| self.seen & bit == 0)?;
            self.seen |= bit;
            return Some(false);
        }
        let [older, newer] = *self.anchors.get_or_insert([(number, now); 2]);
        let most = SLACK + 1.5 * self.tick_hz * now.saturating_sub(older.1).as_secs_f64();
        if f64::from(number.wrapping_sub(older.0)) > most {
            return None;
        }
        if now.saturating_sub(newer.1) >= Duration::from_secs(1) {
            self.anchors = Some([newer, (number, now)]);
        }
        for _ in 0..ahead.min(128) {
            self.seen <<= 1;
            self.loss += (f32::from(self.seen & (1 << LOST_AFTER) == 0) - self.loss) / LOSS_SPAN;
        }
        self.seen |= 1;
        self.newest = Some((number, now));
        Some(true)
    }

    /// The share of recent packets that never came.
    pub(crate) fn loss(&self) -> f32 {
        self.loss
    }

    /// When the newest packet came.
    pub(crate) fn heard_at(&self) -> Option<Duration> {
        self.newest.map(|(_, at)| at)
    }
}
