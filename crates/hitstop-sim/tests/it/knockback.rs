//! How hits move, stun and freeze.

use crate::fight::*;
use hitstop_sim::{State, Vec3};

const LAUNCH: &str = "damage = 10, launch = { base = 20, growth = 40, angle = 30 }";

#[test]
fn a_launch_follows_the_formula_with_the_damage_updated_first() {
    // (20 + 40 × (1 + P/100) + 1) × 200 / (weight + 100)
    for (traits, before, magnitude, stun) in [
        ("weight = 100", 0.0, 65.0, 29),
        ("weight = 100", 90.0, 101.0, 45),
        ("weight = 150", 40.0, 64.8, 29),
        ("weight = 100", 995.0, 460.6, 207),
        ("health = 200", 90.0, 81.0, 36),
    ] {
        let mut fight = Fight::arena(&format!("{traits}\n{}", jabber(LAUNCH)));
        fight.set_damage(1, before);
        let victim = fight.play(&["a"], 4)[1];
        assert_near(victim.velocity.length(), 0.17 * magnitude);
        assert_near(victim.velocity.y, 0.17 * magnitude / 2.0);
        assert_eq!((victim.locked_ticks, fight.damage(1)), (stun, (before + 10.0).min(999.0)));
    }
}

#[test]
fn the_stick_bends_a_launch_by_up_to_18_degrees() {
    let mut fight = Fight::arena(&jabber(LAUNCH));
    let velocity = fight.play(&["a", ".*4 z"], 5)[1].velocity;
    assert_near(libm::atan2f(velocity.z, velocity.x), 18_f32.to_radians());
}

#[test]
fn even_a_slight_upward_launch_leaves_the_ground() {
    let mut fight = Fight::arena(&jabber("damage = 1, fixed = { outward = 8, upward = 0.5 }"));
    assert_eq!(fight.play(&["a"], 4)[1].velocity, Vec3::new(8.0, 0.5, 0.0));
    let victim = fight.play(&[], 1)[1];
    assert!(!victim.grounded && victim.position.y > 0.0);
}

#[test]
fn knockback_points_away_from_the_attacker_when_the_hitbox_has_passed_the_victim() {
    let character = jabber("damage = 1, radius = 1, fixed = { outward = 5 }").replace("0.8]", "2]");
    assert_eq!(Fight::arena(&character).play(&["a"], 4)[1].velocity.x, 5.0);
}

#[test]
fn a_push_moves_its_distance_in_its_time() {
    let mut fight = Fight::arena(&jabber("damage = 1, push = { distance = 1.5, length = 10, stun = 20 }"));
    assert_near(fight.play(&["a"], 14)[1].position.x, 0.6 + 1.5);
    assert_near(fight.play(&[], 30)[1].position.x, 0.6 + 1.5);
}

#[test]
fn hitstop_freezes_the_victim_and_a_melee_attacker() {
    let mut fight = Fight::under("arena", "", &jabber(JAB));
    fight.play(&["a"], 23);
    fight.expect(0, "sssAfffffffArrrrrrr....");
    fight.expect(1, "...Xfffffffhhhhhhhhhhh.");
    for (hit, frozen) in [
        ("damage = 2", [6, 6]),
        ("damage = 17", [11, 11]),
        ("damage = 50", [12, 12]),
        ("damage = 3, melee = false", [0, 7]),
    ] {
        let mut fight = Fight::under("arena", "", &jabber(hit));
        fight.play(&["a"], 4);
        assert_eq!([0, 1].map(|player| fight[player].hitstop_ticks), frozen, "{hit}");
    }
}

#[test]
fn a_frozen_hitbox_still_hits_a_newcomer() {
    let rules = rules_of("arena", ENDLESS, &[("characters/a.toml", &jabber("damage = 9, radius = 1"))]);
    let mut fight = Fight::new(rules, 3).at(&[[0.0; 3], [1.2, 0.0, 0.0], [0.0, 0.0, 9.0]]);
    fight.play(&["a"], 9).place(2, [0.8, 0.0, 1.0]);
    assert_eq!(fight.play(&[], 1).hits_on(2), [10]);
}

#[test]
fn the_stun_picks_one_of_three_reactions() {
    for (stun, state) in [(10, State::HitLight), (20, State::HitMedium), (40, State::HitHeavy)] {
        assert_eq!(Fight::arena(&jabber(&format!("damage = 1, fixed.stun = {stun}"))).play(&["a"], 6)[1].state, state);
    }
}
