use hitstop_join::{Fingerprint, Invite, Secret};
use proptest::prelude::*;

fn full() -> Invite {
    let (cert, secret) = (Some(Fingerprint::of(b"a certificate")), Some(Secret::from("open-sesame")));
    Invite { host: "game.example".into(), port: 9000, room: Some("den".into()), cert, secret }
}

#[test]
fn an_invite_reads_as_people_type_and_paste_it() {
    for (text, address) in [
        ("127.0.0.1:7777", "127.0.0.1:7777"),
        ("localhost", "localhost:7777"),
        ("\u{feff} \"HITSTOP://LocalHost:81/\"\r\n", "localhost:81"),
        ("[::1]:81", "[::1]:81"),
        ("::1", "[::1]:7777"),
    ] {
        let invite: Invite = text.parse().unwrap();
        assert_eq!((invite.address().as_str(), invite.uses_tls()), (address, false), "{text}");
    }
    assert_eq!(full().to_string().parse(), Ok(full()));
}

#[test]
fn only_loopback_goes_without_tls() {
    for text in ["192.168.1.2:7777", "game.example", "localhost.example", "[2001:db8::1]:7777"] {
        assert!(text.parse::<Invite>().unwrap().uses_tls(), "{text}");
    }
}

#[test]
fn a_damaged_invite_names_the_cause_and_never_the_secret() {
    for (text, cause) in [
        ("", "no host"),
        ("host:0", "port"),
        ("host:77777", "port"),
        ("https://host", "hitstop://"),
        ("ho\u{1b}st", "`\\u{1b}`"),
        ("host/cert=abc/secret=open-sesame", "cut short"),
        ("host/open-sesame", "secret="),
        ("host/secret=open-sesame!", "secret is damaged"),
        ("host/room=a b", "room's name"),
        ("host/room=a/room=b", "twice"),
    ] {
        let message = text.parse::<Invite>().unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains("sesame"), "{text}: {message}");
    }
    assert!(!format!("{:?}", full()).contains("sesame"));
}

proptest! {
    #[test]
    fn what_parses_prints_as_the_same_invite(text in r"(hitstop://)?[a-zA-Z0-9:.\[\]]{0,12}(/(room|secret|cert)?=?\PC{0,4}){0,2}") {
        if let Ok(invite) = text.parse::<Invite>() {
            prop_assert_eq!(invite.to_string().parse(), Ok(invite));
        }
    }
}
