//! Times a frame through Rust: give input, advance, and read every event and the whole view. `frame.c` beside it and the
//! C# binding's `Bench` play the same frames and add up the same numbers, and `.ci/frames.py` compares the three.
//!
//! Takes MODE BOTS FRAMES_PER_SECOND FRAMES, and prints the characters in view, the sum, and CPU microseconds per frame.

use cpu_time::ThreadTime;
use hitstop_client::{
    Aim, Buttons, CharacterId, EventKind, Input, Notice, Offline, Player, Rules, Session, Stick, View,
};
use hitstop_sim::{CharacterView, Source, Vec2, Vec3};
use std::time::Duration;

/// Adds up numbers of any whole type.
macro_rules! sum {
    ($($number:expr),*) => { 0u32$(.wrapping_add($number as u32))* };
}

fn total(numbers: impl Iterator<Item = u32>) -> u32 {
    numbers.fold(0, u32::wrapping_add)
}

fn vector(it: Vec3) -> u32 {
    sum!(it.x.to_bits(), it.y.to_bits(), it.z.to_bits())
}

fn who(id: Option<CharacterId>) -> u32 {
    id.map_or(0, CharacterId::get)
}

fn source(it: Source) -> u32 {
    sum!(who(it.owner), it.activation, it.entry)
}

#[rustfmt::skip]
fn character(it: &CharacterView, rules: &Rules) -> u32 {
    sum!(
        it.id.get(), it.kind.0, vector(it.position), vector(it.velocity), it.facing.x.to_bits(), it.facing.y.to_bits(),
        it.aim.yaw_rad().to_bits(), it.aim.pitch_rad().to_bits(), it.state, who(it.target), it.damage.get().to_bits(),
        it.health(rules).map_or(0, |(left, whole)| sum!(left.get().to_bits(), whole.get().to_bits())),
        it.combo_damage.get().to_bits(), it.locked_ticks, it.dash_cooldown_ticks, it.kos, it.deaths, it.team, it.colour,
        it.teleports, it.hitstop_ticks, it.stocks, it.round_wins, it.combo_hits, it.jumps_left, it.grounded,
        it.invulnerable, it.armoured, it.ready, it.can_dodge, it.monster.is_some(),
        it.attack.map_or(0, |it| sum!(it.of.0, it.charge.to_bits(), it.age, it.stage, it.connected, it.charging)),
        total(it.animation.blend().map(|(slot, share)| sum!(slot.clip, slot.progress().to_bits(), share.to_bits()))),
        total(it.counters.iter().map(|&it| it as u32)),
        total(it.cooldowns.iter().map(|&it| it.into())),
        total(it.statuses.iter().map(|it| sum!(it.status.0, it.ticks_left))),
        total(it.bones(rules).map(|it| {
            sum!(vector(it.position), vector(it.axes.x_axis), vector(it.axes.y_axis), vector(it.axes.z_axis))
        }))
    )
}

#[rustfmt::skip]
fn view(it: &View, rules: &Rules) -> u32 {
    sum!(
        it.tick.0, it.phase.0, it.phase_ticks, it.phase_ticks_left.unwrap_or(u32::MAX), it.rounds,
        it.round_result.is_some(), it.match_result.is_some(),
        total(it.characters.iter().map(|it| character(it, rules))),
        total(it.hitboxes.iter().map(|it| {
            sum!(source(it.source), it.def.0, vector(it.solid.at.a), vector(it.solid.at.b), it.age)
        })),
        total(it.projectiles.iter().map(|it| {
            sum!(source(it.source), it.def.0, vector(it.position), vector(it.velocity), it.armed)
        })),
        total(it.pickups.iter().chain(&it.hazards).copied()),
        total(it.leaders.iter().map(|it| sum!(it.id.get(), it.kos, it.deaths, it.team)))
    )
}

fn event(Notice { event: it, status, first }: Notice) -> u32 {
    let hit = match it.kind {
        EventKind::Hit { hitbox, damage, knockback, .. } => sum!(hitbox.0, damage.get().to_bits(), vector(knockback)),
        _ => 0,
    };
    sum!(source(it.source), who(it.victim), it.tick.0, vector(it.position), status, first, hit)
}

fn play(session: &mut Session, frames: u32, seconds: f64) -> u32 {
    total((0..frames).map(|frame| {
        let stick = Stick::new(Vec2::X * if frame & 32 == 0 { 1.0 } else { -1.0 });
        let pressed = if frame % 16 == 0 { Buttons::SLOT_1 } else { Buttons::empty() };
        session.set_input(Input { stick, aim: Aim::new(1.0, 0.0), held: Buttons::READY, pressed, ..Input::default() });
        session.advance(Duration::from_secs_f64(seconds), &mut ());
        sum!(total(std::iter::from_fn(|| session.poll_event()).map(event)), view(session.view(), session.rules()))
    }))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [mode, bots, rate, frames] = &arguments[..] else {
        return Err("give MODE BOTS FRAMES_PER_SECOND FRAMES".into());
    };
    let (bots, seconds, frames) = (vec![Player::bot(5); bots.parse()?], 1.0 / rate.parse::<f64>()?, frames.parse()?);
    let mut session = Session::offline(Offline { mode: Some(mode.clone()), bots, ..Offline::default() })?;
    play(&mut session, 300, 1.0 / 60.0);
    play(&mut session, frames, seconds);
    let start = ThreadTime::now();
    let sum = play(&mut session, frames, seconds);
    println!("{} {sum} {}", session.view().characters.len(), start.elapsed().as_secs_f64() * 1e6 / f64::from(frames));
    Ok(())
}
