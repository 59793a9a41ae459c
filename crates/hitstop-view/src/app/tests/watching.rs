//! A match that the window records, watched in the window.

use super::{Player, YARD, options, yard};
use crate::picture::Finish;
use crate::{Options, Start};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use hitstop_pack::Pack;
use hitstop_replay::Replay;
use hitstop_sim::Side;
use hitstop_sim::custom::{self, Board, CustomRules};
use std::path::PathBuf;

struct Recorded {
    file: PathBuf,
    replay: Replay,
    _folder: tempfile::TempDir,
}

/// Fifteen seconds of a duel.
fn record(pack: Pack) -> Recorded {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), options(pack.clone(), Start::Alone, "duel"));
    (options.setup.record, options.setup.autoplay) = (Some(folder.path().into()), Some(7));
    options.setup.name = Some("Left".into());
    let mut player = Player::new(options);
    player.frame_s = 0.25;
    player.frames(60);
    drop(player);
    let files: Vec<_> = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    let [file] = files.try_into().unwrap();
    let mut replay = Replay::open(&file).unwrap();
    assert!(replay.is_closed() && replay.verify(&pack.compile("duel", None).unwrap()).unwrap().is_exact());
    assert_eq!(replay.name(1), Some("Left"));
    Recorded { file, replay, _folder: folder }
}

fn watch(recorded: &Recorded, pack: Pack, tick: u32) -> Player {
    let start = Start::Watch { file: recorded.file.clone(), tick: Some(tick) };
    Player::new(Options { verbose: true, ..options(pack, start, "duel") })
}

impl Player {
    /// Plays a frame with these events, and gives what it logged.
    fn send(&mut self, events: Vec<Event>) -> Vec<String> {
        self.frame(events);
        std::mem::take(&mut self.app.lines)
    }

    fn key(&mut self, key: Key) -> Vec<String> {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        self.send([true, false].map(event).into())
    }

    fn click_at(&mut self, pos: Pos2) -> Vec<String> {
        let event =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        self.send(vec![Event::PointerMoved(pos), event(true), event(false)])
    }
}

#[test]
fn a_replay_can_be_stepped_skipped_and_scrubbed() {
    let recorded = record(yard());
    let (mut watcher, last) = (watch(&recorded, yard(), 100), recorded.replay.ticks() - 1);
    for (key, tick) in [(Key::Period, 101), (Key::ArrowRight, 401), (Key::Comma, 400), (Key::End, last), (Key::Home, 0)]
    {
        assert_eq!(watcher.key(key)[0], format!("paused on tick {tick}"));
    }
    assert_eq!(watcher.click_at(pos2(640.0, 695.0))[0], format!("paused on tick {}", last / 2));
    watcher.key(Key::ArrowUp);
    watcher.key(Key::Space);
    watcher.frames(9);
    assert_eq!(watcher.key(Key::Space)[0], format!("paused on tick {}", last / 2 + 20));
}

#[test]
fn a_click_on_a_mark_goes_back_to_that_hit_and_explains_it() {
    let mut recorded = record(yard());
    let mut watcher = watch(&recorded, yard(), 0);
    let found = watcher.key(Key::N);
    let tick = found[0].rsplit(' ').next().unwrap().parse().unwrap();
    let hit = recorded.replay.seek(tick).unwrap().explanations().find(|it| it.landed).unwrap();
    assert!(found.contains(&hit.sentence) && hit.sentence.contains("Left"), "{found:?}");
    (0..5).for_each(|_| _ = watcher.key(Key::Period));
    let at = watcher.app.picture.eye.project(hit.point, 1280.0 / 720.0).unwrap();
    assert_eq!(watcher.click_at(pos2(at.x * 1280.0, at.y * 720.0)), [found[0].clone(), hit.sentence]);
}

#[test]
fn without_its_pack_a_replay_is_drawn_as_capsules() {
    let mut recorded = record(Pack::embedded());
    let hurtboxes: usize = recorded.replay.seek(30).unwrap().characters().map(|it| it.hurtboxes().count()).sum();
    let figures = |pack| {
        let items = watch(&recorded, pack, 30).app.picture.items;
        items.iter().filter(|item| matches!(item.finish, Finish::Figure { .. })).count()
    };
    assert_eq!(figures(yard()), hurtboxes);
    assert!((2..hurtboxes).contains(&figures(Pack::embedded())));
    let says_why = |pack| watch(&recorded, pack, 30).frame(Vec::new()).iter().any(|text| text.contains("--pack"));
    assert!(says_why(yard()) && !says_why(Pack::embedded()));
}

#[test]
fn the_camera_of_a_replay_flies_free_and_comes_back() {
    let mut watcher = watch(&record(yard()), yard(), 30);
    let start = watcher.app.picture.eye.focus;
    watcher.send(vec![Event::Key {
        key: Key::E,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    }]);
    watcher.frames(30);
    watcher.key(Key::E);
    watcher.frames(60);
    assert!(watcher.app.picture.eye.focus.y > start.y + 2.0);
    watcher.key(Key::F);
    watcher.frames(120);
    assert!((watcher.app.picture.eye.focus.y - start.y).abs() < 0.1);
}

/// Its title has no capitals of the window's own, so it is drawn as text.
struct Tally;

impl CustomRules for Tally {
    const NAME: &str = "tally";
    const VERSION: u32 = 1;
    type State = u32;

    fn new(_: &mut custom::Setup) -> Result<Self, String> {
        Ok(Self)
    }

    fn show(&self, _: &u32, board: &mut Board) {
        board.title = "счёт";
        board.add_score(Side::Team(1), 3);
    }
}

#[test]
fn a_replay_shows_the_scores_of_custom_rules() {
    let mode = ("modes/duel.toml", "extends = 'duel'\ncustom_rules = 'tally'");
    let pack = Pack::from_files(YARD.into_iter().chain([mode])).unwrap().with_rules::<Tally>();
    let recorded = record(pack.clone());
    let shows_scores = |pack| watch(&recorded, pack, 30).frame(Vec::new()).contains(&"счёт".into());
    assert!(shows_scores(pack) && !shows_scores(yard()));
}
