//! Join tokens: JSON Web Tokens (RFC 7519) that a game's backend signs with HS256.

use crate::Error;
use crate::shared::unix_time;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hitstop_join::{Reason, Refusal, Secret};
use ring::hmac;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// RFC 7518 asks for a key as long as the hash.
const MIN_KEY_BYTES: usize = 32;
/// For a backend whose clock is ahead of the server's.
const LEEWAY_S: f64 = 30.0;

/// The key that a game's backend shares with its servers.
#[derive(Clone, Debug)]
pub struct JoinKey {
    key: hmac::Key,
    audience: String,
}

/// What a join token says. Whatever it names overrides what the client asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Claims {
    /// Who the player is, to the backend. It goes in match results, and gets the player's character back.
    pub sub: String,
    /// What to call the player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The room to join.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    /// Its mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// Its arena.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arena: Option<String>,
    /// The character to play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character: Option<String>,
    /// The team, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<u8>,
    /// Whether the holder watches or plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spectate: Option<bool>,
}

#[derive(Deserialize)]
struct Header {
    alg: String,
    crit: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Payload {
    #[serde(flatten)]
    claims: Claims,
    exp: f64,
    nbf: Option<f64>,
    aud: Option<serde_json::Value>,
}

/// A token that is genuine and current.
pub(crate) struct Verified {
    pub claims: Claims,
    /// Names the token, so that it is used once.
    pub signature: Vec<u8>,
    pub life: Duration,
}

impl JoinKey {
    /// The longest that a token can have left. A server remembers each until it expires.
    pub const MAX_LIFE: Duration = Duration::from_secs(24 * 60 * 60);

    /// A key for servers that answer to the audience `hitstop`.
    ///
    /// # Errors
    /// If it is shorter than 32 bytes.
    pub fn new(key: &[u8]) -> Result<Self, Error> {
        if key.len() < MIN_KEY_BYTES {
            return Err(Error::Config(
                "the join key must be at least 32 bytes; `openssl rand -hex 32` makes one".into(),
            ));
        }
        Ok(Self { key: hmac::Key::new(hmac::HMAC_SHA256, key), audience: "hitstop".into() })
    }

    /// The same key, for tokens whose `aud` is this. It ties a token to one of the servers that share a key.
    pub fn for_audience(self, audience: impl Into<String>) -> Self {
        Self { audience: audience.into(), ..self }
    }

    /// Mints a token that can be used once within `life`.
    pub fn sign(&self, claims: &Claims, life: Duration) -> Secret {
        let mut payload = serde_json::json!(claims);
        payload["exp"] = (unix_time() + life).as_secs().into();
        payload["aud"] = self.audience.as_str().into();
        payload["jti"] = Secret::random().expose().into();
        let encode = |bytes: &[u8]| BASE64_URL_SAFE_NO_PAD.encode(bytes);
        let signed =
            format!("{}.{}", encode(br#"{"alg":"HS256","typ":"JWT"}"#), encode(payload.to_string().as_bytes()));
        format!("{signed}.{}", encode(hmac::sign(&self.key, signed.as_bytes()).as_ref())).into()
    }

    pub(super) fn verify(&self, token: &Secret) -> Result<Verified, Refusal> {
        let (header, payload, signature) =
            self.authenticate(token.expose()).ok_or_else(|| refuse("was not signed with this server's key"))?;
        let Header { alg, crit } = decode(header)?;
        if alg != "HS256" || crit.is_some() {
            return Err(refuse("must be plain HS256"));
        }
        let Payload { claims, exp, nbf, aud } = decode(payload)?;
        let is_ours = |aud: &serde_json::Value| aud.as_str() == Some(&self.audience);
        if aud.is_some_and(|aud| !is_ours(&aud) && !aud.as_array().is_some_and(|all| all.iter().any(is_ours))) {
            return Err(refuse("is for another server"));
        }
        if claims.sub.is_empty() {
            return Err(refuse("has an empty `sub`"));
        }
        Ok(Verified { claims, signature, life: life_left(exp, nbf)? })
    }

    /// Nothing in a token is parsed before its signature is known to be good.
    fn authenticate<'a>(&self, token: &'a str) -> Option<(&'a str, &'a str, Vec<u8>)> {
        let (signed, signature) = token.rsplit_once('.')?;
        let signature = BASE64_URL_SAFE_NO_PAD.decode(signature).ok()?;
        hmac::verify(&self.key, signed.as_bytes(), &signature).ok()?;
        signed.split_once('.').map(|(header, payload)| (header, payload, signature))
    }
}

fn life_left(exp: f64, nbf: Option<f64>) -> Result<Duration, Refusal> {
    let now = unix_time().as_secs_f64();
    if exp <= now {
        Err(Reason::TokenExpired.because("the join token has expired"))
    } else if exp - now > JoinKey::MAX_LIFE.as_secs_f64() + LEEWAY_S {
        Err(refuse("must expire within a day; `exp` counts seconds"))
    } else if nbf.is_some_and(|nbf| nbf > now + LEEWAY_S) {
        Err(refuse("is not valid yet"))
    } else {
        Ok(Duration::from_secs_f64(exp - now + LEEWAY_S))
    }
}

fn decode<T: DeserializeOwned>(part: &str) -> Result<T, Refusal> {
    let json = BASE64_URL_SAFE_NO_PAD.decode(part).map_err(|_| refuse("is not in base64url"))?;
    serde_json::from_slice(&json).map_err(|error| refuse(&format!("is malformed: {error}")))
}

fn refuse(why: &str) -> Refusal {
    Reason::Unauthorized.because(format!("the join token {why}"))
}
