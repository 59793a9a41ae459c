use crate::support::*;
use hitstop_client::{Error, Farewell, Join, Played, Reason, Status};
use hitstop_server::{Config, Observer, Roster};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Runs `act` in each tick of the room called `bad`.
fn in_bad_room(config: &mut Config, act: impl Fn() + Clone + Send + Sync + 'static) {
    struct Act<F>(F);
    impl<F: Fn() + Send> Observer for Act<F> {
        fn tick(&mut self, _: Played, _: &Roster) {
            self.0();
        }
    }
    config.observers.push(Arc::new(move |room, _| (room.name == "bad").then(|| Box::new(Act(act.clone())) as _)));
}

#[test]
fn quick_match_fills_one_room_before_it_opens_another_and_spares_named_rooms() {
    let server = server(|config| config.mode = Some("bout".into()));
    let private = enter(server.invite(), in_room("Den"));
    let sessions = [(); 3].map(|()| enter(server.invite(), join()));
    let [first, second, third] = sessions.each_ref().map(|session| session.room().unwrap());
    assert!(private.room() == Some("den") && first == second && ![first, "den"].contains(&third));
    assert_eq!(refusal(server.invite(), in_room(first)).0, Reason::RoomFull);
    assert_eq!(server.stats().rooms, 3);
    drop((private, sessions));
    eventually(|| server.stats().rooms == 0);
}

#[test]
fn rooms_of_different_modes_run_side_by_side() {
    let server = server(|_| {});
    let mut bout = enter(server.invite(), Join { mode: Some("bout".into()), ..in_room("a") });
    let mut sparring = enter(server.invite(), in_room("b"));
    play_ticks([&mut bout, &mut sparring], 10);
    assert_eq!(enter(server.invite(), in_room("a")).rules().mode.name, "bout");
    let (_, message) = refusal(server.invite(), Join { mode: Some("bout".into()), ..in_room("b") });
    assert!(message.contains("plays mode `sparring`"), "{message}");
}

#[test]
fn a_spectator_watches_a_full_room_without_a_character() {
    let server = server(|config| (config.bots, config.limits.spectators) = (4, 1));
    let mut spectator = enter(server.invite(), Join { spectate: true, ..join() });
    until([&mut spectator], |[it]| it.view().characters.iter().any(|character| character.damage.get() > 0.0));
    assert_eq!((spectator.character(), spectator.view().characters.len(), spectator.room()), (None, 4, Some("main")));
    assert_eq!(refusal(server.invite(), Join { spectate: true, ..in_room("main") }).0, Reason::RoomFull);
}

#[test]
fn bots_give_way_to_a_player_and_come_back() {
    let server = server(|config| config.bots = 4);
    let mut spectator = enter(server.invite(), Join { spectate: true, ..join() });
    let player = enter(server.invite(), join());
    let id = player.character().unwrap();
    assert_eq!(player.view().characters.len(), 4);
    until([&mut spectator], |[it]| it.view().character(id).is_some());
    drop(player);
    until([&mut spectator], |[it]| it.view().character(id).is_none() && it.view().characters.len() == 4);
}

#[test]
fn each_limit_refuses_with_its_reason() {
    for (limit, reason) in [
        ((|config| config.limits.rooms = 1) as fn(&mut Config), Reason::ServerFull),
        (|config| config.limits.clients = 1, Reason::ServerFull),
        (|config| config.limits.per_address = Some(1), Reason::TooMany),
    ] {
        let server = server(limit);
        let first = enter(server.invite(), in_room("a"));
        assert_eq!(refusal(server.invite(), in_room("b")).0, reason);
        drop(first);
        eventually(|| server.stats().rooms == 0);
        enter(server.invite(), in_room("b"));
    }
}

#[test]
fn a_panic_closes_its_own_room_alone() {
    let armed = Arc::new(AtomicBool::new(false));
    let trigger = armed.clone();
    let server = server(|config| in_bad_room(config, move || assert!(!trigger.load(Relaxed), "a planted fault")));
    let (mut good, mut bad) = (enter(server.invite(), in_room("good")), enter(server.invite(), in_room("bad")));
    armed.store(true, Relaxed);
    until([&mut good, &mut bad], |[_, bad]| *bad.status() == Status::Ended(Error::Closed(Farewell::RoomFailed)));
    play_ticks([&mut good], 20);
    assert_eq!((server.stats().room_failures, server.stats().rooms, good.disconnects()), (1, 1, 0));
    assert!(server.is_healthy());
}

#[test]
fn a_tick_that_does_not_end_holds_up_no_other_room_even_with_one_worker() {
    let stuck = Arc::new(AtomicBool::new(false));
    let flag = stuck.clone();
    let server = server(|config| {
        (config.workers, config.limits.stuck_tick) = (Some(1), Duration::from_secs(1));
        in_bad_room(config, move || eventually(|| !flag.load(Relaxed)));
    });
    let (mut good, _bad) = (enter(server.invite(), in_room("good")), enter(server.invite(), in_room("bad")));
    stuck.store(true, Relaxed);
    play_ticks([&mut good], 60);
    until([&mut good], |_| server.stats().room_failures == 1);
    assert_eq!((server.stats().rooms, good.disconnects()), (1, 0));
    stuck.store(false, Relaxed);
}

#[test]
fn overload_refuses_newcomers_and_keeps_its_players() {
    let server = server(|config| {
        (config.workers, config.limits.load) = (Some(1), 0.2);
        in_bad_room(config, || std::thread::sleep(Duration::from_millis(8)));
    });
    let mut player = enter(server.invite(), in_room("bad"));
    let load = || {
        get(server.invite(), "/metrics")
            .1
            .lines()
            .find_map(|line| line.strip_prefix("hitstop_load ")?.parse::<f32>().ok())
    };
    until([&mut player], |_| load().unwrap() > 0.3);
    assert_eq!(refusal(server.invite(), in_room("other")).0, Reason::Overloaded);
    play_ticks([&mut player], 10);
}
