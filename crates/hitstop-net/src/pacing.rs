//! When ticks happen: the host's schedule, a client's pace against it, and the client's input delay.

use hitstop_sim::{Rules, Tick};
use std::time::Duration;

/// After a stall the host plays this many ticks at once, and gives up the rest of the time.
const MAX_CATCH_UP_TICKS: u32 = 5;
/// A client that is further than this from where it should be jumps there.
const JUMP_S: f64 = 0.25;
/// Otherwise it runs at most this much fast or slow.
const MAX_PACE_CHANGE: f64 = 0.1;
/// The weight of one measurement in a running average.
const GAIN: f64 = 0.05;
/// After this many, jitter and loss are known.
const SETTLING_MEASUREMENTS: f64 = 40.0;

pub(crate) fn tick_duration(rules: &Rules) -> Duration {
    Duration::from_secs(1) / u32::from(rules.mode.tick_hz)
}

/// The host's steady beat.
pub(crate) struct Schedule {
    tick: Duration,
    next_at: Option<Duration>,
}

impl Schedule {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self { tick: tick_duration(rules), next_at: None }
    }

    pub(crate) fn next_at(&self) -> Duration {
        self.next_at.unwrap_or_default()
    }

    /// If a tick is due, moves on and says when it was due.
    pub(crate) fn poll(&mut self, now: Duration) -> Option<Duration> {
        let earliest = now.saturating_sub(self.tick * (MAX_CATCH_UP_TICKS - 1));
        let due_at = Some(self.next_at.unwrap_or(now).max(earliest)).filter(|&at| at <= now)?;
        self.next_at = Some(due_at + self.tick);
        Some(due_at)
    }
}

/// Decides when a client sends each tick's input, so that it reaches the host just in time. Times are in seconds on
/// the client's clock.
pub(crate) struct Pace {
    tick_s: f64,
    /// The time that is allowed for each further try. Without rollback of others, being early costs a player less.
    retry_s: f64,
    /// How many are allowed for until the path is known.
    first_retries: f64,
    /// The latest that one tick's input could be sent. Other ticks' follow from it.
    deadline: Option<(Tick, f64)>,
    measurements: u32,
    outliers: u32,
    /// The mean error of a measured deadline: the jitter on the way up.
    spread_s: f64,
    /// How long after a tick is due the game gets round to it, on average.
    lag_s: f64,
    round_trip_s: f64,
    loss: f64,
    /// The next tick and when it is due.
    next: Option<(Tick, f64)>,
    period_s: f64,
}

impl Pace {
    pub(crate) fn new(rules: &Rules) -> Self {
        let tick_s = tick_duration(rules).as_secs_f64();
        Self {
            tick_s,
            retry_s: if rules.mode.area().is_some() { 2.0 * tick_s } else { tick_s },
            first_retries: if rules.mode.area().is_some() { 2.0 } else { 0.0 },
            deadline: None,
            measurements: 0,
            outliers: 0,
            spread_s: 0.0,
            lag_s: 0.0,
            round_trip_s: 0.0,
            loss: 0.0,
            next: None,
            period_s: tick_s,
        }
    }

    /// Learns that the deadline for `tick` was `round_trip` before `now`.
    pub(crate) fn measure(&mut self, now: Duration, tick: Tick, round_trip: Duration, loss: f32) {
        let measured_s = now.as_secs_f64() - round_trip.as_secs_f64();
        let mut expected_s = self.deadline_s(tick).unwrap_or(measured_s);
        if (measured_s - expected_s).abs() > JUMP_S {
            // One stray packet means nothing. Three in a row mean that the host stalled or the route changed.
            self.outliers += 1;
            if self.outliers < 3 {
                return;
            }
            (expected_s, self.measurements) = (measured_s, 0);
        }
        (self.outliers, self.measurements) = (0, self.measurements.saturating_add(1));
        let gain = GAIN.max(1.0 / f64::from(self.measurements));
        self.deadline = Some((tick, expected_s + (measured_s - expected_s) * gain));
        self.spread_s += ((measured_s - expected_s).abs() - self.spread_s) * gain;
        // An answer that waited out a freeze of the game says nothing about the path.
        let longest_s = if self.measurements == 1 { f64::MAX } else { self.round_trip_s + JUMP_S };
        self.round_trip_s += (round_trip.as_secs_f64().min(longest_s) - self.round_trip_s) * gain;
        self.loss = loss.into();
    }

    /// If a tick is due, moves on and names it. After a jump it may be any tick.
    pub(crate) fn poll(&mut self, now: Duration) -> Option<Tick> {
        let now_s = now.as_secs_f64();
        let near = |&(tick, at_s): &(Tick, f64)| {
            now_s - at_s <= JUMP_S && self.ideal_s(tick).is_some_and(|ideal_s| (ideal_s - at_s).abs() <= JUMP_S)
        };
        self.next = self.next.filter(near).or_else(|| self.latest_due(now_s));
        let (tick, at_s) = self.next.filter(|&(_, at_s)| at_s <= now_s)?;
        let most_s = self.tick_s * MAX_PACE_CHANGE;
        self.period_s = self.tick_s + ((self.ideal_s(tick)? - at_s) * GAIN).clamp(-most_s, most_s);
        self.lag_s += ((now_s - at_s).min(0.05) - self.lag_s) * GAIN;
        self.next = Some((tick + 1, at_s + self.period_s));
        Some(tick)
    }

    pub(crate) fn next_at(&self) -> Option<Duration> {
        // The extra microsecond outweighs any rounding, so that the tick is due at the time given.
        self.next.map(|(_, at_s)| Duration::from_secs_f64(at_s.max(0.0) + 1e-6))
    }

    /// The next tick, and how much of the wait for it has passed, from 0 to just under 1.
    pub(crate) fn position(&self, now: Duration) -> Option<(Tick, f32)> {
        self.next
            .map(|(tick, at_s)| (tick, (1.0 - (at_s - now.as_secs_f64()) / self.period_s).clamp(0.0, 0.999) as f32))
    }

    pub(crate) fn round_trip(&self) -> Duration {
        Duration::from_secs_f64(self.round_trip_s.max(0.0))
    }

    /// How many ticks pass between sending an input and hearing what the host played with it.
    pub(crate) fn lead_ticks(&self) -> f32 {
        ((self.round_trip_s + self.margin_s()) / self.tick_s) as f32
    }

    /// How much later than usual a packet can be.
    pub(crate) fn jitter_s(&self) -> f32 {
        (2.5 * self.spread_s) as f32
    }

    /// How early an input aims to be: enough for jitter, slow frames and, on a lossy path, a second or third try.
    fn margin_s(&self) -> f64 {
        let retries = (self.loss * 100.0).min(1.0) + (self.loss * 10.0 - 0.5).clamp(0.0, 1.0);
        let retries = retries.max(self.first_retries * (1.0 - f64::from(self.measurements) / SETTLING_MEASUREMENTS));
        0.002 + 2.5 * self.spread_s + 2.0 * self.lag_s + retries * self.retry_s
    }

    fn deadline_s(&self, tick: Tick) -> Option<f64> {
        self.deadline.map(|(known, at_s)| at_s + f64::from(tick.since(known)) * self.tick_s)
    }

    fn ideal_s(&self, tick: Tick) -> Option<f64> {
        Some(self.deadline_s(tick)? - self.margin_s())
    }

    fn latest_due(&self, now_s: f64) -> Option<(Tick, f64)> {
        let (known, _) = self.deadline?;
        let tick = known + ((now_s - self.ideal_s(known)?) / self.tick_s).floor() as i32 as u32;
        Some((tick, self.ideal_s(tick)?))
    }
}

/// How far the picture runs behind the input. Each tick of it is one tick less to roll back.
#[derive(Default)]
pub(crate) struct InputDelay {
    /// The player's choice, if they made one.
    pub fixed_ticks: Option<u8>,
    /// It slides to the goal, so that the picture never skips or holds a tick.
    current_ticks: Option<f32>,
    goal_ticks: f32,
    ticks_since_press: f32,
}

impl InputDelay {
    const SLIDE_PER_TICK: f32 = 1.0 / 16.0;

    pub(crate) fn ticks(&self) -> f32 {
        self.current_ticks.unwrap_or_default()
    }

    /// Called once per tick, with the client's [`Pace::lead_ticks`].
    pub(crate) fn update(&mut self, lead_ticks: f32, spectating: bool, pressed: bool) {
        let wanted = match self.fixed_ticks {
            // A spectator has no input to feel, so it waits until nothing need be guessed.
            _ if spectating => lead_ticks + 2.0,
            Some(ticks) => ticks.into(),
            // Three ticks of rollback go unseen. The rest is split evenly, up to four ticks of delay.
            None => ((lead_ticks - 3.0) / 2.0).clamp(0.0, 4.0),
        };
        let Some(current) = &mut self.current_ticks else {
            self.goal_ticks = wanted.round();
            self.current_ticks = Some(self.goal_ticks);
            return;
        };
        self.ticks_since_press = if pressed { 0.0 } else { self.ticks_since_press + 1.0 };
        if self.ticks_since_press <= *current + 1.0 {
            return;
        }
        if *current == self.goal_ticks && (wanted - *current).abs() > 0.75 {
            self.goal_ticks += (wanted - *current).signum();
        }
        *current += (self.goal_ticks - *current).clamp(-Self::SLIDE_PER_TICK, Self::SLIDE_PER_TICK);
    }
}
