use super::*;
use crate::hud::flow::{Stage, stage};
use hitstop_sim::State;

const TEAMS: &str = "
extends = 'arena'
teams = 2
first_phase = 'lobby'
phases.lobby = { lobby = true, on_enter = 'reset_match', exits = { when = 'all_ready', to = 'countdown' } }
phases.countdown.length = 5
";

fn now(player: &Player) -> Stage {
    stage(player.app.game.rules(), player.app.game.session.view())
}

/// Presses a key in one window, and waits until every window shows what follows.
#[track_caller]
fn press(players: &mut [&mut Player], who: usize, key: KeyCode, shown: impl Fn(&Player) -> bool) {
    players[who].tap(&[key]);
    wait(players, |players| players.iter().all(|player| shown(player)));
}

#[test]
fn friends_choose_in_the_lobby_and_a_late_one_watches() {
    let more = [("characters/kicker.toml", BOXER), ("modes/teams.toml", TEAMS)];
    let pack = Pack::from_files(YARD.into_iter().chain(more)).unwrap();
    let mut host = Player::new(options(pack, Start::Host, "teams"));
    let invite: hitstop_client::Invite = host.app.lines[0].strip_prefix("invite: ").unwrap().parse().unwrap();
    let join = |name: &str| {
        let mut options = options(yard(), Start::Join(invite.clone()), "arena");
        options.setup.name = Some(name.into());
        Player::new(options)
    };
    let has =
        |count: usize| move |it: &&mut Player| it.app.playing && it.app.game.session.view().characters.len() == count;
    wait(&mut [&mut host], |players| players.iter().all(has(1)));
    let mut guest = join("Guest");
    let both = &mut [&mut host, &mut guest];
    wait(both, |both| {
        both.iter().all(has(2)) && both[0].app.game.session.name(both[0].character(1).id) == Some("Guest")
    });

    press(both, 1, KeyCode::Digit1, |it| it.app.game.rules()[it.character(1).kind].name == "kicker");
    press(both, 1, KeyCode::Digit2, |it| it.character(1).team == 1);
    press(both, 0, KeyCode::Enter, |it| it.character(0).ready);
    press(both, 1, KeyCode::Enter, |it| it.character(1).ready);
    press(both, 1, KeyCode::Enter, |it| !it.character(1).ready);
    assert!(both.iter().all(|it| now(it) == Stage::Lobby), "one team is no match");
    press(both, 1, KeyCode::Digit2, |it| it.character(1).team == 2);
    press(both, 1, KeyCode::Enter, |it| now(it) == Stage::Fight);
    assert_eq!(host.app.game.rules()[host.character(1).kind].name, "kicker");

    let mut late = join("Late");
    wait(&mut [&mut host, &mut guest, &mut late], |players| players.iter().all(has(3)));
    assert_eq!(late.character(2).state, State::Out);
}
