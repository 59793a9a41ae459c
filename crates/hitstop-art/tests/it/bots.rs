//! Bots, in whole matches.

use crate::room::{FIGHTERS, Room, is_hit, pack_with, rules};
use hitstop_pack::Pack;
use hitstop_sim::Behaviour::{Fight, Stand};
use hitstop_sim::{Behaviour, EventKind, Impact, Rules, State};
use std::collections::BTreeSet;

fn bots(count: usize, level: u8) -> Vec<(&'static str, Behaviour)> {
    (0..count).map(|index| (FIGHTERS[index % 2], Fight(level))).collect()
}

fn every_arena(mode: &str) -> Vec<Rules> {
    Pack::embedded().arenas(mode).iter().map(|arena| rules(mode, Some(&arena.name))).collect()
}

#[test]
fn bots_finish_matches_on_every_arena() {
    for rules in every_arena("arena").into_iter().chain(every_arena("duel")) {
        for (count, level) in [(2, 1), (2, 5), (2, 9), (usize::from(rules.mode.limits.players), 6)] {
            let mut knockouts = 0;
            Room::new(&rules, &bots(count, level), level.into()).finish(|room| {
                knockouts += room.count(|kind| matches!(kind, EventKind::KnockedOut { by: Some(_), .. }));
            });
            assert!(knockouts >= 2, "{count} of level {level} on {}", rules.arena.name);
        }
    }
}

#[test]
fn a_higher_level_beats_a_lower() {
    for rules in [rules("arena", None), rules("duel", None)] {
        for (low, high) in [(1, 5), (5, 9)] {
            let wins = (0..20).filter(|&seed| {
                let (side, name) = (seed % 2, FIGHTERS[seed / 2 % 2]);
                let mut players = [(name, Fight(low)), (name, Fight(low))];
                players[side].1 = Fight(high);
                Room::new(&rules, &players, seed as u64).finish(|_| {}) == Some(side)
            });
            let wins = wins.count();
            assert!(wins >= 14, "{high} beat {low} in {wins} of 20 in {}", rules.mode.name);
        }
    }
}

#[test]
fn the_seed_alone_decides_what_a_bot_does() {
    let rules = rules("arena", None);
    let play = |seed| {
        let mut inputs = Vec::new();
        Room::new(&rules, &bots(2, 5), seed).run(20, |room| inputs.push(room.inputs.clone()));
        inputs
    };
    assert!(play(1) == play(1));
    assert!(play(1) != play(2));
}

#[test]
fn a_bot_finds_one_who_stands_anywhere_and_never_falls_off_by_itself() {
    for rules in every_arena("arena") {
        let tops = rules.arena.level.blocks().iter().map(|block| block.bounds.centre().with_y(block.bounds.max.y));
        for (index, top) in tops.enumerate() {
            let mut room = Room::new(&rules, &[(FIGHTERS[index % 2], Fight(1 + index as u8 % 9)), ("pyro", Stand)], 7);
            room.place(1, (top + hitstop_sim::Vec3::Y * 1.3).to_array(), 1.0);
            let mut hits = 0;
            room.run(30, |room| {
                hits += room.events.iter().filter(|e| is_hit(&e.kind) && e.source.owner.is_some()).count()
            });
            assert!(hits >= 3, "{hits} hits at {top} on {}", rules.arena.name);
            assert_eq!(room.player(0).deaths, 0, "on the way to {top} on {}", rules.arena.name);
        }
    }
}

#[test]
fn a_bot_recovers_from_beside_and_below_the_stage() {
    let rules = rules("arena", Some("summit"));
    for name in FIGHTERS {
        for from in [[18.0, 2.0, 0.0], [-14.0, -2.5, 3.0], [0.0, 8.0, 19.0], [15.0, 0.0, -13.0]] {
            let mut room = Room::new(&rules, &[(name, Fight(1)), (name, Stand)], 1);
            room.place(0, from, 1.0);
            room.run(4, |_| {});
            assert_eq!(room.player(0).deaths, 0, "{name} from {from:?}");
        }
    }
}

#[test]
fn a_fight_on_open_ground_is_as_busy_as_the_benchmarks_assume() {
    let flat = "floor = { size = [60, 60] }\nspawns = [[-1.5, 0, 0], [1.5, 0, 0]]";
    let rules = pack_with(&[("arenas/flat.toml", flat)]).compile("training", Some("flat")).unwrap();
    let (mut attacking, mut hits) = (0, 0);
    for seed in 0..5 {
        Room::new(&rules, &bots(2, 5), seed).run(60, |room| {
            attacking += room.view.characters.iter().filter(|who| who.state == State::Attack).count();
            hits += room.count(is_hit);
        });
    }
    assert!(hits >= 18 * 10, "{hits} hits in ten fighter minutes");
    assert!((25..=45).contains(&(attacking / 360)), "{}% of ticks in attacks", attacking / 360);
}

#[test]
fn bots_land_every_move_of_both_characters() {
    for rules in [rules("arena", None), rules("duel", None)] {
        let mut landed = BTreeSet::new();
        for seed in 0..30 {
            Room::new(&rules, &bots(2, 7), seed).finish(|room| {
                // A projectile's explosion has no move, so a launch counts.
                let attack = |owner| room.view.character(owner)?.attack;
                let events = room.events.iter().filter(|e| is_hit(&e.kind) || matches!(e.kind, EventKind::Launched(_)));
                landed.extend(events.filter_map(|event| Some(attack(event.source.owner?)?.of)));
            });
        }
        let playable = rules.kinds.iter().filter(|kind| kind.playable);
        for binding in playable.flat_map(|kind| &kind.bindings) {
            assert!(landed.contains(&binding.starts), "{} in {}", rules[binding.starts].name, rules.mode.name);
        }
    }
}

#[test]
fn in_a_duel_better_bots_guard_escape_and_combo_more() {
    let rules = rules("duel", None);
    let [low, high] = [1, 9].map(|level| {
        let (mut hits, mut guarded, mut grabs, mut escapes, mut long_combos) = (0, 0, 0, 0, 0);
        for seed in 0..20 {
            Room::new(&rules, &bots(2, level), seed).finish(|room| {
                hits += room.count(is_hit);
                guarded += room.count(|kind| matches!(kind, EventKind::Hit { impact: Impact::Guarded, .. }));
                grabs += room.count(|kind| *kind == EventKind::Grabbed);
                escapes += room.count(|kind| *kind == EventKind::ThrowBroken);
                long_combos +=
                    room.count(is_hit) * room.view.characters.iter().filter(|who| who.combo_hits == 3).count();
            });
        }
        assert!(grabs > 0, "level {level} throws");
        [100 * guarded / hits, 100 * escapes / grabs, long_combos]
    });
    assert!(low.iter().zip(&high).all(|(low, high)| low < high), "{low:?} against {high:?}");
}

#[test]
fn a_bot_plays_a_character_that_it_has_never_seen() {
    let gunner = r#"
        slots = { 1 = "shoot", 2 = "reload" }
        [moves.shoot]
        length = 12
        cost = { shells = 1 }
        hitboxes = { frames = 3, shape = "ray", offset = [0, 1.4, 0.3], reach = 20, damage = 4, stuns = false }
        [moves.reload]
        length = 40
        requires = { shells = [0, 2] }
        events = { frame = 30, set = { shells = 3 } }
    "#;
    let pack = hitstop_pack::Pack::from_files([
        ("pack.toml", "format = 1\ncounters.shells = { start = 3, max = 3 }"),
        ("characters/gunner.toml", gunner),
        ("arenas/yard.toml", "floor = { size = [30, 30] }\nspawns = [[-5, 0, 0], [5, 0, 0]]"),
    ]);
    let rules = pack.unwrap().compile("arena", None).unwrap_or_else(|errors| panic!("{errors}"));
    let mut hits = 0;
    Room::new(&rules, &[("gunner", Fight(7)), ("gunner", Stand)], 1).run(20, |room| hits += room.count(is_hit));
    assert!(hits > 9, "{hits} hits need three reloads");
}
