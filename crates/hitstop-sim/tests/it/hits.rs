//! Whom a hitbox hits, and when.

use crate::fight::*;
use hitstop_sim::{Aim, EventKind, Vec3, Verdict};

fn crowd(character: &str, mode: &str, places: &[[f32; 3]]) -> Fight {
    let rules = rules_of("arena", &format!("{ENDLESS}{NO_HITSTOP}{mode}"), &[("characters/a.toml", character)]);
    Fight::new(rules, places.len()).at(places)
}

fn lasting(hit: &str) -> String {
    format!("slots.1 = 'm'\n[moves.m]\nlength = 60\nhitboxes = {{ frames = '4-50', damage = 3, {hit} }}\n")
}

#[test]
fn jab_is_plus_three_on_hit() {
    let mut fight = Fight::arena(&jabber(JAB));
    fight.play(&["a"], 16);
    fight.expect(0, "sssAArrrrrrr....");
    fight.expect(1, "...Xhhhhhhhhhhh.");
}

#[test]
fn every_shape_reaches_as_far_as_it_says() {
    // The torso's radius is 0.35.
    for (shape, reach_m) in [
        ("offset = [0, 1.1, 2], radius = 0.5", 2.5),
        ("offset = [0, 1.1, 0], reach = 3, radius = 0.2", 3.2),
        ("shape = 'box', offset = [0, 1.1, 2], size = [1, 1, 3]", 3.5),
        ("shape = 'cone', offset = [0, 1.1, 0], reach = 6", 6.0),
        ("shape = 'ray', offset = [0, 1.1, 0], reach = 20", 20.0),
    ] {
        let hits = |apart_m| Fight::arena(&lasting(shape)).apart(apart_m).play(&["a"], 10).hits_on(1);
        assert_eq!((hits(reach_m + 0.33), hits(reach_m + 0.37)), (vec![4], vec![]), "{shape}");
    }
}

#[test]
fn the_contact_point_is_midway_between_the_shapes() {
    let mut fight = Fight::arena(&lasting("offset = [0, 1.1, 1], radius = 0.5")).at(&[[0.0; 3], [1.75, 0.0, 0.0]]);
    let hit = *fight.play(&["a"], 4).events.iter().find(|event| is_hit(event)).unwrap();
    assert_near(hit.position.x, (1.5 + 1.4) / 2.0);
    assert_eq!((hit.source.owner, hit.victim), (Some(id(0)), Some(id(1))));
}

#[test]
fn a_hitbox_hits_once_and_keeps_looking_for_one_who_walks_in_late() {
    let mut fight = Fight::arena(&lasting("offset = [0, 1.1, 1], stuns = false")).apart(5.0);
    let hits = fight.play(&["a", "6*60"], 60).hits_on(1);
    assert!(hits.len() == 1 && hits[0] > 20, "{hits:?}");
}

#[test]
fn neither_a_dashing_body_nor_a_fast_lunge_passes_through() {
    let thin = "shape = 'box', offset = [0, 1.1, 3], size = [2, 2, 0.02]";
    let dasher = format!("movement.dash = {{ speed = 240, length = 2, invulnerable = 0 }}\n{}", lasting(thin));
    assert_eq!(Fight::arena(&dasher).apart(5.0).play(&["a", ".*9 x"], 20).hits_on(1), [10]);
    let lunger = format!("{}lunge = {{ frames = '10-11', speed = 240 }}", lasting(thin));
    assert_eq!(Fight::arena(&lunger).apart(5.0).play(&["a"], 20).hits_on(1), [10]);
}

#[test]
fn a_hitbox_that_does_not_follow_stays_where_it_appeared() {
    let character =
        format!("{}lunge = {{ frames = '6-20', speed = 12 }}", lasting("offset = [0, 1, 1], follows = false"));
    let mut fight = Fight::arena(&character).apart(20.0);
    assert_near(fight.play(&["a"], 30).view.hitboxes[0].solid.at.a.x, -9.0);
    assert_near(fight[0].position.x, -7.0);
}

#[test]
fn with_more_victims_than_its_limit_the_nearest_are_hit_and_it_is_gone() {
    let places = [[0.0; 3], [4.0, 0.0, 0.0], [1.0, 0.0, 0.0], [2.5, 0.0, 0.0]];
    let mut fight = crowd(&lasting("radius = 6, targets = 2"), "", &places);
    fight.play(&["a"], 20);
    assert_eq!([1, 2, 3].map(|player| fight.hits_on(player)), [vec![], vec![4], vec![4]]);
    assert!(fight.view.hitboxes.is_empty());
}

#[test]
fn it_misses_its_owner_and_team_unless_it_says_otherwise() {
    let places = [[0.0; 3], [2.0, 0.0, 0.0], [-2.0, 0.0, 0.0]];
    for (hit, mode, damages) in [
        ("radius = 3", "teams = 2", [0.0, 3.0, 0.0]),
        ("radius = 3", "teams = 2\nfriendly_fire = true", [0.0, 3.0, 3.0]),
        ("radius = 3, affects = ['owner', 'allies']", "teams = 2", [3.0, 0.0, 3.0]),
    ] {
        let mut fight = crowd(&lasting(hit), mode, &places);
        fight.play(&["a"], 10);
        assert_eq!([0, 1, 2].map(|player| fight.damage(player)), damages, "{hit}; {mode}");
    }
}

#[test]
fn damage_on_one_tick_adds_up_and_the_strongest_knockback_wins_in_either_order() {
    let weak = strike("weak", "damage = 3, fixed = { outward = 2 }");
    let character = format!(
        "slots = {{ 1 = 'weak', 2 = 'strong' }}\n{weak}{}",
        strike("strong", "damage = 4, fixed = { outward = 9 }")
    );
    for (scripts, speed) in [(["a", "b"], -9.0), (["b", "a"], 9.0)] {
        let mut fight = crowd(&character, "", &[[-1.2, 0.0, 0.0], [1.2, 0.0, 0.0], [0.0; 3]]);
        fight.play(&scripts, 4);
        assert_eq!((fight.damage(2), fight[2].velocity.x), (7.0, speed));
    }
}

#[test]
fn hitstun_ends_a_move_with_its_events_and_hitboxes_but_not_those_that_persist() {
    let character = format!(
        "slots = {{ 1 = 'jab', 2 = 'long' }}\n{}[moves.long]\nlength = 40\nevents = {{ frame = 9, cue = 'late' }}
        hitboxes = [{{ frames = '1-30', damage = 1, offset = [0, 9, 0] }}, {{ frames = '1-30', damage = 2, offset = [0, 9, 0], persists = true }}]",
        strike("jab", JAB)
    );
    let mut fight = Fight::arena(&character);
    let left: Vec<_> = fight.play(&["a", "b"], 20).view.hitboxes.iter().map(|hitbox| hitbox.def).collect();
    assert!(left.len() == 1 && fight.rules[left[0]].persists);
    assert!(fight.frames(|event| matches!(event.kind, EventKind::Cue { .. })).is_empty());
}

#[test]
fn invulnerable_frames_take_nothing_and_armoured_frames_take_only_damage() {
    for (window, timeline, damage) in [("invulnerable", "rrrrrrrr.", 0.0), ("armoured", "rrrXrrrr.", 3.0)] {
        let character = format!("slots.2 = 'm'\nmoves.m = {{ length = 8, {window} = '1-6' }}\n{}", jabber(JAB));
        let mut fight = Fight::arena(&character);
        assert_eq!(fight.play(&["a", "b"], 9).expect(1, timeline).damage(1), damage);
    }
}

#[test]
fn a_wall_stops_a_strike() {
    let arena = format!("{FLAT}boxes = {{ min = [-0.05, 0, -3], max = [0.05, 4, 3] }}");
    let rules = rules_of("arena", ENDLESS, &[("characters/a.toml", &jabber(JAB)), ("arenas/test.toml", &arena)]);
    assert_eq!(Fight::new(rules, 2).apart(1.2).play(&["a"], 4).verdicts(), [Verdict::BehindWall]);
}

#[test]
fn a_charge_scales_reach_and_damage_by_the_share_held() {
    let character = "slots.1 = 'm'\n[moves.m]\nlength = 20\ncharge = { frame = 1, longest = 60 }
        hitboxes = { frames = 4, shape = 'cone', offset = [0, 1.1, 0], reach = 10, charged_reach = 20, damage = 4, charged_damage = 12 }";
    for (script, reach_m, damage) in [("a", 10.0, 4.0), ("A*31", 15.0, 8.0), ("A*100", 20.0, 12.0)] {
        let dealt = |apart_m| Fight::arena(character).apart(apart_m).play(&[script], 120).damage(1);
        assert_eq!((dealt(reach_m + 0.3), dealt(reach_m + 0.4)), (damage, 0.0), "{script}");
    }
}

#[test]
fn a_warp_runs_from_its_range_to_its_attack_range_and_then_strikes() {
    let character = format!("{}warp = {{ range = 8, attack_range = 1.2, speed = 30 }}", jabber(JAB));
    let mut fight = Fight::arena(&character).apart(6.2);
    fight.play(&["a"], 14).expect(0, "DDDDDDDDDDsssA");
    assert_eq!(fight.hits_on(1), [14]);
    Fight::arena(&character).apart(8.1).play(&["a"], 4).expect(0, "sssA");
}

#[test]
fn tracking_turns_a_move_toward_its_target_by_its_strength() {
    for (strength, left_rad) in [(0.0, 1.0), (0.5, 0.125), (1.0, 0.0)] {
        let character = format!("{}tracking = {strength}", jabber(JAB));
        let mut fight = Fight::arena(&character).at(&[[0.0; 3], [5.0 * libm::cosf(1.0), 0.0, 5.0 * libm::sinf(1.0)]]);
        let facing = fight.play(&["a"], 8)[0].facing;
        assert_near(1.0 - libm::atan2f(facing.y, facing.x), left_rad);
    }
}

#[test]
fn a_lock_picks_by_distance_and_angle_and_holds_until_another_is_30_percent_better() {
    let pick = |others: [[f32; 3]; 2], current: Option<usize>| {
        let fight = crowd("", "", &[[0.0; 3], others[0], others[1]]);
        fight.view.pick_target(&fight.rules, id(0), Aim::along(Vec3::X), current.map(id))
    };
    assert_eq!(pick([[10.0, 0.0, 0.0], [-6.0, 0.0, 0.0]], None), Some(id(1)));
    assert_eq!(pick([[10.0, 0.0, 0.0], [7.1, 0.0, 0.0]], None), Some(id(2)));
    assert_eq!(pick([[10.0, 0.0, 0.0], [7.1, 0.0, 0.0]], Some(1)), Some(id(1)));
    assert_eq!(pick([[10.0, 0.0, 0.0], [6.9, 0.0, 0.0]], Some(1)), Some(id(2)));
    assert_eq!(pick([[20.1, 0.0, 0.0], [0.0, 0.0, 21.0]], Some(1)), None);
}

#[test]
fn statuses_slow_weaken_shield_and_burn_until_they_wear_off() {
    let inflicted =
        |status: &str| Fight::arena(&jabber(&format!("damage = 10, stuns = false, statuses.{status} = 120")));
    assert_eq!(inflicted("vulnerable").play(&["a .*20 a"], 40).damage(1), 23.0);
    assert_eq!(inflicted("shielded").play(&["a .*20 a"], 40).damage(1), 15.0);
    assert_eq!(inflicted("shielded").play(&["a .*130 a"], 150).damage(1), 20.0);
    assert_eq!(inflicted("burn").play(&["a"], 300).damage(1), 14.0);
    assert_near(inflicted("slow").play(&["a", ".*5 4*40"], 40)[1].velocity.x, 9.0 * 0.6);
}

#[test]
fn a_hurtbox_scales_the_damage() {
    let body = "hurtboxes = { head = { offset = [0, 1.1, 0], damage_factor = 2 }, legs = { offset = [0, 0.2, 0] } }\n";
    assert_eq!(Fight::arena(&format!("{body}{}", jabber(JAB))).play(&["a"], 6).damage(1), 6.0);
}

#[test]
fn at_30_hz_a_window_of_one_frame_is_still_a_tick() {
    let character =
        "slots.1 = 'm'\nmoves.m = { length = 12, hitboxes = { frames = 4, offset = [0, 1, 1], damage = 1 } }";
    assert_eq!(Fight::under("arena", "tick_rate = 30", character).play(&["a"], 9).hits_on(1).len(), 1);
}
