//! The arena mode's course, and what an arena holds.

use crate::fight::*;
use hitstop_sim::rules::KindId;
use hitstop_sim::{Command, EventKind, Outcome, Side, State};

const BEYOND: [f32; 3] = [500.0, 0.0, 0.0];

fn started(players: usize) -> Fight {
    let mut fight = Fight::new(rules_of("arena", NO_HITSTOP, &[("characters/a.toml", &jabber(JAB))]), players);
    fight.until("fight");
    fight.apart(1.2)
}

#[test]
fn a_match_waits_for_two_counts_down_without_input_and_fights() {
    let mut fight = Fight::new(rules_of("arena", "", &[("characters/a.toml", &jabber(JAB))]), 1);
    assert_eq!(fight.play(&[], 500).phase(), "waiting");
    fight.join(KindId(0));
    assert_eq!(fight.until("countdown"), 1);
    let place = fight[0].position;
    assert_eq!(fight.play(&["6a*179"], 179).phase(), "countdown");
    assert_eq!((fight[0].position, fight.until("fight")), (place, 1));
}

#[test]
fn a_ko_costs_a_stock_and_the_respawn_is_whole_and_invulnerable_for_60_frames() {
    let mut fight = started(2);
    fight.play(&["a"], 10).place(1, BEYOND);
    fight.forget();
    assert_eq!((fight.play(&[], 1)[1].state, fight[1].stocks), (State::Dead, 2));
    assert_eq!(fight.play(&[], 90).frames(|event| event.kind == EventKind::Respawned), [91]);
    assert_eq!((fight.damage(1), fight[1].id), (0.0, id(1)));
    assert_eq!((0..99).take_while(|&ticks| fight.play(&[], usize::from(ticks > 0))[1].invulnerable).count(), 60);
}

#[test]
fn a_ko_goes_to_whoever_hit_within_180_frames() {
    for (later, kos) in [(180, 1), (181, 0)] {
        let mut fight = started(2);
        fight.play(&["a"], 4 + later - 1).place(1, BEYOND);
        assert_eq!(fight.play(&[], 1)[0].kos, kos, "{later} frames after the hit");
    }
}

#[test]
fn the_last_with_a_stock_wins_and_a_rematch_follows() {
    let mut fight = started(2);
    for _ in 0..3 {
        assert_eq!(fight.play(&[], 100).phase(), "fight");
        fight.place(0, BEYOND);
    }
    assert_eq!(fight.until("results"), 1);
    assert_eq!(fight.view.match_result, Some(Outcome::Won(Side::Solo(id(1)))));
    assert_eq!(fight.play(&["R*60", "R*60"], 60).phase(), "countdown");
    assert_eq!((fight[0].stocks, fight[0].state, fight.view.match_result), (3, State::Idle, None));
}

#[test]
fn an_id_is_never_reused_and_one_who_joins_a_fight_waits() {
    let mut fight = started(3);
    fight.commands.extend([Command::Leave(id(2)), Command::Join { id: id(2), kind: KindId(0), team: None }]);
    fight.join(KindId(0));
    let ids: Vec<_> = fight.play(&[], 1).view.characters.iter().map(|character| character.id).collect();
    assert_eq!((ids, fight[3].state), (vec![id(0), id(1), id(3)], State::Out));
}

fn furnished(features: &str) -> Fight {
    let arena = format!("{FLAT}{features}");
    Fight::new(rules_of("arena", ENDLESS, &[("characters/a.toml", ""), ("arenas/test.toml", &arena)]), 2)
}

#[test]
fn a_pickup_heals_and_comes_back() {
    let mut fight = furnished("pickups.kit = { at = [0, 1, 5], heal = 20, respawn = 50 }");
    fight.set_damage(0, 30.0);
    fight.place(0, [0.0, 0.0, 5.0]);
    assert_eq!(fight.play(&[], 50).damage(0), 10.0);
    assert_eq!(fight.play(&[], 1).damage(0), 0.0);
}

#[test]
fn a_hazard_hits_once_each_period_and_can_heal() {
    for (damage, after) in [(4, 42.0), (-4, 18.0)] {
        let hazard = format!(
            "hazards.h = {{ at = [0, 1, 5], length = 10, period = 30, first = 5, damage = {damage}, stuns = false }}"
        );
        let mut fight = furnished(&hazard).at(&[[0.0, 0.0, 5.0]]);
        fight.set_damage(0, 30.0);
        assert_eq!(fight.play(&[], 90).hits_on(0), [4, 34, 64]);
        assert_eq!(fight.damage(0), after);
    }
}
