use crate::support::*;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hitstop_client::{Error, Invite, Join, Reason, Session};
use hitstop_server::{Claims, Config, JoinKey, Secret, Server, Tls};
use serde_json::{Value, json};
use std::time::{Duration, SystemTime};

pub(crate) const KEY: &[u8] = b"a key that only these tests use.";
const MINUTE: Duration = Duration::from_secs(60);

pub(crate) fn with_secret(server: &Server, secret: Secret) -> Invite {
    Invite { secret: Some(secret), ..server.invite().clone() }
}

/// Made from RFC 7515 alone, as a backend's own library would.
pub(crate) fn jwt(header: Value, payload: Value, key: &[u8]) -> Secret {
    let signed = [header, payload].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let signature = ring::hmac::sign(&ring::hmac::Key::new(ring::hmac::HMAC_SHA256, key), signed.as_bytes());
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature)).into()
}

pub(crate) fn unix_s() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

fn with_key() -> Server {
    server(|config| config.access.join_key = Some(JoinKey::new(KEY).unwrap()))
}

#[test]
fn an_exposed_server_needs_tls_and_its_secret_and_hides_its_metrics() {
    let server = server(|config| config.tls = Tls::SelfSigned);
    let invite: Invite = server.invite().to_string().parse().unwrap();
    enter(&invite, join());
    for secret in [None, Some(Secret::random())] {
        let invite = Invite { secret, ..invite.clone() };
        assert_eq!(refusal(&invite, join()).0, Reason::Unauthorized);
        let body = json!({ "token": invite.secret }).to_string();
        assert_eq!(http(&invite, "POST", "/pack", None, &body).0, 401);
    }
    let plain = Session::join(&Invite { cert: None, ..invite.clone() }, join()).err().unwrap();
    assert!(plain.to_string().contains("cert="), "{plain}");
    assert_eq!(["/healthz", "/metrics", "/rooms"].map(|path| get(&invite, path).0), [200, 401, 401]);
    assert_eq!(http(&invite, "GET", "/rooms", invite.secret.as_ref(), "").0, 401);
}

#[test]
fn a_public_address_goes_in_the_invite_and_brings_tls_and_a_secret() {
    let server = server(|config| config.public_addr = Some(("game.example".into(), 9000)));
    assert!(server.invite().to_string().starts_with("hitstop://game.example:9000/cert="));
    assert!(server.invite().secret.is_some());
    enter(&server.local_invite(), join());
}

#[test]
fn an_open_server_admits_anybody_and_an_admin_token_opens_its_metrics() {
    let admin = Secret::random();
    let server = server(|config| {
        (config.tls, config.access.open, config.access.admin_token) = (Tls::SelfSigned, true, Some(admin.clone()))
    });
    assert_eq!(server.invite().secret, None);
    enter(server.invite(), join());
    let status = |bearer: &Secret| http(server.invite(), "GET", "/metrics", Some(bearer), "").0;
    assert_eq!([status(&admin), status(&Secret::random())], [200, 401]);
}

#[test]
fn the_operators_certificate_is_served_even_with_a_bom_and_crlf() {
    let (made, folder) =
        (rcgen::generate_simple_self_signed(["localhost".into()]).unwrap(), tempfile::tempdir().unwrap());
    let [cert, key] =
        [("cert.pem", made.cert.pem()), ("key.pem", made.signing_key.serialize_pem())].map(|(name, pem)| {
            std::fs::write(folder.path().join(name), format!("\u{feff}{}", pem.replace('\n', "\r\n"))).unwrap();
            folder.path().join(name)
        });
    let server = server(|config| config.tls = Tls::Files { cert: cert.clone(), key: key.clone() });
    assert_eq!(server.invite().cert, Some(hitstop_join::Fingerprint::of(made.cert.der())));
    enter(server.invite(), join());
    let swapped = Server::start(Config { tls: Tls::Files { cert: key, key: cert }, ..config() }).err().unwrap();
    assert!(swapped.to_string().ends_with("key.pem: it holds no PEM certificate"), "{swapped}");
}

#[test]
fn a_join_token_overrides_the_client_and_its_subject_gets_its_character_back() {
    let (server, key) = (with_key(), JoinKey::new(KEY).unwrap());
    let claims = Claims { sub: "u1".into(), room: Some("final".into()), name: Some("One".into()), ..Claims::default() };
    let mut first =
        enter(&with_secret(&server, key.sign(&claims, MINUTE)), Join { room: Some("other".into()), ..named("Two") });
    let id = first.character().unwrap();
    until([&mut first], |[it]| it.name(id) == Some("One"));
    assert_eq!(first.room(), Some("final"));
    assert_eq!(enter(&with_secret(&server, key.sign(&claims, MINUTE)), join()).character(), Some(id));
    assert_eq!(refusal(server.invite(), join()).0, Reason::Unauthorized);
}

#[test]
fn a_token_is_refused_unless_each_claim_is_in_order() {
    let (server, exp) = (with_key(), unix_s() + 60);
    let hs256 = || json!({ "alg": "HS256", "typ": "JWT" });
    enter(&with_secret(&server, jwt(hs256(), json!({ "sub": "u", "exp": exp, "aud": ["x", "hitstop"] }), KEY)), join());
    for (header, payload, cause) in [
        (json!({ "alg": "none" }), json!({ "sub": "u", "exp": exp }), "HS256"),
        (hs256(), json!({ "sub": "u" }), "`exp`"),
        (hs256(), json!({ "exp": exp }), "`sub`"),
        (hs256(), json!({ "sub": "u", "exp": exp * 1000 }), "counts seconds"),
        (hs256(), json!({ "sub": "u", "exp": exp + 600, "nbf": exp + 300 }), "not valid yet"),
        (hs256(), json!({ "sub": "u", "exp": exp, "aud": "other" }), "another server"),
    ] {
        let (reason, message) = refusal(&with_secret(&server, jwt(header, payload, KEY)), join());
        assert!(reason == Reason::Unauthorized && message.contains(cause), "{message}");
    }
}

#[test]
fn another_protocol_version_is_told_so() {
    let server = server(|_| {});
    let (status, body) = http(server.invite(), "POST", "/join", None, r#"{"protocol": 4000000000, "new": 1}"#);
    assert!(status == 409 && body.contains("update the server"), "{body}");
}

#[test]
fn weak_settings_are_refused() {
    assert!(JoinKey::new(b"short").is_err());
    let mut weak = config();
    weak.access.secret = Some("short".into());
    assert!(Server::start(weak).err().unwrap().to_string().contains("at least 16"));
}

#[test]
fn a_download_that_does_not_match_its_offer_is_refused() {
    let other = hitstop_join::bundle::encode(pack().files());
    for (bytes, cause) in
        [(other.len() as u64, "does not match its hash"), (other.len() as u64 - 1, "damaged"), (1 << 40, "limit")]
    {
        let offer = json!({ "reason": "pack", "message": "", "pack": { "hash": "00", "bytes": bytes } }).to_string();
        let other = other.clone();
        let mock = crate::agones::StandIn::start(move |request| match request.starts_with("POST /join") {
            true => (409, offer.clone().into_bytes()),
            false => (200, other.clone()),
        });
        let error = Session::join(&mock.address.into(), join()).err().unwrap();
        assert!(matches!(&error, Error::Pack(why) if why.contains(cause)), "{error}");
    }
}
