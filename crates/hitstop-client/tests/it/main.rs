//! Offline sessions. Online ones are tested against the real server, in `hitstop-server`.

use hitstop_client::{Buttons, Certainty, CharacterId, Conditions, Director, EventKind, Host, Input, Offline, Played};
use hitstop_client::{Player, Session, Status, Stick};
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);

fn training(players: usize, bots: Vec<Player>) -> Session {
    let players = vec![Player::default(); players];
    Session::offline(Offline { mode: Some("training".into()), players, bots, ..Offline::default() }).unwrap()
}

fn jump() -> Input {
    Input { pressed: Buttons::JUMP, ..Input::default() }
}

fn confirmed_jumpers(session: &mut Session) -> Vec<CharacterId> {
    let notices = std::iter::from_fn(|| session.poll_event()).filter(|notice| notice.status == Certainty::Confirmed);
    notices
        .filter(|it| matches!(it.event.kind, EventKind::Jumped { .. }))
        .filter_map(|it| it.event.source.owner)
        .collect()
}

#[test]
fn an_offline_session_is_playing_at_once_and_can_move_between_threads() {
    let named = Player { name: Some("Dummy".into()), ..Player::default() };
    let session = std::thread::spawn(|| training(2, vec![Player::bot(3), named])).join().unwrap();
    assert_eq!((session.status(), session.view().characters.len()), (&Status::Playing, 4));
    assert_eq!(session.name(session.view().characters[3].id), Some("Dummy"));
    assert!(session.player_character(1).is_some() && session.player_character(2).is_none());
}

#[test]
fn each_local_player_drives_its_own_character() {
    let mut session = training(2, Vec::new());
    session.set_player_input(1, jump());
    session.set_player_input(2, jump());
    session.advance(SECOND, &mut ());
    assert_eq!(confirmed_jumpers(&mut session), [session.player_character(1).unwrap()]);
}

#[test]
fn a_paused_session_moves_one_tick_per_step() {
    let mut session = training(1, Vec::new());
    session.advance(SECOND, &mut ());
    session.set_paused(true);
    session.update();
    let before = session.view().clone();
    std::thread::sleep(SECOND / 20);
    session.update();
    assert_eq!(session.view(), &before);
    session.step(&mut ());
    for _ in 0..200 {
        let tick = session.view().tick;
        session.step(&mut ());
        assert_eq!(session.view().tick, tick + 1);
    }
}

#[test]
fn a_director_drives_a_dummy_on_every_tick() {
    struct Hopper(CharacterId, u32);
    impl Director for Hopper {
        fn before_tick(&mut self, host: &mut Host) {
            host.set_input(self.0, if self.1 == 7 { jump() } else { Input::default() });
        }
        fn after_tick(&mut self, played: Played) {
            let input = played.inputs.players.iter().find(|(id, _)| *id == self.0).unwrap().1;
            assert_eq!(input.pressed.contains(Buttons::JUMP), self.1 == 7);
            self.1 += 1;
        }
    }
    let mut session = training(1, vec![Player::default()]);
    let mut hopper = Hopper(session.view().characters[1].id, 0);
    session.advance(SECOND, &mut hopper);
    assert_eq!((hopper.1, confirmed_jumpers(&mut session)), (60, vec![hopper.0]));
}

#[test]
fn the_link_can_be_made_worse_while_playing() {
    let mut session = training(1, vec![Player::bot(9)]);
    session.set_input(Input { stick: Stick { x: 20, z: 0 }, ..Input::default() });
    session.advance(SECOND, &mut ());
    assert!(session.stats().ping < SECOND / 25, "{:?}", session.stats());
    session.set_link(Conditions::round_trip(SECOND / 5).with_loss(0.05));
    session.advance(10 * SECOND, &mut ());
    let stats = session.stats();
    assert!(stats.ping > SECOND / 6 && stats.rollbacks > 0 && stats.desyncs == 0, "{stats:?}");
}

#[test]
fn the_same_seed_gives_the_same_match_to_a_spectator() {
    let watch = |seed| {
        let options = Offline { players: Vec::new(), bots: vec![Player::bot(5); 2], seed, ..Offline::default() };
        let mut session = Session::offline(options).unwrap();
        session.advance(10 * SECOND, &mut ());
        assert_eq!(session.character(), None);
        session.view().clone()
    };
    assert!(watch(1) == watch(1) && watch(1) != watch(2));
}

#[test]
fn what_cannot_be_played_is_refused_with_the_cause() {
    let wizard = Player { character: Some("wizard".into()), ..Player::default() };
    for (options, cause) in [
        (Offline { mode: Some("golf".into()), ..Offline::default() }, "golf"),
        (Offline { players: vec![wizard], ..Offline::default() }, "brawler"),
        (Offline { bots: vec![Player::bot(10)], ..Offline::default() }, "from 1 to 9"),
        (Offline { mode: Some("duel".into()), bots: vec![Player::bot(1); 2], ..Offline::default() }, "holds 2 players"),
    ] {
        let message = Session::offline(options).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
