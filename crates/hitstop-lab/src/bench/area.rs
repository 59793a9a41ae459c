//! The replication and zone workloads.

use super::BenchError;
use super::room::{Room, RoomCost};
use crate::venue::{endless_fight, flat_arena};
use hitstop_sim::rules::{Health, KindId, MAX_MONSTERS, MonsterSpawn, Plane, Pushing, Spawn};
use hitstop_sim::shape::flat;
use hitstop_sim::{Aim, Bot, CharacterId, Command, Input, Points, Random, Rules, Stick, Vec2, Vec3};

/// 5,000 characters in a 300 m square.
const AREA_PER_CHARACTER_M2: f32 = 18.0;
const CROWD_SIDE_M: f32 = 30.0;
const WALKING_SPEED: f32 = 4.0;
const MAX_PLAYERS: usize = 20_000;
const BOT_LEVEL: u8 = 5;
/// Without monsters, the ground is sized so that a player sees about this many others.
const RIVALS_IN_VIEW: f32 = 32.0;

/// Who is in [`replicate`] and [`zone`]. `None` takes the workload's own number.
#[derive(Clone, Copy, Debug, Default)]
pub struct AreaWorkload {
    /// How many have a client.
    pub players: Option<usize>,
    /// How many other characters there are.
    pub monsters: Option<usize>,
    /// Whether all are in a 30 m square.
    pub crowd: bool,
}

/// Times replication: three in ten characters walk and turn a little on each tick, ten lose health, and nobody fights.
///
/// # Errors
/// If the mode has no area sync or no monsters.
pub fn replicate(rules: &Rules, workload: AreaWorkload) -> Result<RoomCost, BenchError> {
    let clients = workload.players.unwrap_or(200);
    let all =
        clients + workload.monsters.unwrap_or((if workload.crowd { 500_usize } else { 5000 }).saturating_sub(clients));
    let walks = |number: usize| number % 10 < 3;
    // A player's input steers each walker. Those who stand and have no client are monsters that notice nobody.
    let standing = (clients..all).filter(|&number| !walks(number)).count();
    let mut ground =
        Ground::new(if workload.crowd { CROWD_SIDE_M } else { (all as f32 * AREA_PER_CHARACTER_M2).sqrt() });
    let mut rules = ground.rules(rules, all - standing, standing, 0.0)?;
    rules.mode.pushing = Pushing::Off;
    for kind in &mut rules.kinds {
        kind.health = Health::Bar(Points::new(1000.0));
        kind.brain.iter_mut().for_each(|brain| brain.attacks.clear());
    }
    let (pace, mut room) = (WALKING_SPEED / rules.kinds[0].movement.speed, Room::new(rules));
    let mut walkers = Vec::new();
    for number in (0..all).filter(|&number| number < clients || walks(number)) {
        let id = if number < clients { room.add_client(KindId(0), None) } else { room.add_player(KindId(0)) };
        walkers.extend(walks(number).then(|| (id, number, ground.random.unit() * std::f32::consts::TAU)));
    }
    let mut damage = vec![0; all];
    let cost = room.run(|room| {
        for (id, number, yaw_rad) in &mut walkers {
            let at = room.host.world().character(*id, room.host.rules()).map_or(Vec3::ZERO, |it| it.position);
            let heading = |yaw_rad| Aim::new(yaw_rad, 0.0).facing();
            *yaw_rad += (ground.random.unit() - 0.5) * 0.2;
            let ahead = flat(at) + heading(*yaw_rad) * 0.3;
            if ahead.abs().max_element() > ground.half_m && heading(*yaw_rad).dot(flat(at)) > 0.0 {
                *yaw_rad += std::f32::consts::PI;
            }
            let input = Input { stick: Stick::new(heading(*yaw_rad) * pace), ..Input::default() };
            match room.seats.get_mut(*number) {
                Some(seat) => seat.client.set_input(input),
                None => room.host.set_input(*id, input),
            }
        }
        for _ in 0..10 {
            let index = ground.random.below(all as u32);
            damage[index as usize] = (damage[index as usize] + 100) % 90_000;
            let hurt = CharacterId::new(index + 1).map(|id| Command::SetDamage(id, Points(damage[index as usize])));
            hurt.into_iter().for_each(|hurt| _ = room.host.command(hurt));
        }
    });
    Ok(cost)
}

/// Times a whole room of bots, each behind a client. They fight the arena's kinds of monster, of which four in ten patrol, and
/// roam between fights; or in
/// a mode without monsters each other, with so much health that none stops.
///
/// # Errors
/// If the mode has no area sync, or nobody lands a hit.
pub fn zone(rules: &Rules, workload: AreaWorkload) -> Result<RoomCost, BenchError> {
    let players = workload.players.unwrap_or(rules.mode.limits.players.into());
    let monsters = workload.monsters.unwrap_or(if rules.arena.monsters.is_empty() { 0 } else { 10 * players });
    let view_m = rules.mode.area().map_or(0.0, |area| area.view_distance_m);
    let side_m = match (workload.crowd, monsters) {
        (true, _) => CROWD_SIDE_M,
        (false, 0) => 0.92 * view_m * (std::f32::consts::PI * players as f32 / RIVALS_IN_VIEW).sqrt(),
        (false, _) => ((players + monsters) as f32 * AREA_PER_CHARACTER_M2).sqrt(),
    };
    let mut rules = Ground::new(side_m).rules(rules, players, monsters, 0.4)?;
    if monsters == 0 {
        rules.mode.teams = 0;
        rules.kinds.iter_mut().for_each(|kind| kind.health = Health::Bar(Points::new(100_000.0)));
    }
    let (kinds, mut room): (Vec<_>, _) = (crate::playable(&rules).collect(), Room::new(rules));
    for (seed, &kind) in (0..players as u64).zip(kinds.iter().cycle()) {
        room.add_client(kind, Some(Bot::new(room.host.rules(), BOT_LEVEL, seed)));
    }
    let (mut random, tick_hz) = (Random::new(1), u32::from(room.host.rules().mode.tick_hz));
    let cost = room.run(|room| {
        let now = room.host.world().tick.0;
        for (number, seat) in (0..).zip(&mut room.seats).filter(|_| monsters > 0) {
            // Each fights for two seconds in six, and then strolls off somewhere.
            let turn = (now + number) % (6 * tick_hz);
            if turn == 2 * tick_hz || now == 0 {
                let stick = Stick::new(Aim::new(random.unit() * std::f32::consts::TAU, 0.0).facing() * 0.5);
                seat.client.set_input(Input { stick, ..Input::default() });
            }
            seat.roams = turn >= 2 * tick_hz;
        }
    });
    if cost.hits_per_player_min > 0.0 { Ok(cost) } else { Err(BenchError::NoHits) }
}

/// A flat, walled square.
struct Ground {
    half_m: f32,
    random: Random,
}

impl Ground {
    fn new(side_m: f32) -> Self {
        Self { half_m: side_m / 2.0, random: Random::new(1) }
    }

    fn spawn(&mut self) -> Spawn {
        let [x, z] = [(); 2].map(|()| (2.0 * self.random.unit() - 1.0) * self.half_m);
        Spawn { position: Vec3::new(x, 0.0, z), facing: Vec2::X }
    }

    /// The mode's own rules on this ground, with everybody scattered over it, in a fight that never ends.
    fn rules(&mut self, rules: &Rules, players: usize, monsters: usize, patrolling: f32) -> Result<Rules, BenchError> {
        let kinds: Vec<_> =
            (0..).map(KindId).zip(&rules.kinds).filter(|(_, it)| it.brain.is_some()).map(|(id, _)| id).collect();
        if rules.mode.area().is_none() || rules.mode.plane == Plane::Line || (monsters > 0 && kinds.is_empty()) {
            return Err(BenchError::Mode);
        }
        if !(1..=MAX_PLAYERS).contains(&players) || monsters > MAX_MONSTERS {
            return Err(BenchError::Size { players: MAX_PLAYERS, monsters: MAX_MONSTERS });
        }
        let mut rules = Rules { arena: flat_arena(self.half_m + 1.0, Some(self.half_m)), ..rules.clone() };
        rules.mode.limits.players = rules.mode.limits.players.max(players as u16);
        rules.mode.flow.phases = vec![endless_fight()];
        rules.arena.spawns = (0..players).map(|_| self.spawn()).collect();
        for &kind in kinds.iter().cycle().take(monsters) {
            let (spawn, limit) = (self.spawn(), Vec3::splat(self.half_m));
            let far = (spawn.position + self.spawn().position.normalize_or_zero() * 5.0).clamp(-limit, limit);
            let route = if self.random.unit() < patrolling { vec![far, spawn.position] } else { Vec::new() };
            rules.arena.monsters.push(MonsterSpawn { kind, spawn, route });
        }
        Ok(rules)
    }
}
