//! Training dummies.

use crate::room::{FIGHTERS, Room, rules};
use hitstop_sim::Behaviour::{Fight, Guard, Jump, Repeat, Stand};
use hitstop_sim::{EventKind, Impact, Input, Stick};

#[test]
fn one_that_guards_stops_every_strike_but_a_throw() {
    let rules = rules("duel-training", None);
    for name in FIGHTERS {
        let (mut room, mut guarded) = (Room::new(&rules, &[(name, Fight(5)), ("pyro", Guard)], 3), 0);
        let mut was_free = true;
        room.run(60, |room| {
            for event in &room.events {
                let EventKind::Hit { hitbox, impact, .. } = event.kind else { continue };
                let is_throw = rules[hitbox].hit.as_ref().unwrap().throw_escape_ticks.is_some();
                assert!(impact == Impact::Guarded || is_throw || !was_free, "{} hit", rules[hitbox].name);
                guarded += usize::from(impact == Impact::Guarded);
            }
            was_free = !room.player(1).state.is_hitstun();
        });
        assert!(guarded > 15, "{guarded}");
    }
}

#[test]
fn one_that_jumps_stays_on_its_spot() {
    let rules = rules("training", None);
    let mut room = Room::new(&rules, &[("brawler", Jump)], 1);
    let (start, mut jumps, mut top_m) = (room.player(0).position, 0, 0.0_f32);
    room.run(5, |room| {
        jumps += room.count(|kind| *kind == EventKind::Jumped { airborne: false });
        top_m = top_m.max(room.player(0).position.y);
    });
    assert!(jumps >= 6 && top_m > 2.0, "{jumps} jumps to {top_m} m");
    assert_eq!(room.player(0).position.with_y(0.0), start);
}

#[test]
fn a_recording_repeats_and_is_mirrored_after_a_side_switch() {
    let rules = rules("duel-training", None);
    let walk = Input { stick: Stick { x: 127, z: 0 }, ..Input::default() };
    let mut room = Room::new(&rules, &[("brawler", Repeat(vec![walk, Input::default()])), ("pyro", Stand)], 1);
    let next_two = |room: &mut Room| {
        let sticks = [(); 2].map(|()| {
            room.step();
            room.inputs.players[0].1.stick.x
        });
        sticks[0] + sticks[1]
    };
    assert_eq!([next_two(&mut room), next_two(&mut room)], [127, 127]);
    room.place(0, [5.0, 0.0, 0.0], -1.0);
    room.run(1, |_| {});
    assert_eq!(next_two(&mut room), -127);
}
