use super::*;
use crate::controls::{Action, Layout, Pad};
use KeyCode::*;

#[test]
fn the_menu_starts_and_leaves_every_mode() {
    let pack = Pack::embedded();
    let mut player = Player::new(options(pack.clone(), Start::Menu, &pack.modes()[0].name));
    player.frame_s = 0.2;
    for mode in pack.modes() {
        player.tap(&[Enter]);
        assert_eq!((player.page(), &player.app.game.rules().mode.name), (None, &mode.name));
        player.frames(40);
        assert_eq!(player.app.characters().iter().filter(|character| character.local).count(), 1);
        player.tap(&[Escape, ArrowUp, ArrowUp, Enter]);
        assert_eq!(player.page(), Some(&Page::Main));
        player.tap(&[ArrowDown, ArrowRight, ArrowUp]);
    }
    assert_eq!(player.app.lines, [""; 0]);
}

#[test]
fn a_gamepad_works_the_menu() {
    let mut player = Player::new(options(yard(), Start::Menu, "arena"));
    for (control, page) in [(Pad::South, None), (Pad::East, None), (Pad::Start, Some(&Page::Pause)), (Pad::East, None)]
    {
        [1.0, 0.0].into_iter().for_each(|value| player.app.controls.set(Device::Pad(0), Button::Pad(control), value));
        player.frames(1);
        assert_eq!(player.page(), page);
    }
}

#[test]
fn a_key_that_is_rebound_in_the_menu_works_now_and_in_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let options =
        Options { settings: Some(folder.path().join("settings.toml")), ..options(yard(), Start::Alone, "training") };
    let mut player = Player::new(options.clone());
    player.tap(&[Escape, ArrowUp, ArrowUp, ArrowUp, Enter, Enter]);
    player.tap(&[ArrowDown; 5]);
    player.tap(&[Enter]);
    assert_eq!(player.page(), Some(&Page::Keys(Layout::Open, Some(Action::Jump))));
    player.tap(&[KeyZ, Escape, Escape, Escape]);
    for mut player in [player, Player::new(options)] {
        player.tap(&[Space]);
        assert!(player.character(0).grounded);
        player.tap(&[KeyZ]);
        assert!(player.character(0).velocity.y > 0.0);
    }
}

#[test]
fn settings_that_cannot_be_read_are_reported_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    std::fs::write(&path, "volume = loud").unwrap();
    let mut player = Player::new(Options { settings: Some(path.clone()), ..options(yard(), Start::Menu, "arena") });
    player.tap(&[F11]);
    assert!(player.app.warnings[0].0.contains("settings.toml is not used"));
    assert_eq!(std::fs::read_to_string(path).unwrap(), "volume = loud");
}
