//! Prediction, correction, and the events that a game gets.

use crate::support::*;
use hitstop_net::{Certainty, LocalMatch, MAX_ROLLBACK_TICKS, Status};
use hitstop_sim::{Buttons, Event, EventKind, Input, Stick};
use std::collections::VecDeque;

fn running(z: i8) -> Input {
    Input { stick: Stick { x: 0, z }, ..Input::default() }
}

/// Checks that, once all is quiet, the first client predicts what the host has.
#[track_caller]
fn assert_converges(game: &mut LocalMatch) {
    game.advance(ms(3000), |_| {});
    let truth: Vec<_> = game.host_mut().view().characters.iter().map(|it| (it.position, it.damage)).collect();
    let seen: Vec<_> = game.client_mut(0).view().characters.iter().map(|it| (it.position, it.damage)).collect();
    assert_eq!((seen, game.client(0).stats().desyncs, game.client(0).status()), (truth, 0, Status::Playing));
}

#[test]
fn it_rolls_back_only_when_a_guess_was_wrong() {
    for round_trip_ms in [0, 150] {
        let mut game = settled(plain_rules(), 2, link(round_trip_ms, 0.0));
        game.client_mut(1).set_input(running(127));
        game.advance(ms(1000), |_| {});
        let before = game.client(0).stats().rollbacks;
        game.client_mut(0).set_input(tap(Buttons::JUMP));
        game.advance(ms(3000), |_| {});
        assert_eq!(game.client(0).stats().rollbacks, before);
        game.client_mut(1).set_input(running(-127));
        game.advance(ms(1000), |_| {});
        assert_eq!(game.client(0).stats().rollbacks, before + u64::from(round_trip_ms > 0));
    }
}

#[test]
fn a_correction_during_a_stall_still_converges() {
    for outage_ms in [700, 1500, 20_000] {
        let mut game = settled(plain_rules(), 2, link(100, 0.0));
        game.links_mut(0)[1].set_conditions(link(100, 1.0));
        game.client_mut(1).set_input(running(127));
        game.advance(ms(outage_ms), |_| {});
        assert_eq!(
            (game.client(0).status(), game.client(0).stats().rollback_ticks),
            (Status::Stalled, MAX_ROLLBACK_TICKS)
        );
        game.client_mut(1).set_input(running(0));
        game.set_conditions(0, link(100, 0.1));
        assert_converges(&mut game);
    }
}

#[test]
fn an_effect_that_begins_and_ends_inside_a_rollback_is_delivered_exactly_once() {
    let mut game = settled(plain_rules(), 2, link(300, 0.0));
    game.client_mut(1).set_input(tap(Buttons::SLOT_2));
    game.advance(ms(2000), |_| {});
    let cues = notices(&mut game, 0).into_iter().filter(|notice| matches!(notice.event.kind, EventKind::Cue { .. }));
    assert_eq!(cues.filter(|notice| notice.first).count(), 1);
}

#[test]
fn a_predicted_hit_that_the_victim_dodged_is_cancelled() {
    let mut game = settled(plain_rules(), 2, link(300, 0.0));
    game.client_mut(0).set_input_delay(Some(0));
    game.advance(ms(3000), |_| {});
    game.client_mut(0).set_input(tap(Buttons::SLOT_1));
    game.client_mut(1).set_input(tap(Buttons::DASH));
    game.advance(ms(2000), |_| {});
    let hits = notices(&mut game, 0).into_iter().filter(|notice| matches!(notice.event.kind, EventKind::Hit { .. }));
    assert_eq!(hits.map(|notice| notice.status).collect::<Vec<_>>(), [Certainty::Predicted, Certainty::Cancelled]);
}

#[test]
fn each_of_the_hosts_events_is_confirmed_once_in_order_and_each_prediction_is_settled() {
    let mut game = settled(default_rules("arena"), 4, link(200, 0.1));
    game.advance(ms(1000), |_| {});
    (0..4).for_each(|client| game.set_bot(client, Some(7)));
    let (from, mut truth, mut open) = (game.host().world().tick, VecDeque::<Event>::new(), Vec::new());
    let (mut confirmed, mut cancelled) = (0, 0);
    for _ in 0..600 {
        game.advance(ms(100), |played| truth.extend(played.events));
        for notice in notices(&mut game, 0).into_iter().filter(|notice| notice.event.tick.since(from) >= 0) {
            let was_open = open.iter().position(|key| *key == notice.event.key()).map(|at| open.remove(at)).is_some();
            assert_eq!(notice.first, !was_open, "{notice:?}");
            match notice.status {
                Certainty::Predicted => open.push(notice.event.key()),
                Certainty::Cancelled => cancelled += 1,
                Certainty::Confirmed => {
                    assert_eq!(Some(notice.event), truth.pop_front());
                    confirmed += 1;
                }
            }
        }
    }
    assert!(confirmed > 300 && cancelled > 0 && open.len() < 30, "{confirmed}, {cancelled}, {}", open.len());
}

#[test]
fn a_projectiles_path_is_the_same_whichever_tick_is_rolled_back() {
    let path = |disturbed_at: usize| {
        let mut game = settled(plain_rules(), 2, link(200, 0.0));
        game.client_mut(0).set_input(tap(Buttons::SLOT_3));
        let place = |tick| {
            game.client_mut(1).set_input(running(if tick >= disturbed_at { 127 } else { 0 }));
            game.advance(TICK, |_| {});
            game.client_mut(0).view().projectiles.first().map(|it| it.position)
        };
        ((0..50).map(place).collect::<Vec<_>>(), game.client(0).stats().rollbacks)
    };
    let (calm, rollbacks) = path(usize::MAX);
    assert!(calm.iter().flatten().count() > 40);
    (0..20).for_each(|tick| assert_eq!(path(tick), (calm.clone(), rollbacks + 1), "at tick {tick}"));
}

#[test]
fn a_correction_is_smoothed_in_the_view_and_not_in_the_world() {
    let mut game = settled(plain_rules(), 2, link(300, 0.0));
    game.client_mut(1).set_input(running(127));
    let mut places = |_| {
        game.advance(TICK, |_| {});
        let client = game.client_mut(0);
        [client.view().characters[1].position.z, client.exact_view().characters[1].position.z]
    };
    let places: Vec<_> = (0..60).map(&mut places).collect();
    let longest_step = |of: usize| places.windows(2).map(|pair| pair[1][of] - pair[0][of]).fold(0.0, f32::max);
    assert!(longest_step(1) > 1.0 && longest_step(0) < 0.5 * longest_step(1), "{places:?}");
}

#[test]
fn a_spectator_and_a_late_joiner_follow_a_match_that_is_under_way() {
    let mut game = settled(plain_rules(), 1, link(80, 0.05));
    game.client_mut(0).set_input(running(127));
    let watcher = game.connect(None, link(80, 0.2)).unwrap();
    game.advance(ms(2000), |_| {});
    game.client_mut(0).set_input(running(0));
    assert_converges(&mut game);
    let truth = game.host_mut().view().characters[0].position;
    assert_eq!(
        (game.client(watcher).character(), game.client_mut(watcher).view().characters[0].position),
        (None, truth)
    );
}

#[test]
fn a_steady_match_allocates_nothing_on_either_end() {
    let mut game = settled(default_rules("arena"), 4, link(100, 0.0));
    (0..4).for_each(|client| game.set_bot(client, Some(7)));
    let mut play = |ticks| {
        for _ in 0..ticks {
            game.advance(TICK, |_| {});
            (0..4).for_each(|client| while game.client_mut(client).poll_event().is_some() {});
        }
    };
    play(3600);
    // The simulated link's buffers grow now and then to fit a longer packet.
    let counted = allocation_counter::measure(|| play(1200)).count_total;
    assert!(counted < 40, "{counted} allocations in 1,200 ticks");
}
