//! Bots play a stretch of online matches on the virtual clock, and all that could go wrong is counted.

use crate::input::presses;
use crate::shots::Shots;
use crate::{ClientStats, Conditions, Desync, Host, HostError, LocalMatch, Played, ShotTally};
use hitstop_sim::rules::KindId;
use hitstop_sim::{Command, EventKind, Input, Points, Rules, Tick};
use std::sync::Arc;
use std::time::Duration;

/// A connection that is silent either way for this long counts as lost, as it would be behind a transport.
const SILENT_SECONDS: u32 = 5;
/// A result that stands for this long waits for a vote, so the host starts the next match.
const RESULT_SECONDS: u32 = 15;

/// What to play. The same trial on the same rules gives the same report.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// How many clients play. They take the playable characters in turn.
    pub players: usize,
    /// How many ticks the host plays.
    pub ticks: u64,
    /// Seeds the world, the bots and the links.
    pub seed: u64,
    /// The bots' level, from 1 to 9.
    pub level: u8,
    /// Each direction of each client's path.
    pub conditions: Conditions,
    /// The number of the first tick.
    pub first_tick: Tick,
    /// After how many ticks the first client's world is made to differ from the host's.
    pub desync_after_ticks: Option<u64>,
}

/// What came of a [`Trial`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrialReport {
    /// The hash of the host's world after the last tick.
    pub hash: u64,
    /// Attacks that landed, guarded or not.
    pub hits: u64,
    /// Knock-outs.
    pub kos: u64,
    /// Matches that were decided.
    pub matches: u64,
    /// Each client's figures after the last tick.
    pub clients: Vec<ClientStats>,
    /// Payload that the host sent, lost or not.
    pub down_bytes: u64,
    /// Payload that the clients sent, lost or not.
    pub up_bytes: u64,
    /// Inputs that reached the host after their tick.
    pub late_inputs: u64,
    /// The desyncs that were found and healed, each with its client's number.
    pub desyncs: Vec<(usize, Desync)>,
    /// How many times a connection fell silent for 5 s.
    pub disconnects: u64,
    /// Presses that clients sent.
    pub presses_sent: u64,
    /// Presses that entered a tick. Those still on their way after the last tick are given time to land.
    pub presses_played: u64,
    /// Presses that the host dropped for being over 0.5 s late.
    pub presses_expired: u64,
    /// How instant shots fared.
    pub shots: ShotTally,
    /// Shots whose claimed pose was refused.
    pub claims_refused: u64,
}

impl Trial {
    /// Ten seconds of `rules` between two bots of level 5 on a perfect link.
    pub fn new(rules: &Rules) -> Self {
        let ticks = 10 * u64::from(rules.mode.tick_hz);
        let (conditions, first_tick) = (Conditions::default(), Tick(0));
        Self { players: 2, ticks, seed: 1, level: 5, conditions, first_tick, desync_after_ticks: None }
    }

    /// Plays it, showing `observe` each tick.
    ///
    /// # Errors
    /// If the mode cannot seat that many players.
    pub fn run(&self, rules: Arc<Rules>, observe: impl FnMut(Played)) -> Result<TrialReport, HostError> {
        self.run_on(self.host(rules), observe)
    }

    /// The host that it is played on.
    pub fn host(&self, rules: Arc<Rules>) -> Host {
        Host::starting_at(rules, self.seed, self.first_tick)
    }

    /// The same as [`run`](Self::run), on a [`host`](Self::host) that has been prepared, as for a recording.
    ///
    /// # Errors
    /// If the mode cannot seat that many players.
    pub fn run_on(&self, host: Host, mut observe: impl FnMut(Played)) -> Result<TrialReport, HostError> {
        let rules = host.rules().clone();
        let mut run = Run::new(self, host)?;
        for tick in 0..self.ticks {
            if self.desync_after_ticks == Some(tick) {
                run.plant_desync();
            }
            run.game.step(|played| {
                run.report.count(played);
                played.events.iter().for_each(|event| run.shots.hear_host(event));
                observe(played);
            });
            run.compare_shots();
            if (tick + 1).is_multiple_of(rules.mode.tick_hz.into()) {
                run.watch();
            }
        }
        Ok(run.finish(self.conditions))
    }
}

impl TrialReport {
    fn count(&mut self, played: Played) {
        self.presses_played += presses_in(played);
        for event in played.events {
            match event.kind {
                EventKind::Hit { .. } => self.hits += 1,
                EventKind::KnockedOut { .. } => self.kos += 1,
                EventKind::MatchEnded(_) => self.matches += 1,
                _ => {}
            }
        }
    }
}

fn presses_in(played: Played) -> u64 {
    played.inputs.players.iter().map(|&(_, input)| presses(input)).sum()
}

struct Run {
    game: LocalMatch,
    report: TrialReport,
    /// For each client, the bytes that have arrived each way, and for how many seconds that has stood.
    heard: Vec<[(u64, u32); 2]>,
    result_seconds: u32,
    shots: Shots,
}

impl Run {
    fn new(trial: &Trial, host: Host) -> Result<Self, HostError> {
        let rules = host.rules().clone();
        let mut game = LocalMatch::new(host, trial.seed);
        let playable = (0..).map(KindId).zip(&rules.kinds).filter(|(_, kind)| kind.playable);
        let mut heard = Vec::new();
        for (kind, _) in playable.cycle().take(trial.players) {
            let client = game.join(kind, None, trial.conditions)?;
            game.set_bot(client, Some(trial.level));
            heard.push(Default::default());
        }
        Ok(Self { game, report: TrialReport::default(), heard, result_seconds: 0, shots: Shots::default() })
    }

    fn plant_desync(&mut self) -> Option<()> {
        self.heard.first()?;
        let me = self.game.character(0)?;
        let damage = self.game.host_mut().view().character(me)?.damage + Points::new(1.0);
        self.game.client_mut(0).plant_desync(Command::SetDamage(me, damage));
        Some(())
    }

    fn compare_shots(&mut self) {
        for client in 0..self.heard.len() {
            while let Some(notice) = self.game.client_mut(client).poll_event() {
                self.shots.hear_client(notice);
            }
        }
        self.shots.settle(self.game.host().world().tick, self.game.host().rules());
    }

    /// Called once a second.
    fn watch(&mut self) {
        self.collect_desyncs();
        for (client, heard) in self.heard.iter_mut().enumerate() {
            let up_bytes = self.game.host().peer_stats(self.game.peer(client)).map_or(0, |stats| stats.up_bytes);
            let was_lost = is_lost(heard);
            for ((before, seconds), bytes) in
                heard.iter_mut().zip([up_bytes, self.game.client(client).stats().down_bytes])
            {
                (*seconds, *before) = (if bytes == *before { *seconds + 1 } else { 0 }, bytes);
            }
            self.report.disconnects += u64::from(is_lost(heard) && !was_lost);
        }
        let host = self.game.host_mut();
        self.result_seconds = if host.view().match_result.is_some() { self.result_seconds + 1 } else { 0 };
        if self.result_seconds >= RESULT_SECONDS && host.command(Command::Restart).is_ok() {
            self.result_seconds = 0;
        }
    }

    fn collect_desyncs(&mut self) {
        for client in 0..self.heard.len() {
            while let Some(desync) = self.game.client_mut(client).poll_desync() {
                self.report.desyncs.push((client, desync));
            }
        }
    }

    /// Takes the figures, then lets what is on its way arrive, so that every press and desync is accounted for.
    fn finish(mut self, conditions: Conditions) -> TrialReport {
        let (game, report) = (&mut self.game, &mut self.report);
        let host = game.host().stats();
        (report.shots, report.claims_refused) = (self.shots.tally, host.claims_refused);
        (report.hash, report.down_bytes, report.late_inputs) =
            (game.host().world().hash(), host.down_bytes, host.late_inputs);
        for client in 0..self.heard.len() {
            report.clients.push(game.client(client).stats());
            game.set_bot(client, None);
            game.client_mut(client).set_input(Input::default());
        }
        report.up_bytes = report.clients.iter().map(|client| client.up_bytes).sum();
        let wait = Duration::from_secs(2) + 4 * (conditions.delay + conditions.jitter);
        game.advance(wait, |played| report.presses_played += presses_in(played));
        report.presses_sent = (0..self.heard.len()).map(|client| game.client(client).stats().presses_sent).sum();
        report.presses_expired = game.host().stats().presses_expired;
        self.collect_desyncs();
        self.report
    }
}

fn is_lost(heard: &[(u64, u32); 2]) -> bool {
    heard.iter().any(|&(_, seconds)| seconds >= SILENT_SECONDS)
}
