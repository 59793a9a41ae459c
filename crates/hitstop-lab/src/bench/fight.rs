//! The fight workload: bots are recorded first, and only playing their inputs again is timed.

use super::{BenchError, cpu_time, median};
use crate::bout::{Bout, id_of};
use crate::venue::{endless_fight, flat_arena, is_fight, make_room};
use hitstop_sim::rules::{Condition, Exit, KindId, Phase, PhaseId, Plane, Spawn};
use hitstop_sim::{Bot, Command, EventKind, Events, Inputs, Rules, Scratch, Vec2, Vec3, World};
use serde::Serialize;
use std::time::Duration;

const SEEDS: [u64; 5] = [1, 2, 3, 4, 5];
const TICKS: usize = 3600;
const ROLLBACK_TICKS: usize = 8;
const ARENA_HALF_M: f32 = 30.0;
const SPACING_M: f32 = 3.0;
const CROWD_SPACING_M: f32 = 0.8;
const BOT_LEVEL: u8 = 5;
/// A fight is played again until it has taken this long, which is several steps of the coarsest CPU clock.
const LEAST_TIME: Duration = Duration::from_millis(60);

/// Who fights in [`tick`] and [`rollback`].
#[derive(Clone, Copy, Debug)]
pub struct FightWorkload {
    /// How many. They take the playable characters in turn, and can be more than the mode allows.
    pub players: usize,
    /// Whether they are penned shoulder to shoulder, or start 3 m apart in a 60 m arena.
    pub crowd: bool,
}

/// What a fight costs, and how much of a fight it was.
#[derive(Clone, Debug, Serialize)]
pub struct FightCost {
    /// Microseconds of CPU for a tick, or for a restore and 8 ticks: the median of the seeds.
    pub us: f64,
    /// The same for each seed.
    pub us_by_seed: Vec<f64>,
    /// How many fought.
    pub players: usize,
    /// How long each seed's fight was.
    pub ticks: usize,
    /// Hits landed or guarded, per fighter and minute.
    pub hits_per_fighter_min: f64,
    /// The share of their ticks that fighters spent in moves.
    pub attack_share: f64,
    /// The mean number of live hitboxes, those of projectiles included.
    pub hitboxes: f64,
}

/// Times one tick.
///
/// # Errors
/// If the fighters do not fit or land no hit, or a replay ends in another state than its recording.
pub fn tick(rules: &Rules, workload: FightWorkload) -> Result<FightCost, BenchError> {
    measure(rules, workload, TICKS, |_, _| Ok(()), |player, world, _, inputs| player.play(world, inputs))
}

/// Times restoring a saved world and playing 8 ticks.
///
/// # Errors
/// As [`tick`], and if rolling back 8 ticks from any tick does not give exactly the state that was there.
pub fn rollback(rules: &Rules, workload: FightWorkload) -> Result<FightCost, BenchError> {
    measure(rules, workload, TICKS / ROLLBACK_TICKS, check_every_rollback, |player, saved, world, inputs| {
        for window in inputs.chunks(ROLLBACK_TICKS) {
            world.clone_from(saved);
            player.play(world, window);
            std::mem::swap(world, saved);
        }
    })
}

/// `work` takes its first world through a whole fight in `units` steps, and may use the second as it likes.
fn measure(
    rules: &Rules,
    workload: FightWorkload,
    units: usize,
    check: impl Fn(&mut Player, &Recording) -> Result<(), BenchError>,
    work: impl Fn(&mut Player, &mut World, &mut World, &[Inputs]),
) -> Result<FightCost, BenchError> {
    let playable: Vec<KindId> = crate::playable(rules).collect();
    let rules = &workload.rules(rules)?;
    let mut player = Player { rules, scratch: Scratch::new(rules), events: Events::new() };
    let (mut activity, mut us_by_seed) = (Activity::default(), Vec::new());
    for seed in SEEDS {
        let recording = Recording::new(rules, &playable, workload.players, seed, &mut activity);
        check(&mut player, &recording)?;
        let [mut world, mut spare] = [(); 2].map(|()| World::new(rules, seed));
        let (mut time, mut passes) = (Duration::ZERO, 0);
        while time < LEAST_TIME {
            world.clone_from(&recording.start);
            time += cpu_time(|| work(&mut player, &mut world, &mut spare, &recording.inputs));
            passes += 1;
            recording.check(&world, TICKS - 1)?;
        }
        us_by_seed.push(time.as_secs_f64() * 1e6 / (passes * units) as f64);
    }
    if activity.hits == 0 {
        return Err(BenchError::NoHits);
    }
    let ticks = (SEEDS.len() * TICKS) as f64;
    let fighter_ticks = ticks * workload.players as f64;
    Ok(FightCost {
        us: median(&us_by_seed),
        us_by_seed,
        players: workload.players,
        ticks: TICKS,
        hits_per_fighter_min: activity.hits as f64 / fighter_ticks * f64::from(rules.mode.tick_hz) * 60.0,
        attack_share: activity.attacking as f64 / fighter_ticks,
        hitboxes: activity.hitboxes as f64 / ticks,
    })
}

/// Rolls back as a client does: each time over a world that is ahead of the saved one.
fn check_every_rollback(player: &mut Player, recording: &Recording) -> Result<(), BenchError> {
    let (mut saved, mut world) = (recording.start.clone(), recording.start.clone());
    for (first, window) in recording.inputs.windows(ROLLBACK_TICKS).enumerate() {
        world.clone_from(&saved);
        player.play(&mut world, window);
        recording.check(&world, first + ROLLBACK_TICKS - 1)?;
        player.play(&mut saved, &window[..1]);
    }
    Ok(())
}

impl FightWorkload {
    /// The mode's own rules, in the workload's arena, with a fight that nobody is ever out of.
    fn rules(self, rules: &Rules) -> Result<Rules, BenchError> {
        let on_line = rules.mode.plane == Plane::Line;
        let per_row = (2.0 * ARENA_HALF_M / SPACING_M) as usize - 1;
        let most = if on_line { per_row } else { per_row * per_row };
        if !(2..=most).contains(&self.players) {
            return Err(BenchError::Players { asked: self.players, most });
        }
        let mut rules = rules.clone();
        make_room(&mut rules, self.players);
        let columns = if on_line { self.players } else { (self.players - 1).isqrt() + 1 };
        let spacing_m = if self.crowd { CROWD_SPACING_M } else { SPACING_M };
        let pen_m = self.crowd.then_some(columns as f32 * spacing_m / 2.0);
        rules.arena = flat_arena(ARENA_HALF_M, pen_m.or(on_line.then_some(ARENA_HALF_M - 1.0)));
        rules.arena.spawns = grid(self.players, columns, spacing_m);
        rules.mode.lives.stocks = None;
        rules.mode.flow.phases = vec![repeating_fight(&rules.mode.flow.phases)];
        Ok(rules)
    }
}

/// The mode's fight, which tries its exits on every tick as usual, but leads only to itself.
fn repeating_fight(phases: &[Phase]) -> Phase {
    let exits = phases.iter().find(|phase| is_fight(phase)).map_or(&[][..], |phase| &phase.exits);
    let exits = exits.iter().filter(|exit| exit.when != Condition::EnoughPlayers);
    Phase { exits: exits.map(|&exit| Exit { to: PhaseId(0), ..exit }).collect(), ..endless_fight() }
}

/// Rows along X around the origin, in which neighbours face each other.
fn grid(count: usize, columns: usize, spacing_m: f32) -> Vec<Spawn> {
    let centred = |index: usize, of: usize| (index as f32 - (of - 1) as f32 / 2.0) * spacing_m;
    let spawn = |index: usize| Spawn {
        position: Vec3::new(centred(index % columns, columns), 0.0, centred(index / columns, count.div_ceil(columns))),
        facing: if (index % columns).is_multiple_of(2) { Vec2::X } else { Vec2::NEG_X },
    };
    (0..count).map(spawn).collect()
}

/// Sums over ticks.
#[derive(Default)]
struct Activity {
    hits: usize,
    attacking: usize,
    hitboxes: usize,
}

struct Recording {
    seed: u64,
    start: World,
    inputs: Vec<Inputs>,
    /// Of the world after each tick.
    hashes: Vec<u64>,
}

impl Recording {
    fn new(rules: &Rules, kinds: &[KindId], players: usize, seed: u64, activity: &mut Activity) -> Self {
        let (mut bout, mut scratch) = (Bout::new(rules, seed), Scratch::new(rules));
        let joins = (0..players).map(|n| Command::Join { id: id_of(n), kind: kinds[n % kinds.len()], team: None });
        let commands = joins.chain([Command::Restart]).collect();
        bout.step(rules, &mut scratch, &Inputs { players: Vec::new(), commands });

        let mut bots: Vec<Bot> = (0..players).map(|n| Bot::new(rules, BOT_LEVEL, (seed << 32) + n as u64)).collect();
        let mut recording = Self { seed, start: bout.world.clone(), inputs: Vec::new(), hashes: Vec::new() };
        for _ in 0..TICKS {
            let players =
                bots.iter_mut().enumerate().map(|(n, bot)| (id_of(n), bot.input(&bout.view, rules, id_of(n))));
            let inputs = Inputs { players: players.collect(), commands: Vec::new() };
            bout.step(rules, &mut scratch, &inputs);
            recording.inputs.push(inputs);
            recording.hashes.push(bout.world.hash());
            activity.hits += bout.events.iter().filter(|event| matches!(event.kind, EventKind::Hit { .. })).count();
            activity.attacking += bout.view.characters.iter().filter(|fighter| fighter.attack.is_some()).count();
            activity.hitboxes += bout.view.hitboxes.len();
        }
        recording
    }

    fn check(&self, world: &World, after: usize) -> Result<(), BenchError> {
        let exact = world.hash() == self.hashes[after];
        exact.then_some(()).ok_or(BenchError::Inexact { seed: self.seed, tick: world.tick.0 })
    }
}

struct Player<'a> {
    rules: &'a Rules,
    scratch: Scratch,
    events: Events,
}

impl Player<'_> {
    /// Never inlined, so that a profiler can tell the timed ticks from the recorded ones.
    #[inline(never)]
    fn play(&mut self, world: &mut World, inputs: &[Inputs]) {
        for inputs in inputs {
            self.events.clear();
            hitstop_sim::tick(world, self.rules, inputs, &mut self.scratch, &mut self.events);
        }
    }
}
