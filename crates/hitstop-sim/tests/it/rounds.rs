//! The duel's rounds and result.

use crate::fight::*;
use hitstop_sim::{EventKind, Outcome, Side};

fn duel(mode: &str) -> Fight {
    Fight::new(rules_of("duel", mode, &[("characters/a.toml", &jabber("damage = 100"))]), 2)
}

/// Plays a round in which these players press their one-hit KO, and waits for its result.
fn round(fight: &mut Fight, scripts: [&str; 2]) -> Option<Outcome> {
    fight.until("fight");
    fight.place(0, [-0.5, 0.0, 0.0]);
    fight.place(1, [0.5, 0.0, 0.0]);
    fight.play(&scripts, 4).until("round_result");
    fight.view.round_result
}

fn won(player: usize) -> Option<Outcome> {
    Some(Outcome::Won(Side::Solo(id(player))))
}

#[test]
fn two_wins_in_a_row_end_the_match_and_a_new_one_starts() {
    let mut fight = duel("");
    assert_eq!([round(&mut fight, ["", "a"]), round(&mut fight, ["", "a"])], [won(1); 2]);
    fight.until("match_result");
    assert_eq!((fight.view.match_result, fight.view.rounds), (won(1), 2));
    fight.until("fight");
    let phases = fight.events.iter().filter_map(|event| match event.kind {
        EventKind::PhaseStarted(phase) => Some(fight.rules[phase].name.as_str()),
        _ => None,
    });
    assert_eq!(
        phases.collect::<Vec<_>>().join(" "),
        "ready fight ko round_result reset round_intro ready fight ko round_result match_result start round_intro ready fight"
    );
    assert_eq!((fight.view.rounds, fight[1].round_wins, fight.damage(0)), (0, 0, 0.0));
}

#[test]
fn otherwise_it_ends_after_three_rounds() {
    let mut fight = duel("");
    for scripts in [["a", ""], ["", "a"], ["a", ""]] {
        round(&mut fight, scripts);
    }
    fight.until("match_result");
    assert_eq!((fight.view.match_result, fight.view.rounds), (won(0), 3));
}

#[test]
fn a_double_ko_is_a_draw_and_ends_the_round_on_its_own_tick() {
    let mut fight = duel("");
    fight.until("fight");
    let mut fight = fight.apart(1.0);
    assert_eq!(fight.play(&["a", "a"], 4).phase(), "ko");
    assert_eq!(fight.frames(|event| matches!(event.kind, EventKind::KnockedOut { .. })), [4, 4]);
    assert_eq!(fight.view.round_result, Some(Outcome::Draw));
}

#[test]
fn at_99_seconds_more_health_wins_and_equal_health_is_a_draw() {
    for (damage, result) in [(0.0, Some(Outcome::Draw)), (0.01, won(1))] {
        let mut fight = duel("");
        fight.until("fight");
        fight.set_damage(0, damage);
        assert_eq!((fight.until("time_out"), fight.view.round_result), (99 * 60, result));
    }
}

#[test]
fn the_timer_waits_while_either_is_in_hitstop() {
    let mut fight = Fight::new(rules_of("duel", "", &[("characters/a.toml", &jabber(JAB))]), 2);
    fight.until("fight");
    let mut fight = fight.apart(1.0);
    let before = fight.view.phase_ticks;
    assert_eq!(fight.play(&["a"], 30).view.phase_ticks - before, 30 - 7);
}
