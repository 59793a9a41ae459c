//! The flags of every command that runs a game.

use crate::output::Output;
use crate::packs;
use hitstop_client::Invite;
use hitstop_net::Conditions;
use hitstop_pack::{Errors, Pack};
use hitstop_sim::Rules;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub(crate) struct GameArgs {
    /// The pack's folder [default: the embedded pack]
    #[arg(long, value_name = "DIR")]
    pub pack: Option<PathBuf>,
    /// The mode [default: the pack's first]
    #[arg(long, value_name = "NAME")]
    pub mode: Option<String>,
    /// The arena [default: the first that suits the mode]
    #[arg(long, value_name = "NAME")]
    pub arena: Option<String>,
}

/// The pack of a command that examines one.
#[derive(clap::Args)]
pub(crate) struct PackArgs {
    /// The pack's folder [default: this folder if it is a pack, else the embedded pack]
    dir: Option<PathBuf>,
    /// The same, as the other commands take it
    #[arg(long, value_name = "DIR", conflicts_with = "dir")]
    pack: Option<PathBuf>,
}

impl PackArgs {
    pub(crate) fn open(self, output: &Output) -> Result<Pack, Errors> {
        let folder = self.dir.or(self.pack).or_else(|| packs::is_pack(".").then(|| ".".into()));
        if folder.is_none() {
            output.note("this is the embedded pack; name a folder for your own");
        }
        packs::open(folder.as_deref())
    }
}

impl GameArgs {
    pub(crate) fn pack(&self) -> anyhow::Result<Pack> {
        Ok(packs::open(self.pack.as_deref())?)
    }

    pub(crate) fn rules(&self, pack: &Pack) -> anyhow::Result<Rules> {
        Ok(pack.compile(self.mode.as_deref().unwrap_or(pack.default_mode()), self.arena.as_deref())?)
    }
}

#[derive(clap::Args)]
pub(crate) struct LinkArgs {
    /// Round trip to add, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=2000))]
    pub rtt: u16,
    /// How much each packet's delay can differ, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1000))]
    jitter: u16,
    /// Packets to lose in each direction, in percent
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = percent)]
    pub loss: f32,
    /// The mean number of packets that are lost in a row
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    burst: u8,
}

impl LinkArgs {
    pub(crate) fn conditions(&self) -> Conditions {
        let [rtt, jitter] = [self.rtt, self.jitter].map(|ms| Duration::from_millis(ms.into()));
        let steady = Conditions::round_trip(rtt).with_jitter(jitter).with_loss(self.loss / 100.0);
        Conditions { burst: self.burst.into(), ..steady }
    }
}

/// Not clap's to parse: its errors repeat the text, which can hold a secret.
pub(crate) fn invite(text: &str) -> anyhow::Result<Invite> {
    packs::flag_hint(text).map_or_else(|| Ok(text.parse()?), |hint| Err(anyhow::anyhow!(hint)))
}

pub(crate) fn listen_address(text: &str) -> Result<(IpAddr, Option<u16>), &'static str> {
    let text = text.trim().to_ascii_lowercase().replace("localhost", "127.0.0.1");
    let with_port = text.parse().map(|address: SocketAddr| (address.ip(), Some(address.port())));
    let without = || text.trim_matches(['[', ']']).parse().map(|ip| (ip, None));
    with_port.or_else(|_| without()).map_err(|_| "give an IP address of this machine, or 0.0.0.0 for all of them")
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("give a number of seconds")
}

fn percent(text: &str) -> Result<f32, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| (0.0..100.0).contains(percent))
        .ok_or("give a number from 0 to under 100")
}
