//! The duel's mechanisms.

use crate::fight::*;
use crate::projectiles::thrower;
use hitstop_sim::{EventKind, Impact, Vec2, Verdict};

fn kit() -> String {
    let moves = [
        strike("jab", &format!("{JAB}, chip = 0.5")),
        strike("high", &format!("{JAB}, guard = 'high', radius = 0.6")),
        strike("low", &format!("{JAB}, guard = 'low', radius = 0.6")),
        strike("throw", "damage = 12, throw.escape = 5, fixed = { outward = 1, stun = 4 }, radius = 0.6"),
        strike("heavy", &format!("{JAB}, priority = 1")),
        strike("sweep", "damage = 5, fixed = { upward = 1, stun = 4 }, knocks_down = true, radius = 1.1"),
    ];
    format!("slots = {{ 1 = 'jab', 2 = 'high', 3 = 'low', 4 = 'throw', 5 = 'heavy', 6 = 'sweep' }}\n{}", moves.concat())
}

fn duel() -> Fight {
    Fight::duel(&kit()).apart(1.0)
}

/// With walls 2 m from the middle.
fn walled() -> Fight {
    let arena = "floor = true\nspawns = [[-1, 0, 0], [1, 0, 0]]\nbounds = { min = [-2, -1, -1], max = [2, 9, 1] }";
    Fight::new(rules_of("duel", ENDLESS, &[("characters/a.toml", &kit()), ("arenas/test.toml", arena)]), 2)
}

#[test]
fn jab_is_minus_two_on_guard_and_chips_and_pushes_back() {
    let mut fight = duel();
    fight.play(&["a", ".*3 4"], 13);
    fight.expect(0, "sssAArrrrrrr.");
    fight.expect(1, "...Gbbbbbb...");
    assert_eq!(fight.damage(1), 0.5);
    assert_near(fight[1].position.x, 0.5 + 3.5 * 0.8 / 60.0 + 0.1);
}

#[test]
fn standing_guards_high_and_mid_and_crouching_guards_low_and_mid() {
    for (attack, stance, outcome) in [
        ("b", "4", 'G'),
        ("a", "4", 'G'),
        ("c", "4", 'X'),
        ("b", "1", 'X'),
        ("a", "1", 'G'),
        ("c", "1", 'G'),
        ("a", "2", 'X'),
        ("a", "6", 'X'),
    ] {
        let mut fight = duel();
        fight.play(&[attack, &format!(".*3 {stance}")], 4).expect(1, &format!("...{outcome}"));
    }
}

#[test]
fn a_hit_during_startup_is_a_counter_hit() {
    let mut fight = duel();
    fight.play(&["a", ". a"], 4);
    assert_eq!(
        (fight.verdicts(), fight.damage(1), fight[1].locked_ticks),
        (vec![Verdict::Hit(Impact::Counter)], 3.6, 15)
    );
}

#[test]
fn a_throw_beats_a_guard_and_lands_when_its_hold_ends() {
    let mut fight = duel();
    fight.play(&["d", ".*3 4*20"], 15);
    fight.expect(0, "sssAfffffArrrrr");
    fight.expect(1, "...hffffXhhhh..");
    assert_eq!(fight.damage(1), 12.0);
}

#[test]
fn a_throw_is_escaped_by_a_press_during_its_hold() {
    for (wait, damage) in [(4, 0.0), (8, 0.0), (9, 12.0)] {
        assert_eq!(duel().play(&["d", &format!(".*{wait} a")], 12).damage(1), damage, "after {wait}");
    }
}

#[test]
fn a_throw_misses_one_who_is_airborne_or_stunned() {
    assert_eq!(duel().play(&["d", ".*3 8"], 4).verdicts(), [Verdict::Untouchable]);
    let mut fight = Fight::duel(&kit().replace("stun = 11", "stun = 30")).apart(1.0);
    assert_eq!(fight.play(&["a .*11 d"], 16).verdicts(), [Verdict::Untouchable]);
}

#[test]
fn on_one_tick_the_higher_priority_wins_and_equal_strikes_trade() {
    for (scripts, damages) in
        [(["e", "a"], [0.0, 3.0]), (["a", "e"], [3.0, 0.0]), (["a", "a"], [3.0, 3.0]), (["a", "d"], [0.0, 3.0])]
    {
        let mut fight = duel();
        fight.play(&scripts, 30);
        assert_eq!([fight.damage(0), fight.damage(1)], damages, "{scripts:?}");
    }
}

#[test]
fn two_throws_on_one_tick_break() {
    let mut fight = duel();
    fight.play(&["d", "d"], 21);
    fight.expect(0, "sssbbbbbbbbbbbbbbbb..");
    fight.expect(1, "sssbbbbbbbbbbbbbbbb..");
    assert_eq!((fight.damage(0), fight.damage(1), fight[0].position.x), (0.0, 0.0, -fight[1].position.x));
}

#[test]
fn at_most_one_attack_lands_per_tick_and_the_others_stay_live() {
    let hitbox = |damage| format!("{{ frames = '4-8', offset = [0, 1, 1], damage = {damage}, fixed.stun = 9 }}");
    let character = format!("slots.1 = 'm'\nmoves.m = {{ length = 12, hitboxes = [{}, {}] }}", hitbox(10), hitbox(20));
    let mut fight = Fight::duel(&character);
    assert_eq!(fight.play(&["a"], 4).damage(1), 20.0);
    assert_eq!(fight.play(&[], 9).hits_on(1), [4, 5]);
}

#[test]
fn a_combo_scales_damage_down_to_a_floor() {
    let mut fight = Fight::duel(&jabber("damage = 10, fixed.stun = 20"));
    fight.play(&["a*100"], 108);
    assert_eq!((fight[1].combo_hits, fight.damage(1)), (9, 10.0 + 9.0 + 8.0 + 7.0 + 6.0 + 5.0 + 4.0 + 3.0 + 3.0));
    assert_eq!(fight.play(&[".*40 a"], 50).damage(1), 65.0);
}

#[test]
fn a_juggle_is_limited_to_three_hits_in_the_air() {
    let mut fight = Fight::duel(&jabber("damage = 1, radius = 2, fixed = { upward = 5, stun = 20 }"));
    assert_eq!(fight.play(&["a*60"], 60).hits_on(1), [4, 16, 28, 40]);
}

#[test]
fn a_knockdown_lies_for_30_frames_out_of_reach_and_gets_up_in_20() {
    let mut fight = duel();
    fight.play(&["f*57"], 60).expect(1, &format!("...Xhhhhh{}{}.", "d".repeat(30), "w".repeat(20)));
}

#[test]
fn projectiles_cancel_each_other() {
    let mut fight = Fight::duel(&thrower("", "speed = 30\ndamage = 5")).apart(6.0);
    fight.play(&["a", "a"], 40);
    assert_eq!(fight.frames(|event| matches!(event.kind, EventKind::Clashed(_))), [10, 10]);
    assert_eq!((fight.damage(0), fight.damage(1)), (0.0, 0.0));
}

#[test]
fn fighters_face_each_other_exactly_and_turn_after_a_jump_over() {
    let mut fight = Fight::duel("movement.jump_speed = 16").apart(1.0);
    assert_eq!((fight.play(&["4z*5"], 5)[0].facing, fight[0].position.z), (Vec2::X, 0.0));
    fight.play(&["9"], 70);
    assert!(fight[0].position.x > fight[1].position.x);
    assert_eq!((fight[0].facing, fight[1].facing), (Vec2::NEG_X, Vec2::X));
}

#[test]
fn with_both_at_the_wall_neither_ends_up_inside_the_other_or_outside() {
    for scripts in [["6*200", "4*200"], ["6*90 9*110", "4*200"], ["6x*200", "4*50 8*150"]] {
        let mut fight = walled();
        let mut scripts = scripts.map(words);
        for tick in 0..200 {
            fight.play(&scripts.each_mut().map(|script| script.next().unwrap_or_default()), 1);
            let [a, b] = [fight[0].position, fight[1].position];
            assert!(a.x.abs() <= 2.0 && b.x.abs() <= 2.0);
            assert!((a.x - b.x).abs() > 0.799 || (a.y - b.y).abs() >= 1.8, "tick {tick}: {a} and {b}");
        }
    }
    let mut fight = walled();
    fight.play(&["6*200", "4*200"], 200);
    assert_near(fight[0].position.x, 1.2);
    assert_near(fight[1].position.x, 2.0);
}

#[test]
fn neither_can_drag_the_other() {
    let mut fight = duel();
    fight.play(&["4*300"], 300);
    assert_near(fight[0].position.x, -8.5);
    assert_eq!(fight[1].position.x, 0.5);
}
