//! The default characters' moves, entered as a player enters them.

use crate::room::{FIGHTERS, Room, is_hit, rules};
use hitstop_sim::Behaviour::Stand;
use hitstop_sim::rules::Stances;
use hitstop_sim::{Aim, Buttons, Input, Rules, Stick, Vec2, Vec3};

/// A fighter who faces +X, and a pyro who stands `range_m` away.
fn facing_off<'a>(rules: &'a Rules, name: &str, range_m: f32) -> Room<'a> {
    let mut room = Room::new(rules, &[(name, Stand), ("pyro", Stand)], 1);
    room.place(0, [-4.0, 0.0, 0.0], 1.0);
    room.place(1, [range_m - 4.0, 0.0, 0.0], -1.0);
    room.run(1, |_| {});
    room
}

/// Number pad directions, one per tick, and a slot from `a` to `f` on the last: `236a`.
fn enter(room: &mut Room, notation: &str) {
    let (directions, slot) = notation.split_at(notation.len() - 1);
    for (index, direction) in directions.bytes().map(|digit| digit - b'1').enumerate() {
        let slot = if index + 1 == directions.len() { slot.as_bytes()[0] - b'a' } else { u8::MAX };
        let pressed = Buttons::slot(slot);
        let held = if direction < 3 { pressed | Buttons::CROUCH } else { pressed };
        let stick = Stick::new(Vec2::X * (f32::from(direction % 3) - 1.0));
        room.step_with(Some(Input { stick, aim: Aim::along(Vec3::X), held, pressed, ..Input::default() }));
    }
}

/// Whether anything hits within this many ticks. It stops on the hit.
fn hits_within(room: &mut Room, ticks: u32) -> bool {
    (0..ticks).any(|_| {
        room.step();
        room.count(is_hit) > 0
    })
}

#[test]
fn each_move_reaches_as_far_as_it_should_and_no_further() {
    #[rustfmt::skip]
    let table = [
        ("arena", "brawler", &[("5a", 1.7), ("5b", 2.1), ("5c", 8.8), ("5d", 1.7), ("5e", 3.9), ("5f", 2.9)][..]),
        ("arena", "pyro", &[("5a", 2.7), ("5c", 10.8), ("5d", 2.0), ("5e", 9.2)]),
        ("duel", "brawler", &[("5a", 1.7), ("5b", 2.1), ("5c", 2.0), ("2a", 1.4), ("2b", 1.6), ("2c", 1.6), ("5d", 1.3), ("5e", 2.2), ("236a", 8.5), ("623a", 1.6)]),
        ("duel", "pyro", &[("5a", 1.9), ("5b", 2.7), ("5c", 2.9), ("2a", 1.8), ("2b", 1.6), ("2c", 1.6), ("5d", 1.3), ("5e", 2.2), ("623a", 1.6)]),
    ];
    let mut wrong = Vec::new();
    for (mode, name, moves) in table {
        let rules = rules(mode, None);
        for &(notation, range_m) in moves {
            let hits = |range_m: f32| {
                let mut room = facing_off(&rules, name, range_m);
                enter(&mut room, notation);
                hits_within(&mut room, 90)
            };
            if !hits(range_m) || hits(range_m + 0.5) {
                let reach = (8..125).map(|tenths| tenths as f32 / 10.0).rfind(|&range_m| hits(range_m));
                wrong.push(format!("{mode} {name} {notation} reaches {reach:?}, not {range_m}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn chains_and_cancels_are_true_combos_from_near_and_far() {
    for (mode, name, combo, furthest_m) in [
        ("arena", "brawler", "5a 5a 5a", 1.7),
        ("arena", "brawler", "5b 5b", 2.1),
        ("arena", "brawler", "5a 5a 5d", 1.5),
        ("arena", "pyro", "5a 5a 5a", 2.2),
        ("duel", "brawler", "5a 5a 5a", 1.7),
        ("duel", "brawler", "5a 5a 623a", 1.4),
        ("duel", "brawler", "2b 236a", 1.5),
        ("duel", "brawler", "5c 236a", 2.0),
        ("duel", "pyro", "5b 5b 5b", 2.2),
        ("duel", "pyro", "2b 236a", 1.5),
        ("duel", "pyro", "5c 236a", 2.2),
    ] {
        let rules = rules(mode, None);
        for range_m in [0.9, furthest_m] {
            let mut room = facing_off(&rules, name, range_m);
            for (count, notation) in (1..).zip(combo.split(' ')) {
                enter(&mut room, notation);
                hits_within(&mut room, 60);
                assert_eq!(room.player(1).combo_hits, count, "{mode} {name} {combo} from {range_m} m");
            }
        }
    }
}

#[test]
fn every_slot_has_a_move_on_the_ground_and_in_the_air() {
    let rules = rules("arena", None);
    for name in FIGHTERS {
        let room = facing_off(&rules, name, 3.0);
        assert_eq!(rules[room.player(0).kind].body.hurtboxes.len(), 7);
        for (slot, stance) in (0..6).flat_map(|slot| [(slot, Stances::STANDING), (slot, Stances::AIRBORNE)]) {
            assert!(room.player(0).move_in_slot(&rules, slot, stance).is_some(), "{name} {slot} {stance:?}");
        }
    }
}
