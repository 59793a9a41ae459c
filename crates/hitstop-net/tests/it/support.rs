//! Matches to test with.

use hitstop_net::{Conditions, Host, LocalMatch, Notice};
use hitstop_pack::Pack;
use hitstop_sim::rules::{KindId, Spawn};
use hitstop_sim::{Aim, Buttons, CharacterId, Command, Input, Rules, Vec2, Vec3};
use std::sync::Arc;
use std::time::Duration;

pub(crate) const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub(crate) fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub(crate) fn link(round_trip_ms: u64, loss: f32) -> Conditions {
    Conditions::round_trip(ms(round_trip_ms)).with_loss(loss)
}

pub(crate) fn default_rules(mode: &str) -> Arc<Rules> {
    Arc::new(Pack::embedded().compile(mode, None).unwrap())
}

/// A fight without end on flat ground. Slot 1 is a jab, 2 a brief cue, and 3 a slow projectile.
pub(crate) fn plain_rules() -> Arc<Rules> {
    let character = "slots = { 1 = 'jab', 2 = 'blink', 3 = 'ball' }
        moves.jab = { length = 12, hitboxes = { frames = '4-5', offset = [0, 1.1, 0.8], damage = 3, fixed.stun = 5 } }
        moves.blink = { length = 2, events.cue = 'blink' }
        moves.ball = { length = 9, events = { frame = 2, projectile = 'ball', offset = [0, 5, 0] } }
        projectiles.ball = { speed = 6, life = '2s' }";
    let files = [
        ("pack.toml", "format = 1"),
        ("characters/a.toml", character),
        ("arenas/flat.toml", "floor = true\nspawns = [[-0.6, 0, 0], [0.6, 0, 0]]"),
        ("modes/test.toml", "extends = 'training'"),
    ];
    Arc::new(Pack::from_files(files).unwrap().compile("test", None).unwrap())
}

/// The default pack's mode, with `mode` laid over it, in an arena of its own.
pub(crate) fn rules_in(base: &str, mode: &str, arena: &str) -> Arc<Rules> {
    let (default, mode) = (Pack::embedded(), format!("extends = '{base}'\n{mode}"));
    let own = [("modes/test.toml", mode.as_bytes()), ("arenas/test.toml", arena.as_bytes())];
    let rules = Pack::from_files(default.files().chain(own)).and_then(|pack| pack.compile("test", Some("test")));
    Arc::new(rules.unwrap_or_else(|errors| panic!("{errors}")))
}

pub(crate) fn place(game: &mut LocalMatch, id: CharacterId, position: [f32; 3]) {
    game.host_mut().command(Command::Place(id, Spawn { position: position.into(), facing: Vec2::X })).unwrap();
}

/// A match whose clients have joined and found their pace.
pub(crate) fn settled(rules: Arc<Rules>, clients: usize, conditions: Conditions) -> LocalMatch {
    let mut game = LocalMatch::new(Host::new(rules, 1), 1);
    (0..clients).for_each(|_| _ = game.join(KindId(0), None, conditions).unwrap());
    assert!(game.settle(|_| {}));
    game.advance(ms(3000), |_| {});
    (0..clients).for_each(|client| _ = notices(&mut game, client));
    game
}

pub(crate) fn notices(game: &mut LocalMatch, client: usize) -> Vec<Notice> {
    std::iter::from_fn(|| game.client_mut(client).poll_event()).collect()
}

/// A press that is over at once, aimed along +X.
pub(crate) fn tap(pressed: Buttons) -> Input {
    Input { pressed, aim: Aim::along(Vec3::X), ..Input::default() }
}
