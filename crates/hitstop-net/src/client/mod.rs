//! One player's or spectator's end of a match.

mod packets;
mod picture;
mod stats;

pub use stats::ClientStats;

use crate::area::{INTERPOLATION_TICKS, MOST_JITTER_S};
use crate::input::{Latch, MAX_LEAD_TICKS, Outbox, Precision, presses};
use crate::ledger::{Ledger, Notice};
use crate::pacing::{InputDelay, Pace, tick_duration};
use crate::sync::{self, Replica, Standing};
use crate::wire::Window;
use crate::{Desync, MAX_PACKET_BYTES};
use hitstop_sim::track::Moment;
use hitstop_sim::{CharacterId, Command, Input, Rules, Seen, Tick, View};
use picture::Picture;
use stats::Meter;
use std::sync::Arc;
use std::time::Duration;

/// A press that no tick takes within this time is dropped.
const PRESS_LIFE: Duration = Duration::from_millis(500);
/// The most input delay that a player can choose.
const MAX_INPUT_DELAY_TICKS: u8 = 15;
/// Sequence numbers wrap within seconds of the start, so that wrapping is never a rare case.
const FIRST_SEQUENCE: u16 = u16::MAX - 200;

/// The others are shown at most this much fast or slow.
const HINDSIGHT_SLIDE: f32 = 0.05;

type Player<'a> = &'a mut dyn FnMut(&View, CharacterId) -> Input;

/// Where a [`Client`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is waiting for the state of the match.
    Joining,
    /// It is following the match.
    Playing,
    /// It has predicted as far as it may, and the picture waits for the host.
    Stalled,
    /// The host runs another pack, mode or arena, so this client cannot join.
    OtherRules,
}

/// Sends one player's input to a [`Host`](crate::Host), and predicts the match.
///
/// On each frame: [`handle_packet`](Self::handle_packet) for each that came, [`set_input`](Self::set_input),
/// [`update`](Self::update), send [`poll_packet`](Self::poll_packet), drain [`poll_event`](Self::poll_event), and draw
/// [`view`](Self::view).
pub struct Client {
    rules: Arc<Rules>,
    replica: Box<dyn Replica>,
    ledger: Ledger,
    picture: Picture,
    latch: Latch,
    outbox: Outbox,
    pace: Pace,
    delay: InputDelay,
    /// Under area sync, how many ticks behind its own character it shows the others, and the moment that this gives.
    hindsight: Option<(f32, Moment)>,
    window: Window,
    sequence: u16,
    packet: Vec<u8>,
    /// The time of the update that called for a packet, until it is collected.
    packet_due: Option<Duration>,
    /// When to send a packet even if no tick has been due.
    heartbeat_at: Duration,
    updated_at: Duration,
    /// The first update at which presses waited and no tick took one.
    waiting_since: Option<Duration>,
    status: Status,
    stats: ClientStats,
    meter: Meter,
}

impl Client {
    /// A client that has yet to join. The host tells it whom it plays.
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            replica: sync::replica(&rules),
            ledger: Ledger::new(&rules),
            picture: Picture::new(),
            latch: Latch::default(),
            outbox: Outbox::new(&rules),
            pace: Pace::new(&rules),
            delay: InputDelay::default(),
            hindsight: None,
            window: Window::new(rules.mode.tick_hz),
            sequence: FIRST_SEQUENCE,
            packet: Vec::with_capacity(MAX_PACKET_BYTES),
            packet_due: None,
            heartbeat_at: Duration::ZERO,
            updated_at: Duration::ZERO,
            waiting_since: None,
            status: Status::Joining,
            stats: ClientStats::default(),
            meter: Meter::default(),
            rules,
        }
    }

    /// The rules of the match.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// Where it stood at the last update.
    pub fn status(&self) -> Status {
        if self.replica.standing() == Standing::OtherRules { Status::OtherRules } else { self.status }
    }

    /// Whom it plays; `None` for a spectator, and until it has joined.
    pub fn character(&self) -> Option<CharacterId> {
        let Standing::Joined(character) = self.replica.standing() else { return None };
        character
    }

    /// Gives it this frame's input, at any frame rate. Each press is played once; the rest holds until the next call.
    pub fn set_input(&mut self, input: Input) {
        if !self.latch.has_presses() {
            self.waiting_since = None;
        }
        self.latch.set(input, self.seen());
    }

    /// Under area sync, the moment at which its view has the other characters.
    #[doc(hidden)]
    pub fn moment(&self) -> Option<Moment> {
        self.hindsight.map(|(_, moment)| moment)
    }

    fn seen(&self) -> Option<Seen> {
        self.moment().map(Moment::seen)
    }

    /// Fixes the input delay, at up to 15 ticks. With `None`, the default, it adapts to latency.
    pub fn set_input_delay(&mut self, ticks: Option<u8>) {
        self.delay.fixed_ticks = ticks.map(|ticks| ticks.min(MAX_INPUT_DELAY_TICKS));
    }

    /// When it next needs an update. More updates do no harm.
    pub fn next_update_at(&self) -> Duration {
        self.pace.next_at().map_or(self.heartbeat_at, |at| at.min(self.heartbeat_at))
    }

    /// Takes input for the ticks that are due, and brings the prediction up to `now`.
    pub fn update(&mut self, now: Duration) {
        self.run(now, None);
    }

    /// The same, asking `player` for each tick's input, as a bot gives it: from the exact view and its own id.
    pub fn update_with(&mut self, now: Duration, mut player: impl FnMut(&View, CharacterId) -> Input) {
        self.run(now, Some(&mut player));
    }

    /// The next news of an event. Up to 4,096 are kept.
    pub fn poll_event(&mut self) -> Option<Notice> {
        self.ledger.poll()
    }

    /// The next desync that it has found and healed. Up to 16 are kept.
    pub fn poll_desync(&mut self) -> Option<Desync> {
        self.replica.poll_desync()
    }

    /// How many ticks the host has confirmed, once it has joined.
    pub fn confirmed_tick(&self) -> Option<Tick> {
        self.replica.confirmed_tick()
    }

    /// Plays a command that the host never gave on the next confirmed tick, to show that a desync is found and healed.
    #[doc(hidden)]
    pub fn plant_desync(&mut self, command: Command) {
        self.replica.plant(command);
    }

    /// How its connection is doing.
    pub fn stats(&self) -> ClientStats {
        let mut stats = ClientStats {
            ping: self.pace.round_trip(),
            loss: self.window.loss(),
            input_delay_ticks: self.delay.ticks().round() as u8,
            presses_dropped: self.latch.expired,
            ..self.stats
        };
        self.replica.fill_stats(&mut stats);
        stats
    }

    fn run(&mut self, now: Duration, mut player: Option<Player>) {
        let (elapsed, shown) = (now.saturating_sub(self.updated_at), self.seen());
        self.picture.smoothing.decay(elapsed);
        self.updated_at = now;
        self.meter.update(now, &mut self.stats);
        self.correct();
        let mut ticks = 0;
        while let Some(tick) = self.pace.poll(now) {
            ticks += 1;
            if player.is_some() {
                self.look_back(now, Duration::ZERO);
            }
            let pressed = self.take_input(tick, shown, &mut player).is_some_and(|input| !input.pressed.is_empty());
            if let Standing::Joined(character) = self.replica.standing() {
                // Delay spares others from being rolled back, and under area sync they never are.
                let lead_ticks = if self.rules.mode.area().is_some() { 0.0 } else { self.pace.lead_ticks() };
                self.delay.update(lead_ticks, character.is_none(), pressed);
            }
        }
        if self.latch.has_presses() && now.saturating_sub(*self.waiting_since.get_or_insert(now)) > PRESS_LIFE {
            self.latch.expire();
        }
        if ticks > 0 || now >= self.heartbeat_at {
            self.packet_due = Some(now);
            self.heartbeat_at = now + 2 * tick_duration(&self.rules);
        }
        self.look_back(now, elapsed);
        self.advance(now);
        self.stats.stalled_ticks += if self.status == Status::Stalled { ticks } else { 0 };
    }

    /// Moves the picture of the others on to `now`. How far behind it is changes slowly, so that they move evenly.
    fn look_back(&mut self, now: Duration, elapsed: Duration) -> Option<()> {
        let ((next_input, progress), tick_hz) = (self.pace.position(now)?, f32::from(self.rules.mode.tick_hz));
        let wanted = self.pace.lead_ticks() + INTERPOLATION_TICKS + self.pace.jitter_s().min(MOST_JITTER_S) * tick_hz;
        let most = HINDSIGHT_SLIDE * elapsed.as_secs_f32() * tick_hz;
        let near = self.hindsight.map(|(ticks, _)| ticks).filter(|ticks| (wanted - ticks).abs() < 0.1 * tick_hz);
        let ticks = near.map_or(wanted, |ticks| ticks + (wanted - ticks).clamp(-most, most));
        let moment = Moment::of(next_input).plus(((progress - ticks).max(-1000.0) * 256.0) as i32);
        self.hindsight = Some((ticks, self.replica.look_at(moment)?));
        Some(())
    }

    /// Takes the input for `tick`, unless that tick has one, or is too far ahead for the host to accept.
    fn take_input(&mut self, tick: Tick, mut shown: Option<Seen>, player: &mut Option<Player>) -> Option<Input> {
        let me = self.character()?;
        let is_taken = self.outbox.newest().is_some_and(|newest| newest.since(tick) >= 0);
        if is_taken || tick.since(self.replica.newest()?) > MAX_LEAD_TICKS {
            return None;
        }
        if let Some(player) = player
            && self.exact_view().character(me).is_some()
        {
            shown = self.seen();
            self.latch.set(player(&self.picture.earlier, me), shown);
        }
        let input = self.latch.take();
        let input = Precision::of(&self.rules).round(Input { seen: input.seen.or(shown), ..input });
        self.replica.push_input(tick, input);
        self.outbox.push(tick, input);
        self.waiting_since = None;
        self.stats.presses_sent += presses(input);
        Some(input)
    }

    /// Applies what the host has said, and hides the difference.
    fn correct(&mut self) {
        let Picture { is_drawn, smoothing, earlier, later, .. } = &mut self.picture;
        if self.replica.correct(&mut self.ledger, is_drawn.then_some(&mut *earlier)) && *is_drawn {
            self.replica.capture(later);
            smoothing.absorb(earlier, later);
        }
    }

    /// Plays on to the moment that should be on screen.
    fn advance(&mut self, now: Duration) -> Option<()> {
        let (next_input, progress) = self.pace.position(now)?;
        let ahead = progress - self.delay.ticks();
        let target = next_input + ahead.floor() as i32 as u32;
        let behind = target.since(self.replica.advance(target, &mut self.ledger)?);
        self.picture.progress = (behind as f32 + ahead - ahead.floor()).clamp(0.0, 1.0);
        self.status = if behind > 0 { Status::Stalled } else { Status::Playing };
        Some(())
    }
}
