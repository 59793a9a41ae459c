//! `hitstop token`: mints a join token, as a game's own backend would.

use crate::output::Output;
use hitstop_server::{Claims, Invite, JoinKey, Secret};
use serde::Serialize;
use std::fmt;
use std::time::Duration;

#[derive(clap::Args)]
#[command(mut_arg("join_key", |arg| arg.required(true)))]
pub(crate) struct Args {
    #[command(flatten)]
    key: KeyArgs,
    /// Who the player is, to your backend
    #[arg(long, value_name = "ID", default_value = "player", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    sub: String,
    /// What to call the player
    #[arg(long)]
    name: Option<String>,
    /// The only room that the token is good for
    #[arg(long)]
    room: Option<String>,
    /// That room's mode
    #[arg(long)]
    mode: Option<String>,
    /// Its arena
    #[arg(long)]
    arena: Option<String>,
    /// The character to play
    #[arg(long)]
    character: Option<String>,
    /// The team, from 1
    #[arg(long)]
    team: Option<u8>,
    /// Let the holder only watch
    #[arg(long)]
    spectate: bool,
    /// How long the token lasts
    #[arg(long, value_name = "S", default_value_t = 300)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=JoinKey::MAX_LIFE.as_secs()))]
    seconds: u64,
    /// Print this server's invite with the token in it
    #[arg(long)]
    invite: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct KeyArgs {
    /// The key, of at least 32 bytes, that a game's backend signs join tokens with
    #[arg(long, env = "HITSTOP_JOIN_KEY", value_name = "KEY", hide_env_values = true)]
    join_key: Option<Secret>,
    /// The `aud` of those tokens
    #[arg(long, env = "HITSTOP_AUDIENCE", value_name = "NAME", default_value = "hitstop")]
    audience: String,
}

impl KeyArgs {
    pub(crate) fn key(&self) -> anyhow::Result<Option<JoinKey>> {
        let Some(key) = self.join_key.as_ref().map(Secret::expose) else { return Ok(None) };
        anyhow::ensure!(key.trim() == key, "the join key starts or ends with a space or a line break; remove it");
        Ok(Some(JoinKey::new(key.as_bytes())?.for_audience(&self.audience)))
    }
}

#[derive(Serialize)]
struct Minted {
    token: Secret,
    #[serde(skip_serializing_if = "Option::is_none")]
    invite: Option<String>,
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let Args { key, sub, name, room, mode, arena, character, team, spectate, seconds, invite } = args;
    let key = key.key()?.expect("clap requires the key");
    let claims = Claims { sub, name, room, mode, arena, character, team, spectate: spectate.then_some(true) };
    let token = key.sign(&claims, Duration::from_secs(seconds));
    let invite = invite.map(|invite| invite.parse::<Invite>()).transpose()?;
    let invite = invite.map(|invite| Invite { secret: Some(token.clone()), ..invite }.to_string());
    output.report(&Minted { token, invite })
}

impl fmt::Display for Minted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.invite.as_deref().unwrap_or(self.token.expose()))
    }
}
