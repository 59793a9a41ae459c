//! Bots over every kind of link. `HITSTOP_SOAK_SECONDS` sets how long each plays.

use crate::support::*;
use hitstop_net::{Conditions, Trial};
use hitstop_sim::Tick;

fn seconds() -> u64 {
    std::env::var("HITSTOP_SOAK_SECONDS").map_or(30, |seconds| seconds.parse().unwrap())
}

#[test]
fn on_any_link_nobody_desyncs_and_every_press_is_played_once_or_counted() {
    let rules = default_rules("arena");
    for (players, round_trip_ms) in [2, 8].into_iter().flat_map(|players| [0, 100, 300].map(|ms| (players, ms))) {
        for (loss, burst) in [(0.0, 1.0), (0.05, 1.0), (0.2, 1.0), (0.2, 4.0)] {
            let rough = Conditions { burst, duplication: 0.02, reordering: 0.02, ..link(round_trip_ms, loss) };
            let conditions = rough.with_jitter(ms(20));
            let trial = Trial { players, conditions, ticks: 60 * seconds(), ..Trial::new(&rules) };
            let report = trial.run(rules.clone(), |_| {}).unwrap();
            let (sent, played, expired) = (report.presses_sent, report.presses_played, report.presses_expired);
            let case =
                format!("{players} at {round_trip_ms} ms, {loss} lost by {burst}: {played} + {expired} of {sent}");
            println!("{case}");
            assert!(report.desyncs.is_empty() && report.disconnects == 0 && report.hits > 0, "{case}");
            assert!(played + expired == sent && expired <= sent / 1000, "{case}");
        }
    }
}

#[test]
fn duels_are_finished_at_150_ms_and_5_percent_loss() {
    let rules = default_rules("duel");
    let trial = Trial { conditions: link(150, 0.05), ticks: 60 * 400, ..Trial::new(&rules) };
    let report = trial.run(rules, |_| {}).unwrap();
    assert!(report.matches >= 2 && report.desyncs.is_empty(), "{report:?}");
}

#[test]
fn the_same_trial_gives_the_same_report_and_another_seed_does_not() {
    let rules = default_rules("arena");
    let run =
        |seed| Trial { seed, conditions: link(100, 0.1), ..Trial::new(&rules) }.run(rules.clone(), |_| {}).unwrap();
    assert_eq!(run(1), run(1));
    assert_ne!(run(1).hash, run(2).hash);
}

#[test]
fn a_planted_desync_is_reported_with_its_tick_and_field_and_heals() {
    let rules = default_rules("arena");
    let trial = Trial { conditions: link(100, 0.05), desync_after_ticks: Some(300), ticks: 1800, ..Trial::new(&rules) };
    let report = trial.run(rules, |_| {}).unwrap();
    let [(0, desync)] = &report.desyncs[..] else { panic!("{:?}", report.desyncs) };
    assert!((288..=320).contains(&desync.tick.0), "{desync}");
    assert!(desync.field.as_ref().unwrap().starts_with("characters[0].damage"), "{desync}");
    assert_eq!(report.clients[0].states_received, 2);
}

#[test]
fn a_match_plays_through_the_wrap_of_every_tick_and_sequence_counter() {
    ["arena", "world", "shootout"].map(default_rules).into_iter().for_each(play_through_the_wrap);
}

fn play_through_the_wrap(rules: std::sync::Arc<hitstop_sim::Rules>) {
    let trial =
        Trial { first_tick: Tick(u32::MAX - 400), conditions: link(100, 0.05), ticks: 4200, ..Trial::new(&rules) };
    let report = trial.run(rules, |_| {}).unwrap();
    assert!(report.desyncs.is_empty() && report.hits > 10 && report.presses_played == report.presses_sent);
    assert!(report.clients.iter().all(|client| client.states_received == 1 && client.refused_packets == 0));
}

#[test]
fn a_fight_stays_within_its_bytes() {
    let rules = default_rules("arena");
    for (players, most) in [(2, 1500), (8, 4000)] {
        let trial = Trial { players, conditions: link(100, 0.02), ticks: 3600, ..Trial::new(&rules) };
        let down = trial.run(rules.clone(), |_| {}).unwrap().down_bytes / 60 / players as u64;
        assert!(down <= most, "{down} B/s with {players}");
    }
}
