//! From a player's frames to the host's ticks.

use crate::support::*;
use hitstop_net::LocalMatch;
use hitstop_sim::{Aim, Buttons, Input, State, Stick};
use std::time::Duration;

/// Lets time pass, and adds what the host plays for the first character to `played`.
fn watch(game: &mut LocalMatch, time: Duration, played: &mut Vec<Input>) {
    game.advance(time, |tick| played.push(tick.inputs.players[0].1));
}

fn presses(played: &[Input]) -> Vec<Input> {
    played.iter().copied().filter(|input| !input.pressed.is_empty()).collect()
}

#[test]
fn every_press_is_played_exactly_once_in_order_with_its_own_aim_at_20_percent_loss() {
    let (mut game, mut played) = (settled(plain_rules(), 1, link(100, 0.2).with_jitter(ms(30))), Vec::new());
    let sent: Vec<_> =
        (0..2000).map(|n| Input { aim: Aim { yaw: n * 16, pitch: 0 }, ..tap(Buttons::slot(n as u8 % 6)) }).collect();
    for &input in &sent {
        game.client_mut(0).set_input(input);
        watch(&mut game, ms(40), &mut played);
    }
    watch(&mut game, ms(1000), &mut played);
    assert_eq!(presses(&played), sent);
}

#[test]
fn a_tap_shorter_than_a_tick_counts_at_any_frame_rate() {
    for frames_per_s in [20, 59, 144, 1000] {
        let (mut game, mut played) = (settled(plain_rules(), 1, link(50, 0.0)), Vec::new());
        for frame in 0..5 * frames_per_s {
            let taps = frame % (frames_per_s / 5) == 0 && frame / (frames_per_s / 5) < 20;
            game.client_mut(0).set_input(if taps { tap(Buttons::JUMP) } else { Input::default() });
            watch(&mut game, Duration::from_secs(1) / frames_per_s, &mut played);
        }
        assert_eq!(presses(&played).len(), 20, "at {frames_per_s} frames a second");
    }
}

#[test]
fn a_missing_input_repeats_what_is_held_but_no_press_and_turns_neutral_after_a_quarter_second() {
    let (mut game, mut played) = (settled(plain_rules(), 1, link(0, 0.0)), Vec::new());
    game.client_mut(0).set_input(Input {
        held: Buttons::SLOT_1,
        stick: Stick { x: 0, z: 127 },
        ..tap(Buttons::SLOT_1)
    });
    while presses(&played).is_empty() {
        watch(&mut game, ms(1), &mut played);
    }
    game.set_conditions(0, link(0, 1.0));
    watch(&mut game, ms(1000), &mut played);
    assert_eq!(presses(&played).len(), 1);
    assert_eq!(played.iter().filter(|input| input.held == Buttons::SLOT_1 && input.stick.z == 127).count(), 1 + 15);
}

#[test]
fn a_late_press_is_played_and_one_over_half_a_second_late_is_dropped_and_counted() {
    for (outage_ms, wanted) in [(400, (1, 0)), (600, (0, 1)), (3000, (0, 1))] {
        let (mut game, mut played) = (settled(plain_rules(), 1, link(40, 0.0)), Vec::new());
        game.links_mut(0)[0].set_conditions(link(40, 1.0));
        game.client_mut(0).set_input(tap(Buttons::JUMP));
        watch(&mut game, ms(outage_ms), &mut played);
        game.set_conditions(0, link(40, 0.0));
        watch(&mut game, ms(2000), &mut played);
        assert_eq!((presses(&played).len(), game.host().stats().presses_expired), wanted, "{outage_ms} ms");
    }
}

#[test]
fn a_client_finds_the_pace_at_which_its_inputs_are_on_time_and_follows_a_change() {
    let mut game = settled(plain_rules(), 1, link(40, 0.0));
    for (round_trip_ms, delay_ticks) in [(40, 0), (200, 4), (90, 1)] {
        game.set_conditions(0, link(round_trip_ms, 0.0));
        game.advance(ms(10_000), |_| {});
        let late = game.host().stats().late_inputs;
        game.advance(ms(10_000), |_| {});
        let stats = game.client(0).stats();
        assert_eq!(game.host().stats().late_inputs, late, "at {round_trip_ms} ms");
        assert!(
            stats.input_delay_ticks.abs_diff(delay_ticks) <= 1 && stats.ping.abs_diff(ms(round_trip_ms)) < TICK,
            "{stats:?}"
        );
    }
}

#[test]
fn a_press_shows_on_the_next_frame_plus_the_input_delay() {
    for (round_trip_ms, delay_ticks) in [(0, 0), (150, 0), (150, 3)] {
        let mut game = settled(plain_rules(), 1, link(round_trip_ms, 0.0));
        game.client_mut(0).set_input_delay(Some(delay_ticks));
        game.advance(ms(3000), |_| {});
        game.client_mut(0).set_input(tap(Buttons::SLOT_1));
        let shows = |_: &u8| {
            let is_shown = game.client_mut(0).view().characters[0].state == State::Attack;
            game.advance(TICK, |_| {});
            is_shown
        };
        assert_eq!((0..20).find(shows), Some(delay_ticks), "at {round_trip_ms} ms");
    }
}

#[test]
fn after_a_stall_the_host_catches_up_five_ticks_at_most() {
    let mut game = settled(plain_rules(), 1, link(0, 0.0));
    let later = game.now() + ms(2000);
    assert_eq!(std::iter::from_fn(|| game.host_mut().poll_tick(later).map(drop)).count(), 5);
}

#[test]
fn a_press_made_just_before_a_slow_join_ends_is_played() {
    let (mut game, mut played) = (LocalMatch::new(hitstop_net::Host::new(plain_rules(), 1), 1), Vec::new());
    game.join(hitstop_sim::rules::KindId(0), None, link(0, 1.0)).unwrap();
    game.advance(ms(2000), |_| {});
    game.client_mut(0).set_input(tap(Buttons::JUMP));
    game.set_conditions(0, link(0, 0.0));
    watch(&mut game, ms(1000), &mut played);
    assert_eq!(presses(&played).len(), 1);
}
