//! What a shooter sees is what the host counts.

use crate::support::*;
use hitstop_net::{Certainty, LocalMatch, Trial};
use hitstop_sim::rules::{KindId, SyncStyle};
use hitstop_sim::{Aim, Buttons, CharacterId, EventKind, Input, Rules, Stick, Vec3};
use std::sync::Arc;

const MUZZLE: Vec3 = Vec3::new(0.0, 1.4, 0.1);

/// A shooter at the origin, and a target 10 m along +X that the test plays.
fn range(round_trip_ms: u64) -> (LocalMatch, CharacterId) {
    let rules = rules_in("shootout", "", "floor = true\nspawns = [[0, 0, 0], [10, 0, 0]]");
    let mut game = settled(rules, 1, link(round_trip_ms, 0.0));
    let target = game.host_mut().add_player(KindId(0), None).unwrap();
    game.advance(ms(1000), |_| {});
    (game, target)
}

/// Fires at a point, and gives the hurtbox that is hit on the shooter's screen and on the host.
fn shoot(game: &mut LocalMatch, at: Vec3, input: Input) -> [Option<u8>; 2] {
    game.client_mut(0).set_input(Input { aim: Aim::along(at - MUZZLE), pressed: Buttons::SLOT_1, ..input });
    let hurtbox = |kind| if let EventKind::Hit { hurtbox, .. } = kind { Some(hurtbox) } else { None };
    let mut counted = None;
    game.advance(ms(600), |played| counted = counted.or(played.events.iter().find_map(|event| hurtbox(event.kind))));
    let predicted = notices(game, 0).into_iter().filter(|notice| notice.status == Certainty::Predicted);
    [predicted.into_iter().find_map(|notice| hurtbox(notice.event.kind)), counted]
}

#[test]
fn at_150_ms_a_shot_at_one_who_starts_to_crouch_hits_the_same_hurtbox_on_both_ends() {
    let mut outcomes = Vec::new();
    for wait_ms in (0..400).step_by(10) {
        let (mut game, target) = range(150);
        game.host_mut().set_input(target, Input { held: Buttons::CROUCH, ..Input::default() });
        game.advance(ms(wait_ms), |_| {});
        let [seen, counted] = shoot(&mut game, Vec3::new(10.0, 1.15, 0.0), Input::default());
        assert_eq!(seen, counted, "after {wait_ms} ms");
        outcomes.push(seen);
    }
    outcomes.dedup();
    assert!(outcomes.len() >= 2, "{outcomes:?}");
}

#[test]
fn a_grazing_shot_at_a_fast_strafer_agrees_on_both_ends_at_every_latency() {
    for round_trip_ms in [0, 30, 80, 150, 250, 330] {
        let mut hits = 0;
        for aside_cm in (-70..=70).step_by(7) {
            let (mut game, target) = range(round_trip_ms);
            game.host_mut()
                .set_input(target, Input { stick: Stick { x: 0, z: 127 }, held: Buttons::SPRINT, ..Input::default() });
            game.advance(ms(700 + aside_cm as u64 % 16), |_| {});
            let at = game.client_mut(0).view().character(target).unwrap().position
                + Vec3::new(0.0, 1.2, aside_cm as f32 / 100.0);
            let [seen, counted] = shoot(&mut game, at, Input::default());
            assert_eq!(seen, counted, "{aside_cm} cm aside at {round_trip_ms} ms");
            hits += usize::from(seen.is_some());
        }
        assert!((5..19).contains(&hits), "{hits} at {round_trip_ms} ms");
    }
}

#[test]
fn a_moment_further_back_than_the_latency_allows_is_clamped() {
    let (mut game, _) = range(30);
    let seen = Some(game.client(0).moment().unwrap().plus(-22 * 256).seen());
    game.client_mut(0).set_input(Input { seen, aim: Aim::along(Vec3::new(10.0, -0.3, -0.1)), ..tap(Buttons::SLOT_1) });
    let mut tested = Vec::new();
    game.advance(ms(300), |played| tested.extend(played.scratch.contacts().iter().map(|it| it.rewind.unwrap().ticks)));
    // The round trip, and 3 ticks and 0.15 s for interpolation.
    assert!(matches!(tested[..], [13.0..=16.0]), "{tested:?}");
}

#[test]
fn shots_that_hit_on_screen_are_confirmed_and_without_rewind_they_are_not() {
    let rules = default_rules("shootout");
    let mut blind = Rules::clone(&rules);
    let SyncStyle::Area(area) = &mut blind.mode.sync else { panic!() };
    area.rewind_ticks = 0;
    let tally = |rules: Arc<Rules>| {
        let trial = Trial {
            players: 12,
            level: 5,
            ticks: 60 * 150,
            conditions: link(150, 0.05).with_jitter(ms(20)),
            ..Trial::new(&rules)
        };
        let report = trial.run(rules, |_| {}).unwrap();
        assert!(report.shots.on_target > 300 && report.shots.missed > 300 && report.claims_refused < 5, "{report:?}");
        report.shots
    };
    let (with, without) = (tally(rules), tally(Arc::new(blind)));
    assert!(with.confirmed * 1000 >= with.on_target * 995 && with.missed_but_counted * 200 <= with.missed, "{with:?}");
    assert!(without.confirmed * 10 < without.on_target * 7, "{without:?}");
}
