use hitstop_client::{Error, Invite, Join, Pack, Player, Reason, Session, Status};
use hitstop_join::http::Request;
use hitstop_server::{Config, Secret, Server};
use std::io::Read;
use std::time::{Duration, Instant};

/// Only a test that is about to fail waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

const BOXER: &str = r#"
slots.1 = "jab"
[moves.jab]
stages = [
    { length = 18, chains = "on_press", hitboxes = { frames = "4-6", offset = [0, 1.2, 0.8], radius = 0.6, damage = 10 } },
    { length = 18, hitboxes = { frames = "4-6", offset = [0, 1.2, 0.8], radius = 0.6, damage = 15 } },
]
"#;

const SPARRING: &str = r#"
order = -1
min_players = 1
max_players = 4
health = 100
lives = { stocks = false, respawn = 30, invulnerable = 0 }
[phases.spar]
"#;

const BOUT: &str = r#"
max_players = 2
health = 100
lives = { stocks = false, respawn = 30, invulnerable = 0 }
[phases.waiting]
harmless = true
exits = { when = "enough_players", to = "fight" }
[phases.fight]
length = "2s"
on_enter = "reset_match"
exits = { when = "too_few_players", to = "waiting" }
next = "results"
[phases.results]
length = "3s"
harmless = true
on_enter = "end_match_by_score"
next = "waiting"
"#;

/// One boxer, an endless mode `sparring` for four, and a mode `bout` for two that lasts two seconds.
pub(crate) fn pack() -> Pack {
    let yard = "floor = { size = [400, 400] }\nspawns = [[-2, 0, 0], [2, 0, 0], [0, 0, 3], [0, 0, -3]]";
    Pack::from_files([
        ("pack.toml", "format = 1"),
        ("characters/boxer.toml", BOXER),
        ("arenas/yard.toml", yard),
        ("modes/sparring.toml", SPARRING),
        ("modes/bout.toml", BOUT),
    ])
    .unwrap()
}

/// A busy test machine must not look like an overloaded server.
pub(crate) fn config() -> Config {
    let listen = "127.0.0.1:0".parse().unwrap();
    let mut config = Config { listen, pack: Some(pack()), mode: Some("sparring".into()), ..Config::default() };
    config.limits.load = 1.0;
    config
}

pub(crate) fn server(change: impl FnOnce(&mut Config)) -> Server {
    let mut config = config();
    change(&mut config);
    Server::start(config).unwrap()
}

pub(crate) fn join() -> Join {
    Join { pack: Some(pack()), ..Join::default() }
}

pub(crate) fn in_room(room: &str) -> Join {
    Join { room: Some(room.into()), ..join() }
}

pub(crate) fn as_bot(join: Join) -> Join {
    Join { player: Player::bot(7), ..join }
}

pub(crate) fn named(name: &str) -> Join {
    Join { player: Player { name: Some(name.into()), ..Player::default() }, ..join() }
}

/// A session that is playing, with its character in view.
pub(crate) fn enter(invite: &Invite, join: Join) -> Session {
    let mut session = Session::join(invite, join).unwrap();
    until([&mut session], |[it]| {
        *it.status() == Status::Playing && it.character().is_none_or(|me| it.view().character(me).is_some())
    });
    session
}

#[track_caller]
pub(crate) fn refusal(invite: &Invite, join: Join) -> (Reason, String) {
    match Session::join(invite, join).err() {
        Some(Error::Refused { reason, message }) => (reason, message),
        other => panic!("expected a refusal, got {other:?}"),
    }
}

/// Keeps sessions up to date until something holds of them.
#[track_caller]
pub(crate) fn until<const N: usize>(
    mut sessions: [&mut Session; N],
    mut holds: impl FnMut(&mut [&mut Session; N]) -> bool,
) {
    let start = Instant::now();
    loop {
        sessions.iter_mut().for_each(|session| session.update());
        if holds(&mut sessions) {
            return;
        }
        assert!(start.elapsed() < PATIENCE, "it never held: {:?}", sessions.each_ref().map(|it| it.status()));
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    until([], |_| holds());
}

/// Plays until the server has confirmed this many more ticks to each session.
#[track_caller]
pub(crate) fn play_ticks<const N: usize>(sessions: [&mut Session; N], ticks: i32) {
    let starts = sessions.each_ref().map(|session| session.confirmed_tick().unwrap());
    until(sessions, |all| {
        all.iter().zip(starts).all(|(it, start)| it.confirmed_tick().is_some_and(|now| now.since(start) >= ticks))
    });
}

pub(crate) fn http(invite: &Invite, method: &str, path: &str, bearer: Option<&Secret>, body: &str) -> (u16, String) {
    let mut response = Request { method, path, bearer, body: body.as_bytes() }.send(invite).unwrap();
    let mut text = String::new();
    response.body.read_to_string(&mut text).unwrap();
    (response.status, text)
}

pub(crate) fn get(invite: &Invite, path: &str) -> (u16, String) {
    http(invite, "GET", path, None, "")
}
