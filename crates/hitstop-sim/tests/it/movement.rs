//! Running, jumping and dashing.

use crate::fight::*;
use hitstop_sim::{EventKind, State, Vec2};

fn alone() -> Fight {
    Fight::arena(&jabber(JAB)).apart(80.0)
}

#[test]
fn it_runs_at_9_sprints_at_12_and_a_diagonal_is_no_faster() {
    for (script, speed) in [("6*30", 9.0), ("6S*30", 12.0), ("6z*30", 9.0)] {
        let mut fight = alone();
        fight.play(&[script], 30);
        assert!((fight[0].velocity.length() - speed).abs() < 0.05, "{script}: {}", fight[0].velocity);
        assert!(fight[0].facing.is_normalized());
        assert_eq!(fight[0].state, State::Run);
    }
}

#[test]
fn it_faces_the_way_it_moves_unless_it_has_locked_a_target() {
    let mut fight = Fight::arena(&jabber(JAB)).apart(10.0);
    assert_eq!(fight.play(&["4*5"], 5)[0].facing, Vec2::NEG_X);
    fight.players[0].target = Some(id(1));
    assert_eq!(fight.play(&["4*5"], 5)[0].facing, Vec2::X);
}

#[test]
fn a_jump_sets_the_upward_speed_and_gravity_starts_on_the_next_tick() {
    let mut fight = alone();
    assert_eq!(fight.play(&["J"], 1)[0].velocity.y, 10.0);
    assert_near(fight.play(&["J"], 1)[0].velocity.y, 10.0 - 35.0 / 60.0);
}

#[test]
fn one_press_spends_one_jump_and_there_are_two() {
    let mut fight = alone();
    assert_eq!(fight.play(&["J*12"], 12)[0].jumps_left, 1);
    fight.play(&[". J*3 . J*3"], 8);
    assert_eq!(fight.frames(|event| matches!(event.kind, EventKind::Jumped { .. })), [1, 14]);
}

#[test]
fn a_tap_is_a_short_hop_and_crouch_falls_fast() {
    let airtime = |script: &str| {
        let mut fight = alone();
        fight.play(&[script], 60).frames(|event| matches!(event.kind, EventKind::Landed { .. }))[0]
    };
    // 2 × 10 / 35 s is 34.3 frames, after the first, which has no gravity.
    assert_eq!(airtime("J*40"), 36);
    assert!(airtime("j") <= 21);
    assert!(airtime("J*10 2*30") <= 24);
}

#[test]
fn a_fall_is_no_faster_than_45() {
    let mut fight = alone().at(&[[0.0, 29.0, 150.0]]);
    let arena = "floor = true\nspawns = [[0, 0, 0], [3, 0, 0]]\nblast_zone = { min = [-9, -9, -9], max = [9, 999, 9] }";
    assert_eq!(fight.play(&[], 1)[0].state, State::Dead, "outside the blast zone");
    let rules = rules_of("arena", ENDLESS, &[("characters/a.toml", ""), ("arenas/test.toml", arena)]);
    let mut fight = Fight::new(rules, 1).at(&[[0.0, 900.0, 0.0]]);
    assert_eq!(fight.play(&[], 120)[0].velocity.y, -45.0);
}

#[test]
fn a_dash_is_15_invulnerable_frames_at_30_with_a_cooldown_of_60() {
    let mut fight = alone();
    for frame in 1..=16 {
        fight.play(&[if frame == 1 { "x" } else { "" }], 1);
        assert_eq!(fight[0].invulnerable, frame <= 15, "frame {frame}");
        if frame == 15 {
            assert_near(fight[0].position.x, -40.0 + 7.5);
        }
    }
    fight.play(&["x*60"], 60);
    assert_eq!(fight.frames(|event| event.kind == EventKind::Dashed), [1, 61]);
}

#[test]
fn crouching_slides_only_out_of_a_run() {
    assert_eq!(alone().play(&["6*10 3"], 11)[0].state, State::Slide);
    assert_eq!(alone().play(&["2"], 1)[0].state, State::Crouch);
}

#[test]
fn an_air_dodge_is_once_per_airtime() {
    let mut fight = alone().at(&[[0.0, 20.0, 0.0]]);
    fight.play(&["x .*25 x .*100 J*3 x"], 135);
    assert_eq!(fight.frames(|event| event.kind == EventKind::Dashed), [1, 131]);
}

fn course(features: &str) -> Fight {
    let arena = format!("floor = {{ height = 2, size = [60, 60] }}\nspawns = [[0, 2, 0], [0, 2, 9]]\n{features}");
    Fight::new(rules_of("arena", ENDLESS, &[("characters/a.toml", ""), ("arenas/test.toml", &arena)]), 1)
}

#[test]
fn a_platform_lets_one_through_from_below_and_holds_from_above() {
    let mut fight = course("platforms = { min = [-2, 2.9, -2], max = [2, 3, 2] }");
    assert_near(fight.play(&["J*60"], 60)[0].position.y, 3.0);
    assert!(fight[0].grounded);
    assert_near(fight.play(&["2 2j"], 40)[0].position.y, 2.0);
}

#[test]
fn a_ramp_is_walked_up_and_a_box_and_the_bounds_stop_a_dash() {
    let mut fight = course("ramps = { min = [2, 2, -2], max = [8, 4, 2], rises = '+x' }");
    for _ in 0..50 {
        assert!(fight.play(&["6"], 1)[0].grounded);
    }
    assert!(fight[0].position.y > 3.5);
    let mut fight = course("boxes = { min = [3, 2, -2], max = [3.01, 6, 2] }");
    assert_near(fight.play(&["6x"], 20)[0].position.x, 2.6);
    let mut fight = course("bounds = { min = [-3, 0, -20], max = [3, 20, 20] }");
    assert_near(fight.play(&["6x"], 20)[0].position.x, 3.0);
}

#[test]
fn of_two_bodies_that_overlap_the_lighter_gives_more_way() {
    let files = [("characters/a.toml", "weight = 50"), ("characters/b.toml", "weight = 150")];
    let kinds = [0, 1].map(hitstop_sim::rules::KindId);
    let mut fight = Fight::between(rules_of("arena", ENDLESS, &files), &kinds).apart(0.4);
    fight.play(&[], 60);
    assert_near(fight[0].position.x, -0.5);
    assert_near(fight[1].position.x, 0.3);
}
