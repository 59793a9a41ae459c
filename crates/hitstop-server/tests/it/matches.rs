use crate::support::*;
use hitstop_client::{Buttons, Certainty, Conditions, Crowd, Error, EventKind, Farewell, Input, Join, Joining, Player};
use hitstop_client::{Session, Status, Stick, Tally, Tick};
use hitstop_server::{Config, Server};
use std::time::{Duration, Instant};

/// Two bots at 150 ms and 5% loss, until they have seen a match end.
fn whole_match(server: &Server, join: Join, patience: Duration) -> Tally {
    let link = Conditions::round_trip(Duration::from_millis(150)).with_loss(0.05);
    let (mut crowd, start) = (Crowd::default(), Instant::now());
    crowd.join(server.invite(), [(); 2].map(|()| as_bot(Join { link, ..join.clone() }))).unwrap();
    while crowd.tally().matches == 0 || crowd.tally().clients_that_hit < 2 {
        assert!(start.elapsed() < patience && crowd.failure().is_none(), "{:?} {:?}", crowd.failure(), crowd.tally());
        crowd.run(Duration::from_millis(100), |_, _, _| {});
    }
    let tally = crowd.tally();
    assert_eq!((tally.desyncs, tally.disconnects, server.stats().desyncs), (0, 0, 0));
    assert!(tally.rollbacks > 0 && server.stats().matches > 0, "{tally:?}");
    tally
}

#[test]
fn bots_finish_a_match_over_a_bad_link_and_through_the_tick_wrap() {
    let server = server(|config| config.first_tick = Tick(u32::MAX - 60));
    assert!(whole_match(&server, Join { mode: Some("bout".into()), ..join() }, PATIENCE).ticks > 60);
}

#[test]
fn a_zone_is_played_through_the_wrap_of_ticks_and_sequences() {
    let first_tick = Tick(u32::MAX - 60);
    let server = Server::start(Config { pack: None, mode: Some("world".into()), first_tick, ..config() }).unwrap();
    let mut session = enter(server.invite(), as_bot(Join::default()));
    // A client's sequence numbers wrap after 200 packets, and it sends one a tick.
    play_ticks([&mut session], 240);
    assert!(session.confirmed_tick().unwrap().0 < 1 << 20 && session.disconnects() == 0);
    assert!(session.view().character(session.character().unwrap()).unwrap().position.length() > 4.0);
    assert_eq!((server.stats().desyncs, server.stats().room_failures), (0, 0));
}

#[test]
#[ignore = "takes a minute or more of real time"]
fn bots_finish_a_default_duel_at_150_ms_and_5_percent_loss() {
    let server = Server::start(Config { pack: None, mode: Some("duel".into()), ..config() }).unwrap();
    println!("{:?}", whole_match(&server, Join::default(), Duration::from_secs(400)));
}

#[test]
fn one_player_sees_another_move_and_jump_once() {
    let server = server(|_| {});
    let (mut mover, mut watcher) = (enter(server.invite(), join()), enter(server.invite(), join()));
    let id = mover.character().unwrap();
    mover.set_input(Input { stick: Stick { x: 0, z: 127 }, pressed: Buttons::JUMP, ..Input::default() });
    until([&mut mover, &mut watcher], |[_, watcher]| {
        watcher.view().character(id).is_some_and(|it| it.position.z > 9.0)
    });
    let notices: Vec<_> = std::iter::from_fn(|| watcher.poll_event()).collect();
    let jumps = notices
        .iter()
        .filter(|it| matches!(it.event.kind, EventKind::Jumped { .. }) && it.status == Certainty::Confirmed);
    assert_eq!(jumps.map(|it| it.event.source.owner).collect::<Vec<_>>(), [Some(id)]);
}

#[test]
fn players_learn_each_others_names() {
    let server = server(|config| config.bots = 1);
    let (mut first, mut second) = (enter(server.invite(), named("Zoë")), enter(server.invite(), join()));
    let (id, bot) = (first.character().unwrap(), hitstop_client::CharacterId::FIRST);
    until([&mut first, &mut second], |[_, second]| second.name(id) == Some("Zoë") && second.name(bot) == Some("Bot 1"));
    assert_eq!(second.name(second.character().unwrap()), None);
}

#[test]
fn a_client_without_the_pack_downloads_it() {
    let server = server(|_| {});
    let mut joining = Joining::start(server.invite().clone(), Join::default());
    let mut session = None;
    eventually(|| joining.poll().map(|outcome| session = Some(outcome.unwrap())).is_some());
    let mut session = session.unwrap();
    until([&mut session], |[it]| *it.status() == Status::Playing);
    assert_eq!((session.pack().hash(), session.rules().kinds[0].name.as_str()), (pack().hash(), "boxer"));
    assert!(joining.poll().is_none());
}

#[test]
fn a_wish_that_the_pack_cannot_meet_names_what_it_has() {
    let server = server(|_| {});
    let player = |character: &str, team| Player { character: Some(character.into()), team, ..Player::default() };
    for (join, expected) in [
        (Join { mode: Some("golf".into()), ..join() }, "sparring"),
        (Join { arena: Some("moon".into()), ..join() }, "yard"),
        (Join { player: player("wizard", None), ..join() }, "boxer"),
        (Join { player: player("BOXER", Some(3)), ..join() }, "no team 3"),
        (named("a\u{1b}[2J"), "control character"),
        (in_room("../x"), "room's name"),
    ] {
        let (_, message) = refusal(server.invite(), join);
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(server.stats().rooms, 0);
}

#[test]
fn stopping_the_server_tells_its_players_and_frees_its_port() {
    let server = server(|_| {});
    let (mut session, listen) = (enter(server.invite(), join()), server.address());
    drop(server);
    until([&mut session], |[it]| *it.status() == Status::Ended(Error::Closed(Farewell::Stopping)));
    assert_eq!(session.view().characters.len(), 1);
    let error = Session::join(&listen.into(), join()).err().unwrap();
    assert_eq!(error.to_string(), format!("no server is listening at {listen}"));
    let again = Server::start(Config { listen, ..config() }).unwrap();
    let taken = Server::start(Config { listen, ..config() }).err().unwrap().to_string();
    assert!(taken.starts_with(&format!("cannot listen on {}", again.address())), "{taken}");
}
