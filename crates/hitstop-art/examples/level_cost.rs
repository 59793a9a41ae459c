//! Times compiling a pack with a level of 100,000 triangles, and a tick of eight bots on it and on a flat floor.

use hitstop_pack::Pack;
use hitstop_sim::rules::KindId;
use hitstop_sim::{Bot, Command, EventKind, Events, Inputs, Rules, Scratch, View, World, tick};
use std::time::Instant;

const TICKS: usize = 3600;
const HILLS: &str = "nodes.hills.parts = [{ min = [-30, -1.5, -30], max = [30, 0, 30], hills = 224 }]";
const ARENA: &str = "bounds = { min = [-29, -5, -29], max = [29, 30, 29] }
spawns = [[0, 0, 0], [3, 0, 0], [6, 0, 0], [9, 0, 0], [0, 0, 3], [3, 0, 3], [6, 0, 3], [9, 0, 3]]";

fn main() -> anyhow::Result<()> {
    let level = hitstop_art::build_level(HILLS)?;
    let mut costs = Vec::new();
    for ground in ["floor.size = [60, 60]", "level = 'hills.glb'"] {
        let (arena, start) = (format!("{ground}\n{ARENA}"), Instant::now());
        let pack = Pack::from_files([
            ("pack.toml", "format = 1\ndefault_characters = true".as_bytes()),
            ("modes/brawl.toml", b"extends = 'training'\nmax_players = 8\nhealth = 100"),
            ("arenas/test.toml", arena.as_bytes()),
            ("hills.glb", &level),
        ])?;
        let rules = pack.compile("brawl", None)?;
        let (compile_s, triangles) = (start.elapsed().as_secs_f32(), rules.arena.level.triangles().len());
        let fights: Vec<_> = (0..5).map(|seed| replay(&rules, seed)).collect();
        let (us, hits) = (fights.iter().map(|it| it.0).sum::<f32>() / 5.0, fights.iter().map(|it| it.1).sum::<usize>());
        println!("{triangles} triangles: compiled in {compile_s:.2} s, {us:.2} µs a tick, {hits} hits");
        costs.push(us);
    }
    println!("{:.2} times the flat arena's tick", costs[1] / costs[0]);
    Ok(())
}

/// Records the bots' inputs, and gives the µs per tick of replaying them, and the number of hits.
fn replay(rules: &Rules, seed: u64) -> (f32, usize) {
    let (mut world, mut scratch, mut view) = (World::new(rules, seed), Scratch::new(rules), View::default());
    let (mut inputs, mut events, mut bots, mut record) = (Inputs::default(), Events::new(), Vec::new(), Vec::new());
    for (player, id) in (0..8).zip(std::iter::successors(Some(world.next_id()), |id| Some(id.next()))) {
        inputs.commands.push(Command::Join { id, kind: KindId(player % 2), team: None });
        bots.push((id, Bot::new(rules, 7, seed * 8 + u64::from(player))));
    }
    for _ in 0..TICKS {
        tick(&mut world, rules, &inputs, &mut scratch, &mut events);
        view.capture(&world, rules);
        record.push(std::mem::take(&mut inputs));
        inputs.players.extend(bots.iter_mut().map(|(id, bot)| (*id, bot.input(&view, rules, *id))));
    }
    let hits = events.iter().filter(|event| matches!(event.kind, EventKind::Hit { .. })).count();
    // Each second counts at its fastest, so that other work on the machine does not.
    let mut least_s = [f32::MAX; TICKS / 60];
    for _ in 0..20 {
        let mut world = World::new(rules, seed);
        for (second, least_s) in record.chunks(60).zip(&mut least_s) {
            let start = Instant::now();
            events.clear();
            second.iter().for_each(|inputs| tick(&mut world, rules, inputs, &mut scratch, &mut events));
            *least_s = least_s.min(start.elapsed().as_secs_f32());
        }
    }
    (least_s.iter().sum::<f32>() * 1e6 / TICKS as f32, hits)
}
