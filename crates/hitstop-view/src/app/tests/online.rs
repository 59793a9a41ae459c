use super::*;
use std::net::TcpListener;

fn failure(player: &Player) -> Option<(&'static str, &str)> {
    if let Some(Page::Failure(heading, cause)) = player.page() { Some((heading, cause)) } else { None }
}

#[test]
fn a_guest_gets_the_hosts_pack_and_is_told_when_the_host_leaves() {
    let mut host = Player::new(options(yard(), Start::Host, "arena"));
    let invite: hitstop_client::Invite = host.app.lines[0].strip_prefix("invite: ").unwrap().parse().unwrap();
    let mut guest = Player::new(options(Pack::embedded(), Start::Join(invite.clone()), "arena"));
    let has_two = |player: &&mut Player| player.app.playing && player.app.game.session.view().characters.len() == 2;
    wait(&mut [&mut host, &mut guest], |players| players.iter().all(has_two));
    assert_eq!(guest.app.game.rules().arena.name, "yard");

    host.tap(&[KeyCode::Escape, KeyCode::ArrowUp, KeyCode::ArrowUp, KeyCode::Enter]);
    wait(&mut [&mut guest], |players| failure(players[0]).is_some());
    let (heading, cause) = failure(&guest).unwrap();
    assert!(heading == "Connection lost" && cause.contains("server"), "{heading}: {cause}");
    guest.tap(&[KeyCode::Enter]);
    assert_eq!(guest.page(), Some(&Page::Main));
}

#[test]
fn a_server_that_hangs_up_is_named_in_the_failure() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let mut player = Player::new(options(yard(), Start::Join(address.parse().unwrap()), "arena"));
    wait(&mut [&mut player], |players| failure(players[0]).is_some());
    let (heading, cause) = failure(&player).unwrap();
    assert!(heading == "Could not join" && cause.contains(&address), "{heading}: {cause}");
}
