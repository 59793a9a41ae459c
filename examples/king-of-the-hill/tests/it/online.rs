//! Over a bad link, over real sockets, and from a replay.

use crate::{rules, varied};
use hitstop::Pack;
use hitstop::sim::rules::KindId;
use hitstop::sim::{Event, EventKind};
use hitstop_client::{Certainty, Conditions, Crowd, Join, Offline, Player, Session};
use hitstop_net::{Host, LocalMatch, Trial};
use hitstop_replay::{Recorder, Replay, Setting};
use hitstop_server::{Config, Server};
use king_of_the_hill::{KingOfTheHill, pack};
use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

const AREA: &str = "sync = 'area'\narea.view_distance = 80";

fn bad_link() -> Conditions {
    Conditions::round_trip(Duration::from_millis(150)).with_loss(0.05)
}

#[test]
fn at_150_ms_and_5_percent_loss_nothing_desyncs_and_the_replay_verifies() {
    for pack in [pack(), varied(AREA)] {
        let (rules, folder) = (rules(&pack), tempfile::tempdir().unwrap());
        let trial = Trial { players: 4, ticks: 60 * 190, conditions: bad_link(), ..Trial::new(&rules) };
        let ((file, path), mut host) = (hitstop_replay::create_in(folder.path()).unwrap(), trial.host(rules.clone()));
        let mut recorder =
            Recorder::start(&mut host, Setting { waits: true, ..Setting::default() }, || Ok(file)).unwrap();
        let mut states = Vec::new();
        let report = trial.run_on(host, |played| {
            states.push(played.world.custom_state().to_vec());
            recorder.record(played, |_| None).unwrap();
        });
        let report = report.unwrap();
        recorder.close().unwrap().unwrap().wait(Duration::MAX).unwrap();
        assert_eq!((report.desyncs, report.disconnects), (Vec::new(), 0));
        assert!(report.matches > 0 && report.hits > 50 && report.clients.iter().all(|client| client.rollbacks > 50));

        let mut replay = Replay::open(&path).unwrap();
        let verified = replay.verify(&rules).unwrap();
        assert!(verified.is_exact() && verified.same_pack && verified.hash == report.hash, "{verified:?}");
        assert_eq!(replay.header().custom_rules, "king-of-the-hill v1");
        for tick in (0..states.len()).rev().step_by(97) {
            assert_eq!(replay.seek(tick as u32).unwrap().custom_state(), states[tick]);
        }
    }
}

#[test]
fn under_either_sync_a_late_joiner_gets_the_state_and_each_cue_is_confirmed_once() {
    for pack in [pack(), varied(AREA)] {
        let rules = rules(&pack);
        let is_crowning = |it: &Event| matches!(it.kind, EventKind::Cue { cue, .. } if rules[cue] == "heal");
        let mut game = LocalMatch::new(Host::new(rules.clone(), 1), 1);
        for client in 0..2 {
            game.join(KindId(0), None, bad_link()).unwrap();
            game.set_bot(client, Some(5));
        }
        let (mut given, mut notices) = (Vec::new(), Vec::new());
        for second in 0..45 {
            if second == 20 {
                game.connect(None, bad_link()).unwrap();
            }
            // The state comes to rest once both have walked off the hill, or both stand on it.
            if second == 30 {
                (0..2).for_each(|client| game.set_player(client, |_, _| Default::default()));
            }
            game.advance(Duration::from_secs(1), |played| {
                given.extend(played.events.iter().filter(|it| is_crowning(it)).map(Event::key));
            });
            notices.extend(std::iter::from_fn(|| game.client_mut(0).poll_event()).filter(|it| is_crowning(&it.event)));
        }
        let with = |status| notices.iter().filter(move |notice| notice.status == status);
        assert!(given.len() > 3);
        assert_eq!(with(Certainty::Confirmed).map(|it| it.event.key()).collect::<Vec<_>>(), given);
        assert_eq!(notices.iter().filter(|it| it.first).count(), given.len() + with(Certainty::Cancelled).count());
        assert_eq!(with(Certainty::Predicted).count() > 0, rules.mode.area().is_none());

        let truth = game.host_mut().view().state::<KingOfTheHill>(&rules).unwrap();
        assert!(truth.points().any(|(_, points)| points > 2));
        for client in 0..3 {
            let seen = game.client_mut(client).exact_view().state::<KingOfTheHill>(&rules).unwrap();
            assert_eq!((seen.spot, seen.king), (truth.spot, truth.king));
            assert!(seen.points().zip(truth.points()).all(|(a, b)| a.0 == b.0 && a.1.abs_diff(b.1) <= 1));
            assert_eq!(seen.points().count(), 2);
        }
    }
}

#[test]
fn an_offline_session_plays_it() {
    let bots = vec![Player::bot(5)];
    let mut session = Session::offline(Offline { pack: Some(pack()), bots, ..Offline::default() }).unwrap();
    (0..50).for_each(|_| session.advance(Duration::from_millis(200), &mut ()));
    let hill = session.view().state::<KingOfTheHill>(session.rules());
    assert!(hill.unwrap().points().any(|(_, points)| points > 0));
}

#[test]
fn over_sockets_it_plays_at_150_ms_and_5_percent_loss_and_a_client_without_the_rules_is_told() {
    let listen = (Ipv4Addr::LOCALHOST, 0).into();
    let server = Server::start(Config { listen, pack: Some(pack()), ..Config::default() }).unwrap();
    let refusal = |pack| Session::join(server.invite(), Join { pack, ..Join::default() }).err().unwrap().to_string();
    let stock = refusal(None);
    assert!(stock.contains("custom rules king-of-the-hill v1, and this game has none"), "{stock}");
    let newer = refusal(Some(pack().with_rules::<crate::planted::Planted<0>>()));
    assert!(newer.contains("v1, and this game has king-of-the-hill v2"), "{newer}");

    // The second has the rules but other files, and downloads the server's.
    let join = |pack| Join { pack: Some(pack), player: Player::bot(6), link: bad_link(), ..Join::default() };
    let mut crowd = Crowd::default();
    crowd.join(server.invite(), [pack(), Pack::embedded().with_rules::<KingOfTheHill>()].map(join)).unwrap();
    (0..2).for_each(|index| crowd.session_mut(index).unwrap().set_headless(false));
    let has_score = |session: &Session| session.view().board(session.rules()).scores().any(|score| score.points > 0);
    let start = Instant::now();
    while !(crowd.sessions().all(has_score) && crowd.tally().hits > 0) {
        assert!(start.elapsed() < Duration::from_secs(120) && crowd.failure().is_none(), "{:?}", crowd.failure());
        crowd.run(Duration::from_millis(200), |_, _, _| {});
    }
    let tally = crowd.tally();
    assert!(tally.desyncs == 0 && tally.rollbacks > 0 && tally.rooms == 1, "{tally:?}");
}
