//! Things that fly, fall and lie in wait.

use crate::fight::*;
use hitstop_sim::{Event, EventKind};

pub(crate) fn thrower(stage: &str, projectile: &str) -> String {
    let event = "events = { frame = 4, projectile = 'p', offset = [0, 1, 0] }";
    format!("slots.1 = 'm'\n[moves.m]\nlength = 12\n{event}\n{stage}\n[projectiles.p]\n{projectile}\n")
}

const BLAST: &str = "explosion.hitboxes = { radius = 1.5, damage = 7 }";

fn explodes(event: &Event) -> bool {
    matches!(event.kind, EventKind::Exploded(_))
}

#[test]
fn a_straight_one_hits_at_any_speed_and_outlives_a_stun() {
    // It touches 0.3 + 0.35 m short of the victim.
    for (speed, frame) in [(60, 14), (900, 5)] {
        let mut fight = Fight::arena(&thrower("", &format!("speed = {speed}\ndamage = 5"))).apart(10.0);
        assert_eq!(fight.play(&["a"], 30).hits_on(1), [frame]);
        assert!(fight.view.projectiles.is_empty());
    }
    let both = format!("slots.2 = 'jab'\n{}{}", thrower("", "speed = 0\ndamage = 5"), strike("jab", JAB));
    let mut fight = Fight::arena(&both);
    assert_eq!(fight.play(&["a", ".*3 b"], 20).hits_on(0), [7]);
    assert_eq!(fight.view.projectiles.len(), 1);
}

#[test]
fn an_arc_lands_at_the_aimed_distance() {
    let bomb = thrower("charge.longest = 30", &format!("flight = 'arc'\nrange = 8\ncharged_range = 16\n{BLAST}"));
    for (script, pitch_rad, distance_m) in
        [("a", 0.0, 8.0), ("A*16", 0.0, 12.0), ("A*50", 0.0, 16.0), ("a", -libm::atanf(0.2), 5.0)]
    {
        let mut fight = Fight::arena(&bomb).at(&[[0.0; 3], [-9.0, 0.0, 0.0]]);
        fight.players[0].pitch_rad = pitch_rad;
        let blast = fight.play(&[script], 120).events.iter().find(|event| explodes(event)).unwrap().position;
        assert!((blast.x - distance_m).abs() < 0.02 && blast.y < 0.02, "{script}: {blast}");
    }
}

#[test]
fn a_mine_lies_until_somebody_steps_on_it() {
    let mut fight = Fight::arena(&thrower("", &format!("flight = 'mine'\nlife = '9s'\n{BLAST}"))).apart(12.0);
    assert!(fight.play(&["a"], 200).frames(explodes).is_empty());
    assert_eq!(fight.play(&["", "6*100"], 100).frames(explodes).len(), 1);
    assert_eq!((fight.damage(0), fight.damage(1)), (0.0, 7.0));
}

#[test]
fn it_explodes_on_expiry_or_on_a_second_press() {
    let character = thrower("detonates = 'p'", &format!("speed = 1\nlife = 40\n{BLAST}"));
    assert_eq!(Fight::arena(&character).apart(20.0).play(&["a"], 60).frames(explodes), [44]);
    let mut fight = Fight::arena(&character).apart(20.0);
    assert_eq!(fight.play(&["a .*20 a"], 60).frames(explodes), [22]);
    assert_eq!(fight.starts(0), ["1 m/0"]);
}

#[test]
fn at_the_modes_limit_no_more_appear() {
    let mut fight = Fight::under("arena", "max_hitboxes = 3", &thrower("", "speed = 0\nlife = '9s'")).apart(20.0);
    assert_eq!(fight.play(&["a*100"], 100).view.projectiles.len(), 3);
}
