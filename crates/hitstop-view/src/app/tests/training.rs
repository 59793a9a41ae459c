use super::*;
use KeyCode::*;

fn advantage(player: &Player) -> Option<i32> {
    player.app.game.training.as_ref().unwrap().meter.advantage()
}

#[test]
fn the_meter_shows_the_advantage_from_the_hit_on() {
    let mut player = Player::alone(yard(), "training");
    player.frames(10);
    player.tap(&[Digit1]);
    player.until(|player| advantage(player).is_some());
    // The jab has 14 frames left when it hits, and stuns for 20.
    for _ in 0..60 {
        assert_eq!(advantage(&player), Some(6));
        player.frames(1);
    }
}

#[test]
fn pause_stops_time_and_each_step_plays_one_tick() {
    let mut player = Player::alone(yard(), "training");
    let shown = |player: &Player| player.app.game.training.as_ref().unwrap().frozen_view().unwrap().clone();
    player.frames(10);
    player.tap(&[KeyP]);
    let start = shown(&player).tick;
    player.frames(10);
    player.tap(&[Digit1]);
    for step in 1..=6 {
        player.tap(&[Period]);
        let view = shown(&player);
        assert_eq!((view.tick, view.characters[1].damage.get()), (start + step, if step < 4 { 0.0 } else { 4.0 }));
    }
}

#[test]
fn slow_motion_halves_the_ticks() {
    let mut player = Player::alone(yard(), "training");
    player.tap(&[Comma]);
    let start = player.app.ticks_shown();
    player.frames(120);
    assert!((59..=61).contains(&(player.app.ticks_shown() - start)));
}

#[test]
fn the_sliders_add_latency_and_loss() {
    let mut player = Player::alone(yard(), "training");
    player.tap(&[Escape, ArrowDown, Enter, ArrowUp, ArrowUp, ArrowUp]);
    player.tap(&[ArrowRight; 20]);
    player.tap(&[ArrowUp]);
    player.tap(&[ArrowRight; 15]);
    player.tap(&[Escape, Escape]);
    player.frame_s = 0.2;
    player.frames(50);
    let stats = player.app.game.session.stats();
    assert!((140..190).contains(&stats.ping.as_millis()) && stats.loss > 0.05, "{stats:?}");
}

#[test]
fn dummies_repeat_a_recording() {
    let mut player = Player::alone(yard(), "training");
    player.tap(&[KeyT, Space]);
    player.frames(60);
    assert!(player.character(1).grounded);
    player.tap(&[KeyT]);
    assert!(player.until(|player| player.character(1).velocity.y > 0.0) < 20);
}

#[test]
fn saving_the_pack_changes_the_rules_and_an_error_keeps_the_old() {
    let folder = tempfile::tempdir().unwrap();
    let save = |path: &str, text: &str| {
        std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(path), text).unwrap();
    };
    let damage_of_a_jab = |player: &mut Player| {
        let before = player.character(1).damage;
        player.tap(&[Digit1]);
        player.frames(50);
        (player.character(1).damage - before).get()
    };
    YARD.into_iter().for_each(|(path, text)| save(path, text));
    let mut player =
        Player::new(Options { pack_folder: Some(folder.path().into()), ..options(yard(), Start::Alone, "training") });
    assert_eq!(damage_of_a_jab(&mut player), 4.0);

    save(YARD[1].0, &BOXER.replace("damage = 4", "damage = 'lots'"));
    let error = |player: &Player| player.app.reload.as_ref().and_then(|reload| reload.error.clone());
    wait(&mut [&mut player], |players| {
        error(players[0]).is_some_and(|error| error.contains("characters/boxer.toml:4"))
    });
    assert_eq!(damage_of_a_jab(&mut player), 4.0);

    save(YARD[1].0, &BOXER.replace("damage = 4", "damage = 11"));
    wait(&mut [&mut player], |players| {
        players[0].app.game.rules().hitboxes.iter().any(|it| it.hit.as_ref().unwrap().damage.0 == 1100)
    });
    assert_eq!((error(&player), player.character(1).damage.get()), (None, 8.0));
    assert_eq!(damage_of_a_jab(&mut player), 11.0);
}
