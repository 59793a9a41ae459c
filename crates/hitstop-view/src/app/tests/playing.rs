use super::*;
use crate::hud::flow::{Stage, stage};
use KeyCode::*;

fn stage_of(player: &Player) -> Stage {
    stage(player.app.game.rules(), player.app.game.session.view())
}

#[test]
fn a_press_shows_on_the_next_frame_at_any_refresh_rate() {
    let [mut presses, mut rests] = [(); 2].map(|()| Player::alone(Pack::embedded(), "training"));
    for (hz, phase) in [30.0, 60.0, 144.0, 240.0].into_iter().flat_map(|hz| (0..4).map(move |phase| (hz, phase))) {
        for player in [&mut presses, &mut rests] {
            player.app.options.setup.seed = 1;
            player.app.play_alone().unwrap();
            player.frame_s = 1.0 / hz;
            player.frames(20 + phase);
        }
        assert_eq!(presses.app.picture.matrices, rests.app.picture.matrices);
        presses.tap(&[Digit1]);
        rests.frames(1);
        assert!(presses.character(0).attack.is_some(), "{hz} Hz, phase {phase}");
        assert_ne!(presses.app.picture.matrices, rests.app.picture.matrices, "{hz} Hz, phase {phase}");
    }
}

#[test]
fn input_delay_puts_a_press_off_by_that_many_ticks() {
    let mut player = Player::alone(yard(), "training");
    player.app.game.session.set_input_delay(Some(3));
    player.until(|player| player.app.game.session.stats().input_delay_ticks == 3);
    player.frames(30);
    player.tap(&[Digit1]);
    let frames = player.until(|player| player.character(0).attack.is_some());
    assert!((2..=3).contains(&frames), "{frames}");
}

#[test]
fn a_run_is_even_between_ticks() {
    let mut player = Player::alone(Pack::embedded(), "training");
    player.frame_s = 1.0 / 144.0;
    player.hold(KeyA, true);
    player.frames(40);
    let step_m = player.character(0).velocity.length() / 144.0;
    for _ in 0..30 {
        let was = player.character(0).position;
        player.frames(1);
        let moved_m = player.character(0).position.distance(was);
        assert!(step_m > 0.03 && (moved_m / step_m - 1.0).abs() < 0.1, "{moved_m} for {step_m}");
    }
}

#[test]
fn a_match_counts_down_ends_in_results_and_has_a_rematch() {
    let mut options = options(yard(), Start::Alone, "arena");
    options.setup.bots = Some(1);
    let mut player = Player::new(options);
    player.frame_s = 0.1;
    player.until(|player| stage_of(player) == Stage::Countdown(1));
    player.hold(KeyA, true);
    player.until(|player| matches!(stage_of(player), Stage::Results(_)));
    player.frames(10);
    player.tap(&[Enter]);
    assert!(player.until(|player| matches!(stage_of(player), Stage::Countdown(_))) < 25);
}

#[test]
fn two_players_share_a_keyboard_and_a_round_is_announced_from_start_to_end() {
    let mut options = options(yard(), Start::Alone, "duel");
    options.setup.two_players = true;
    let mut player = Player::new(options);
    player.frame_s = 0.05;
    let mut stages = vec![];
    while !stages.contains(&Stage::Round(2)) {
        stages.push(stage_of(&player));
        player.tap(&[Numpad1]);
        assert!(stages.len() < 5000);
    }
    stages.retain(|stage| !matches!(stage, Stage::Between | Stage::Waiting | Stage::Countdown(2..)));
    stages.dedup();
    let won = hitstop_sim::Outcome::Won(player.character(1).side());
    assert_eq!(
        stages,
        [Stage::Round(1), Stage::Countdown(1), Stage::Fight, Stage::Stopped, Stage::Scored(won), Stage::Round(2)]
    );
}

#[test]
fn a_shot_goes_to_what_is_under_the_crosshair() {
    let rifle = "slots.1 = 'fire'\nmoves.fire.length = 8\n\
        moves.fire.hitboxes = { frames = 1, shape = 'ray', offset = [-0.3, 1.2, 0.5], reach = 80, damage = 9 }\n\
        hurtboxes.body = { offset = [0, 0.9, 0], radius = 0.5 }\n\
        hurtboxes.head = { offset = [0, 1.6, 0], radius = 0.1, damage_factor = 2 }";
    let pack = Pack::from_files([
        YARD[0],
        ("characters/gunner.toml", rifle),
        ("arenas/yard.toml", "floor = true\nspawns = [[0, 0, 0], [0, 0, 7]]"),
        ("modes/range.toml", "extends = 'training'\nfacing = 'aim'"),
    ]);
    let mut player = Player::alone(pack.unwrap(), "range");
    let head = player.character(1).hurtboxes(player.app.game.rules()).nth(1).unwrap().a;
    for _ in 0..30 {
        let at = player.app.picture.eye.project(head, 16.0 / 9.0).unwrap();
        player.app.controls.motion = (at - 0.5) * 400.0;
        player.frames(1);
    }
    player.tap(&[Digit1]);
    player.frames(10);
    assert_eq!(player.character(1).damage.get(), 18.0, "the head takes double");
}

#[test]
fn bots_of_one_kind_are_told_apart() {
    let names: Vec<_> = Player::alone(yard(), "arena").app.characters().into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["You", "boxer", "boxer 2", "boxer 3"]);
}
