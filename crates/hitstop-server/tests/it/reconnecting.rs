use crate::support::*;
use hitstop_client::{Conditions, Error, Farewell, Input, Join, Reason, Session, Status, Stick};
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn a_frozen_client_gets_its_character_back_where_it_stood() {
    let server = server(|config| config.limits.silence = SECOND);
    let (mut frozen, mut other) = (enter(server.invite(), join()), enter(server.invite(), join()));
    let id = frozen.character().unwrap();
    frozen.set_input(Input { stick: Stick { x: 0, z: 127 }, ..Input::default() });
    until([&mut frozen, &mut other], |[_, other]| other.view().character(id).is_some_and(|it| it.position.z > 3.0));
    until([&mut other], |_| server.stats().disconnects == 1);
    let stood = other.view().character(id).unwrap().position;

    until([&mut frozen, &mut other], |[it, _]| it.disconnects() == 1 && *it.status() == Status::Playing);
    assert_eq!(frozen.character(), Some(id));
    // A view is smoothed, so it only comes near.
    assert!(frozen.view().character(id).unwrap().position.distance(stood) < 0.05);
    frozen.set_input(Input { stick: Stick { x: 0, z: -127 }, ..Input::default() });
    until([&mut frozen, &mut other], |[_, other]| other.view().character(id).unwrap().position.z < 0.0);
    assert_eq!((server.stats().players, server.stats().desyncs), (2, 0));
}

#[test]
fn a_client_comes_back_after_its_network_was_down() {
    let server = server(|config| config.limits.silence = SECOND);
    let mut session = enter(server.invite(), join());
    let id = session.character();
    session.set_link(Conditions::default().with_loss(1.0));
    until([&mut session], |[it]| *it.status() == Status::Reconnecting);
    assert_eq!((session.character(), session.view().characters.len()), (id, 1));
    session.set_link(Conditions::default());
    until([&mut session], |[it]| *it.status() == Status::Playing);
    assert_eq!((session.character(), session.disconnects()), (id, 1));
}

#[test]
fn only_the_players_own_secret_replaces_its_connection() {
    let server = server(|_| {});
    let mut old = enter(server.invite(), join());
    assert_eq!(refusal(server.invite(), Join { resume: Some("a guess".into()), ..join() }).0, Reason::SeatGone);
    let mut new = enter(server.invite(), Join { resume: old.resume_secret().cloned(), ..join() });
    until([&mut old, &mut new], |[old, _]| *old.status() == Status::Ended(Error::Closed(Farewell::Replaced)));
    assert_eq!(new.character(), old.character());
    drop(old);
    play_ticks([&mut new], 10);
    assert_eq!((new.view().characters.len(), server.stats().players), (1, 1));
}

#[test]
fn a_place_is_held_only_so_long() {
    let server = server(|config| (config.limits.silence, config.limits.reconnect) = (SECOND, SECOND / 2));
    let (mut late, mut other) = (enter(server.invite(), join()), enter(server.invite(), join()));
    until([&mut other], |[it]| server.stats().players == 1 && it.view().characters.len() == 1);
    until([&mut late], |[it]| matches!(it.status(), Status::Ended(_)));
    assert_eq!(late.status().to_string(), "the connection was lost: the server no longer holds this player's place");
}

#[test]
fn a_resume_file_serves_one_session_at_a_time_and_replaces_no_other_file() {
    let (server, folder) = (server(|_| {}), tempfile::tempdir().unwrap());
    let with_file = |name: &str| Join { resume_file: Some(folder.path().join(name)), ..join() };
    let (first, second) = (enter(server.invite(), with_file("a")), enter(server.invite(), with_file("a")));
    assert_ne!(first.character(), second.character());

    // A copy of the file is what a killed game leaves behind: the secret, and no lock.
    std::fs::copy(folder.path().join("a"), folder.path().join("b")).unwrap();
    let restarted = enter(server.invite(), with_file("b"));
    assert_eq!(restarted.character(), first.character());
    drop(restarted);
    eventually(|| server.stats().players == 1);
    assert_ne!(enter(server.invite(), with_file("b")).character(), first.character());

    std::fs::write(folder.path().join("notes"), "mine").unwrap();
    assert!(matches!(Session::join(server.invite(), with_file("notes")), Err(Error::System(_))));
    assert_eq!(std::fs::read_to_string(folder.path().join("notes")).unwrap(), "mine");
}
