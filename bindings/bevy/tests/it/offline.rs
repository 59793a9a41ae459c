use super::*;
use bevy_time::{Time, Virtual};
use hitstop_bevy::client::{Conditions, Offline, Pack, Player, Session};
use hitstop_bevy::sim::custom::{self, CustomRules};

fn player(character: &str) -> Player {
    Player { character: Some(character.into()), ..Player::default() }
}

/// A player and a dummy.
fn training(character: &str) -> Offline {
    let (players, bots) = (vec![player(character)], vec![Player { name: Some("Dummy".into()), ..player("brawler") }]);
    Offline { mode: Some("training".into()), players, bots, ..Offline::default() }
}

fn playing(options: Offline) -> Game {
    let mut game = Game::new();
    game.hitstop().play(Session::offline(options).unwrap());
    game.frames(1);
    game
}

#[test]
fn a_character_goes_and_faces_where_it_is_steered() {
    let mut game = playing(training("brawler"));
    let me = game.me();
    for way in [Vec3::X, Vec3::NEG_Z, Vec3::new(-0.6, 0.0, 0.8)] {
        game.controls().movement = way;
        game.frames(20);
        let before = game.of::<Transform>(me).translation;
        game.frames(2);
        let now = game.of::<Transform>(me);
        assert!(now.forward().dot(way) > 0.99 && (now.translation - before).normalize().dot(way) > 0.99, "{now:?}");
        assert!((*now * FROM_GLTF).local_z().dot(way) > 0.99, "a glTF model faces the same way");
        let clips: Vec<_> = game.of::<Character>(me).clips().map(|clip| (clip.name, clip.weight)).collect();
        assert_eq!(clips, [("run", 1.0)]);
    }
}

#[test]
fn what_hangs_on_a_bone_is_where_the_simulation_has_it() {
    let mut game = playing(training("pyro"));
    let me = game.me();
    let hand = game.of::<Character>(me).bone("hand_r").unwrap();
    assert_eq!(game.of::<Name>(hand).as_str(), "hand_r");
    let offset = Vec3::new(0.1, 0.2, 0.3);
    let torch = game.0.world_mut().spawn((Transform::from_translation(offset), ChildOf(hand))).id();
    game.controls().movement = Vec3::new(0.6, 0.0, -0.8);
    for frame in 0..40 {
        game.press(if frame == 15 { Buttons::SLOT_1 } else { Buttons::empty() });
        game.frames(1);
        let session = game.get::<Hitstop>().session().unwrap();
        let (view, rules) = (session.view().character(session.character().unwrap()).unwrap(), session.rules());
        let (_, pose) = rules[view.kind].body.bones.iter().zip(view.bones(rules)).find(|it| it.0 == "hand_r").unwrap();
        let expected = to_bevy(pose.position + pose.axes * sim::Vec3::from_array(offset.to_array()));
        assert!(game.of::<GlobalTransform>(torch).translation().abs_diff_eq(expected, 1e-4), "on frame {frame}");
    }
}

#[test]
fn a_hit_is_heard_once_at_150_ms_and_5_percent_loss() {
    let link = Conditions::round_trip(Duration::from_millis(150)).with_loss(0.05);
    let mut game = playing(Offline { link, ..training("brawler") });
    assert!((0..600).any(|_| (game.frames(1), game.approach()).1));
    game.frames(60);
    game.press(Buttons::SLOT_1);
    assert!((0..60).any(|_| (game.frames(1), !hits(&game.get::<Heard>().happened).is_empty()).1));
    assert_eq!(hits(&game.get::<Heard>().confirmed), [], "it is heard before the host confirms it");
    game.frames(120);
    let (me, other, heard) = (game.me(), game.other(), game.get::<Heard>());
    for events in [&heard.happened, &heard.confirmed] {
        assert_eq!(hits(events).iter().map(|it| (it.owner, it.victim)).collect::<Vec<_>>(), [(Some(me), Some(other))]);
    }
}

#[test]
fn a_wrong_prediction_is_cancelled() {
    let link = Conditions::round_trip(Duration::from_millis(300));
    let (players, bots) = (vec![Player::bot(9)], vec![Player::bot(9)]);
    let mut game = playing(Offline { link, players, bots, ..training("brawler") });
    assert!((0..3600).any(|_| (game.frames(1), !game.get::<Heard>().cancelled.is_empty()).1));
    let heard = game.get::<Heard>();
    let count =
        |events: &[MatchEvent]| events.iter().filter(|it| it.event.key() == heard.cancelled[0].event.key()).count();
    assert_eq!([count(&heard.happened), count(&heard.confirmed)], [1, 0]);
}

#[test]
fn a_projectile_is_one_entity_from_launch_to_end() {
    let mut game = playing(training("pyro"));
    game.frames(30);
    game.press(Buttons::SLOT_2);
    let mut path = Vec::new();
    for _ in 0..300 {
        game.frames(1);
        for entity in game.all::<With<Projectile>>() {
            assert_eq!(game.of::<Projectile>(entity).name(), "fireball");
            path.push((entity, *game.of::<Transform>(entity)));
        }
    }
    let ((entity, first), (_, last)) = (path[0], path[path.len() - 1]);
    assert!(path.iter().all(|it| it.0 == entity));
    assert!(first.forward().dot((last.translation - first.translation).normalize()) > 0.99);
    assert_eq!(game.all::<With<Projectile>>(), []);
}

#[test]
fn the_match_state_has_the_phase_the_timer_and_the_stocks() {
    let mut game = playing(Offline { mode: Some("arena".into()), ..training("brawler") });
    game.frames(60);
    let (me, other, state) = (game.me(), game.other(), game.get::<MatchState>());
    assert_eq!((state.phase.as_str(), state.seconds_left.map(f32::round)), ("countdown", Some(2.0)));
    assert_eq!(state.stocks, [(me, 3), (other, 3)]);
    assert_eq!(game.of::<PlayerName>(other).0, "Dummy");
    game.frames(150);
    assert_eq!(game.get::<MatchState>().phase, "fight");
}

#[test]
fn another_match_gets_new_entities_and_leaving_despawns_them() {
    let mut game = playing(training("brawler"));
    let first = game.me();
    game.hitstop().play(Session::offline(training("brawler")).unwrap());
    game.frames(1);
    let second = game.me();
    assert!(second != first && game.all::<With<Character>>().len() == 2);
    game.0.world_mut().despawn(second);
    game.frames(1);
    assert_eq!(game.all::<With<Character>>().len(), 2, "one that the game despawns comes back");
    game.hitstop().leave();
    game.frames(1);
    assert_eq!(game.all::<With<Transform>>(), []);
    assert_eq!((game.status(), game.get::<MatchState>()), (None, &MatchState::default()));
}

#[test]
fn each_local_player_has_its_own_controls_and_a_press_plays_once() {
    let mut game = playing(Offline { players: vec![Player::default(); 2], ..training("brawler") });
    game.0.insert_resource(OtherControls(vec![Controls { pressed: Buttons::JUMP, ..Controls::default() }]));
    game.frames(60);
    let jumps = game.get::<Heard>().confirmed.iter().filter(|it| matches!(it.event.kind, EventKind::Jumped { .. }));
    assert_eq!(jumps.map(|it| *game.of(it.owner.unwrap())).collect::<Vec<LocalPlayer>>(), [LocalPlayer(1)]);
}

#[test]
fn bevys_clock_slows_and_pauses_an_offline_match() {
    let mut game = playing(training("brawler"));
    game.frames(60);
    let tick = |game: &Game| game.get::<Hitstop>().session().unwrap().view().tick;
    for (speed, ticks) in [(1.0, 39..=41), (0.25, 9..=11), (0.0, 0..=0)] {
        game.0.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(speed);
        let before = tick(&game);
        game.frames(40);
        assert!(ticks.contains(&tick(&game).since(before)), "at {speed}");
    }
}

#[test]
fn a_game_brings_its_own_rules_and_reads_their_state() {
    struct Clock;
    impl CustomRules for Clock {
        const NAME: &str = "clock";
        const VERSION: u32 = 1;
        type State = u32;

        fn new(_: &mut custom::Setup) -> Result<Self, String> {
            Ok(Self)
        }

        fn after_tick(&self, ticks: &mut u32, _: &mut custom::Game) {
            *ticks += 1;
        }
    }
    let pack = Pack::from_files([
        ("pack.toml", "format = 1\ndefault_characters = true"),
        ("arenas/yard.toml", "floor = true\nspawns = [[-3, 0, 0], [3, 0, 0]]"),
        ("modes/timed.toml", "extends = 'arena'\ncustom_rules = 'clock'"),
    ]);
    let (pack, mode) = (Some(pack.unwrap().with_rules::<Clock>()), Some("timed".into()));
    let mut game = playing(Offline { pack, mode, ..Offline::default() });
    game.frames(30);
    let tick = game.get::<Hitstop>().session().unwrap().view().tick;
    assert!(tick.0 >= 30 && game.get::<Hitstop>().state::<Clock>() == Some(tick.0));
    assert_eq!(playing(training("brawler")).get::<Hitstop>().state::<Clock>(), None);
}
