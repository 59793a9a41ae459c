use super::*;
use hitstop_bevy::client::{Conditions, Error, Invite, Join, Player};
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

/// `hitstop serve`, from `HITSTOP_BIN` or else the repository's debug build.
struct Server(Child);

impl Server {
    fn start() -> (Self, Invite) {
        let built = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/debug/hitstop");
        let mut command = Command::new(std::env::var_os("HITSTOP_BIN").unwrap_or(built.into()));
        command.args("serve --json --mode training --port 0 --max-load 1 --log off".split(' ')).stdout(Stdio::piped());
        let mut server = Self(command.spawn().expect("build hitstop first, or set HITSTOP_BIN"));
        let line = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let serving: serde_json::Value = serde_json::from_str(&line).unwrap();
        (server, serving["invite"].as_str().unwrap().parse().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

fn play_until<const N: usize>(games: &mut [Game; N], what: &str, mut done: impl FnMut(&mut [Game; N]) -> bool) {
    let started = Instant::now();
    while !done(games) {
        assert!(started.elapsed() < Duration::from_secs(60), "{what} never came: {:?}", games[0].status());
        games.iter_mut().for_each(|game| game.frames(1));
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn play_ticks<const N: usize>(games: &mut [Game; N], ticks: i32) {
    let tick = |game: &Game| game.get::<Hitstop>().session().unwrap().confirmed_tick().unwrap();
    let from = tick(&games[0]);
    play_until(games, "the tick", |games| games.iter().all(|game| tick(game).since(from) >= ticks));
}

#[test]
fn an_app_joins_a_real_server_lands_a_hit_and_hears_of_it_once() {
    let (_server, invite) = Server::start();
    let mut games = ["Attacker", "Victim"].map(|name| {
        let (mut game, player) = (Game::new(), Player { name: Some(name.into()), ..Player::default() });
        let link = Conditions::round_trip(Duration::from_millis(60));
        game.hitstop().join(invite.clone(), Join { room: Some("bevy".into()), player, link, ..Join::default() });
        game
    });
    play_until(&mut games, "both names", |games| games.iter_mut().all(|it| it.all::<With<PlayerName>>().len() == 2));
    play_ticks(&mut games, 60);
    play_until(&mut games, "reach", |[attacker, _]| attacker.approach());
    play_ticks(&mut games, 30);
    games[0].press(Buttons::SLOT_1);
    play_until(&mut games, "the hit", |games| games.iter().all(|it| !hits(&it.get::<Heard>().confirmed).is_empty()));
    play_ticks(&mut games, 60);

    for game in &games {
        let heard = game.get::<Heard>();
        let [hit] = hits(&heard.confirmed)[..] else { panic!("{:?}", hits(&heard.confirmed)) };
        // A machine that stalls can make a prediction wrong, which is then taken back.
        assert_eq!(hits(&heard.happened).len(), 1 + hits(&heard.cancelled).len());
        let names = [hit.owner, hit.victim].map(|entity| game.of::<PlayerName>(entity.unwrap()).0.as_str());
        assert_eq!(names, ["Attacker", "Victim"]);
        let damage = game.of::<Character>(hit.victim.unwrap()).damage;
        assert!(
            damage.get() > 0.0 && matches!(hit.event.kind, EventKind::Hit { damage: dealt, .. } if dealt == damage)
        );
    }

    games[1].hitstop().leave();
    play_until(&mut games, "the despawn", |[attacker, _]| attacker.all::<With<Character>>().len() == 1);
}

#[test]
fn frames_go_on_while_a_server_is_silent_and_the_failure_is_a_value() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut games = [Game::new()];
    games[0].hitstop().join(silent.local_addr().unwrap().to_string().parse().unwrap(), Join::default());
    let request = silent.accept().unwrap();
    games[0].frames(10);
    assert_eq!(games[0].status(), Some(&Status::Connecting));
    drop((request, silent));
    play_until(&mut games, "the end", |[game]| game.status() != Some(&Status::Connecting));
    assert!(matches!(games[0].status(), Some(Status::Ended(Error::Unreachable(_)))), "{:?}", games[0].status());
}
