//! Finds rules that do not give the same result twice.
//!
//! Bots play. After every tick the last few are rolled back and played again, as a client would. Then, a while later and
//! on another thread, the whole match is played again, as a replay would be: that finds what changes too slowly for a
//! rollback to notice, such as a clock that counts seconds.

use crate::bout::Bout;
use hitstop_sim::custom::Fault;
use hitstop_sim::{Bot, CharacterId, Command, EventKind, Events, Inputs, Rules, Scratch, Tick, World};
use serde::Serialize;
use std::collections::VecDeque;
use std::time::Duration;

const BOT_LEVEL: u8 = 6;
/// A result that stands for this long waits for a vote, so the next match is started.
const RESULT_SECONDS: u32 = 15;
/// Past this, only the hashes of worlds are kept for the second playing.
const MOST_KEPT_BYTES: usize = 256 << 20;

/// What to play.
#[derive(Clone, Copy, Debug)]
pub struct SyncTest {
    /// How many bots, if the mode holds that many. They take the playable characters in turn.
    pub players: usize,
    /// How many ticks. Matches restart until they are up.
    pub ticks: u32,
    /// How many ticks each rollback goes back; at least 1.
    pub depth_ticks: usize,
    /// How long to wait before the second playing.
    pub pause: Duration,
    /// Seeds the world and the bots.
    pub seed: u64,
}

/// What a test that passed has covered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Covered {
    /// Ticks played for the first time.
    pub ticks: u32,
    /// Ticks played again.
    pub replayed_ticks: u64,
    /// Attacks that landed.
    pub hits: u64,
    /// Matches that were decided.
    pub matches: u64,
}

/// The first tick that went wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("tick {} {}: {field}", tick.0, found.words())]
pub struct Mismatch {
    /// Which.
    pub tick: Tick,
    /// How it showed.
    pub found: Found,
    /// The field, with its first value and its second, such as `custom.spot: 1 != 2`; or the fault.
    pub field: String,
}

/// How a [`Mismatch`] showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Found {
    /// In a rollback.
    RolledBack,
    /// As the whole match was played again.
    Later,
    /// The custom rules made a state that cannot be kept.
    Fault,
}

impl Found {
    fn words(self) -> &'static str {
        match self {
            Self::RolledBack => "came out differently after a rollback",
            Self::Later => "came out differently when the match was played again later",
            Self::Fault => "made a state that cannot be kept",
        }
    }
}

/// A tick as it was first played.
struct Record {
    inputs: Inputs,
    events: Events,
    hash: u64,
    world: Option<Vec<u8>>,
}

impl SyncTest {
    /// A minute of `rules` between four bots, with rollbacks of eight ticks and a pause of a second.
    pub fn new(rules: &Rules) -> Self {
        let (ticks, pause) = (60 * u32::from(rules.mode.tick_hz), Duration::from_secs(1));
        Self { players: usize::from(rules.mode.limits.min_players).max(4), ticks, depth_ticks: 8, pause, seed: 1 }
    }

    /// Plays it.
    ///
    /// # Errors
    /// The first tick that did not come out the same, or that dropped a state.
    pub fn run(&self, rules: &Rules) -> Result<Covered, Mismatch> {
        let (records, mut covered) = self.play(rules)?;
        std::thread::sleep(self.pause);
        let again = || self.play_again(&records, rules);
        std::thread::scope(|scope| scope.spawn(again).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        covered.replayed_ticks += u64::from(self.ticks);
        Ok(covered)
    }

    fn play(&self, rules: &Rules) -> Result<(Vec<Record>, Covered), Mismatch> {
        let (mut bout, mut scratch) = (Bout::new(rules, self.seed), Scratch::new(rules));
        let mut cast = Cast::new(self, &bout.world, rules);
        let (mut records, mut kept_bytes) = (Vec::new(), 0);
        let (mut covered, mut again) = (Covered::default(), Again::new(rules, self.seed));
        // The world before each tick that a rollback plays, and the one after the last.
        let mut recent = VecDeque::from([bout.world.clone()]);
        for _ in 0..self.ticks {
            let (tick, inputs) = (bout.world.tick, cast.inputs(&bout, rules));
            bout.step(rules, &mut scratch, &inputs);
            scratch.custom_fault().map_or(Ok(()), |fault| Err(Mismatch::fault(tick, fault)))?;
            let world = (kept_bytes < MOST_KEPT_BYTES).then(|| bout.world.encode());
            kept_bytes += world.as_ref().map_or(0, Vec::len);
            records.push(Record { inputs, events: bout.events.clone(), hash: bout.world.hash(), world });
            recent.push_back(bout.world.clone());
            recent.drain(..(recent.len() - 1).saturating_sub(self.depth_ticks.max(1)));
            again.world.clone_from(&recent[0]);
            for (record, first) in records[records.len() + 1 - recent.len()..].iter().zip(recent.iter().skip(1)) {
                again.play(
                    record,
                    rules,
                    Found::RolledBack,
                    |world| first.first_difference(world),
                    |it| it == first,
                )?;
            }
            covered.add(&bout.events, recent.len() - 1);
        }
        Ok((records, covered))
    }

    fn play_again(&self, records: &[Record], rules: &Rules) -> Result<(), Mismatch> {
        let mut again = Again::new(rules, self.seed);
        records.iter().try_for_each(|record| {
            let field = |world: &World| World::decode(record.world.as_ref()?, rules).ok()?.first_difference(world);
            again.play(record, rules, Found::Later, field, |world| world.hash() == record.hash)
        })
    }
}

impl Mismatch {
    fn fault(tick: Tick, fault: Fault) -> Self {
        Self { tick, found: Found::Fault, field: fault.to_string() }
    }
}

impl Covered {
    fn add(&mut self, events: &Events, replayed_ticks: usize) {
        self.ticks += 1;
        self.replayed_ticks += replayed_ticks as u64;
        self.hits += events.iter().filter(|it| matches!(it.kind, EventKind::Hit { .. })).count() as u64;
        self.matches += events.iter().filter(|it| matches!(it.kind, EventKind::MatchEnded(_))).count() as u64;
    }
}

/// The bots, who join on the first tick.
struct Cast {
    joins: Vec<Command>,
    bots: Vec<(CharacterId, Bot)>,
    result_ticks: u32,
}

impl Cast {
    fn new(test: &SyncTest, world: &World, rules: &Rules) -> Self {
        let kinds: Vec<_> = crate::playable(rules).collect();
        let ids = std::iter::successors(Some(world.next_id()), |id| Some(id.next()));
        let seats = ids.zip(kinds.iter().cycle()).take(test.players.min(rules.mode.limits.players.into()));
        let seat = |(id, &kind): (CharacterId, _)| {
            let bot = Bot::new(rules, BOT_LEVEL, test.seed.wrapping_add(id.get().into()));
            (Command::Join { id, kind, team: None }, (id, bot))
        };
        let (joins, bots) = seats.map(seat).unzip();
        Self { joins, bots, result_ticks: 0 }
    }

    fn inputs(&mut self, bout: &Bout, rules: &Rules) -> Inputs {
        let mut commands = std::mem::take(&mut self.joins);
        self.result_ticks = if bout.view.match_result.is_some() { self.result_ticks + 1 } else { 0 };
        commands
            .extend((self.result_ticks >= RESULT_SECONDS * u32::from(rules.mode.tick_hz)).then_some(Command::Restart));
        let players = self.bots.iter_mut().map(|(id, bot)| (*id, bot.input(&bout.view, rules, *id)));
        Inputs { players: players.collect(), commands }
    }
}

/// Where ticks are played again.
struct Again {
    world: World,
    scratch: Scratch,
    events: Events,
}

impl Again {
    fn new(rules: &Rules, seed: u64) -> Self {
        Self { world: World::new(rules, seed), scratch: Scratch::new(rules), events: Events::new() }
    }

    fn play(
        &mut self,
        record: &Record,
        rules: &Rules,
        found: Found,
        field: impl FnOnce(&World) -> Option<String>,
        is_same: impl FnOnce(&World) -> bool,
    ) -> Result<(), Mismatch> {
        let tick = self.world.tick;
        self.events.clear();
        hitstop_sim::tick(&mut self.world, rules, &record.inputs, &mut self.scratch, &mut self.events);
        let field = if !is_same(&self.world) {
            field(&self.world).unwrap_or_else(|| "the world's hash".into())
        } else if self.events != record.events {
            let at = record.events.iter().zip(&self.events).take_while(|(first, second)| first == second).count();
            format!("events[{at}]: {:?} != {:?}", record.events.get(at), self.events.get(at))
        } else {
            return Ok(());
        };
        Err(Mismatch { tick, found, field })
    }
}
