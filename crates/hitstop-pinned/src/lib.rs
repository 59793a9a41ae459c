//! Fights whose hashes must be the same on every platform. `hashes.txt` has a line for each.
//!
//! A hash covers every tick of a fight, and so reading the pack, baking the poses, the bots and the rules.

// Nothing else uses it, and `cargo package` builds it away from the example that it embeds.
#![cfg(any(test, target_family = "wasm"))]

use hitstop_pack::Pack;
use hitstop_sim::rules::KindId;
use hitstop_sim::track::Moment;
use hitstop_sim::{Bot, Command, EventKind, Events, Input, Inputs, Scratch, View, World, tick};

/// Each fight's mode, arena and number of players.
const FIGHTS: &[(&str, &str, u16)] = &[
    ("arena", "summit", 2),
    ("arena", "foundry", 8),
    ("arena", "islands", 4),
    ("duel", "dojo", 2),
    ("world", "wilds", 8),
    ("sidescroll", "ramparts", 2),
    ("shootout", "depot", 12),
    ("boss", "keep", 4),
];

macro_rules! boss_files {
    ($($path:literal),*) => { &[$(($path, include_bytes!(concat!("../../../examples/boss/", $path)))),*] };
}
/// `examples/boss`, which WebAssembly cannot read from the disk.
const BOSS: &[(&str, &[u8])] =
    boss_files!("pack.toml", "arenas/keep.toml", "characters/warden.toml", "levels/keep.glb", "modes/boss.toml");
const TICKS: u32 = 3600;

/// The hash of one fight, or 0 past the last. WebAssembly exports it.
///
/// # Panics
/// If the bots hardly fight.
#[allow(unsafe_code, reason = "a wasm export needs its own name")]
#[unsafe(no_mangle)]
pub extern "C" fn pinned_hash(fight: u32) -> u64 {
    let Some(&(mode, arena, players)) = FIGHTS.get(fight as usize) else { return 0 };
    let pack = if mode == "boss" { Pack::from_files(BOSS.iter().copied()) } else { Ok(Pack::embedded()) };
    let rules = pack.and_then(|pack| pack.compile(mode, Some(arena))).expect("the pack compiles");
    let (mut world, mut scratch, mut view) = (World::new(&rules, 1), Scratch::new(&rules), View::default());
    let (mut inputs, mut events, mut bots, mut hash) = (Inputs::default(), Events::new(), Vec::new(), 0_u64);
    let ids = std::iter::successors(Some(world.next_id()), |id| Some(id.next()));
    for (player, id) in (0..players).zip(ids) {
        inputs.commands.push(Command::Join { id, kind: KindId(player % 2), team: None });
        bots.push((id, Bot::new(&rules, 7, player.into())));
    }
    for _ in 0..TICKS {
        tick(&mut world, &rules, &inputs, &mut scratch, &mut events);
        hash = hash.rotate_left(5) ^ world.hash();
        view.capture(&world, &rules);
        inputs.clear();
        inputs.players.extend(bots.iter_mut().map(|(id, bot)| {
            // Each looks its own way back, to a moment between two ticks.
            let seen = Some(Moment::of(world.tick).plus(-((id.get() * 157 % 900) as i32)).seen());
            (*id, Input { seen, ..bot.input(&view, &rules, *id) })
        }));
    }
    assert!(events.iter().filter(|event| matches!(event.kind, EventKind::Hit { .. })).count() > 20);
    hash
}

#[test]
fn each_fight_has_its_pinned_hash() {
    let found: Vec<_> = (0..FIGHTS.len() as u32).map(|fight| format!("{:016x}", pinned_hash(fight))).collect();
    let pinned: Vec<_> = include_str!("../hashes.txt").lines().collect();
    assert!(
        found == pinned,
        "if the rules, bots or default pack were meant to change, pin these:\n{}\n",
        found.join("\n")
    );
}
