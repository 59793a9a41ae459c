//! `hitstop play`, which is also what `hitstop` alone does.

use super::game;
use crate::output::{Output, inline};
use hitstop_view::{Options, Setup, Start};
use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

/// How many ticks a screenshot waits, unless it is told.
const SCREENSHOT_TICKS: u32 = 360;
const MAX_SIDE: u32 = 8192;

#[derive(clap::Args, Default)]
pub(crate) struct Args {
    /// A server to join, such as 127.0.0.1:7777
    #[arg(conflicts_with_all = ["host", "menu", "bots", "two_players", "record"])]
    invite: Option<String>,
    /// The pack's folder [default: the embedded pack]
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// Play this mode at once
    #[arg(long, value_name = "NAME")]
    mode: Option<String>,
    /// The arena [default: the mode's first]
    #[arg(long, value_name = "NAME")]
    arena: Option<String>,
    /// Your character [default: the pack's first]
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// What others see you called
    #[arg(long)]
    name: Option<String>,
    /// How many bots, or dummies in training
    #[arg(long, value_name = "N")]
    bots: Option<usize>,
    /// How well the bots play [default: 3]
    #[arg(long, value_name = "1-9", value_parser = clap::value_parser!(u8).range(1..=9))]
    bot_level: Option<u8>,
    /// Two players at this machine, in a mode on a line
    #[arg(long, conflicts_with = "host")]
    two_players: bool,
    /// Start a server, print its invite and join it
    #[arg(long, conflicts_with = "menu")]
    host: bool,
    /// The address that server listens on; a port in it replaces --port [default: 0.0.0.0]
    #[arg(long, value_name = "ADDR", value_parser = game::listen_address)]
    listen: Option<(IpAddr, Option<u16>)>,
    /// Its port, for both UDP and TCP [default: 7777]
    #[arg(long)]
    port: Option<u16>,
    /// Open the menu, even with --mode or --screenshot
    #[arg(long)]
    menu: bool,
    /// Let a bot of this level play for you
    #[arg(long, value_name = "1-9", value_parser = clap::value_parser!(u8).range(1..=9))]
    autoplay: Option<u8>,
    /// What a match at this machine starts from [default: the time; with --screenshot, 1]
    #[arg(long, value_name = "K")]
    seed: Option<u64>,
    /// Save a replay of each match that is played or hosted at this machine in this folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    #[command(flatten)]
    window: Window,
}

/// What `replay watch` takes too.
#[derive(clap::Args, Default)]
pub(super) struct Window {
    /// Save the last frame as a PNG, and exit
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Close after this many ticks [default with --screenshot: 360]
    #[arg(long, value_name = "N")]
    pub ticks: Option<u32>,
    /// The window's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// Start with hitboxes and the network overlay shown
    #[arg(long)]
    overlays: bool,
    /// Print each menu, phase, hit and knockout
    #[arg(long, short)]
    verbose: bool,
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (64..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("give a width and a height from 64 to {MAX_SIDE}, such as 1280x720"))
}

impl Window {
    /// Opens the window, and reports on it when it closes.
    pub(super) fn show(self, options: Options, output: &Output) -> anyhow::Result<()> {
        let Self { screenshot, ticks, size, overlays, verbose } = self;
        let ticks = ticks.or(screenshot.is_some().then_some(SCREENSHOT_TICKS));
        let options = Options { screenshot: screenshot.clone(), ticks, size, overlays, verbose, ..options };
        // A terminal that has gone is no reason to end a match.
        let shown = hitstop_view::run(options, &mut |line| _ = output.say(line))?;
        output.report(&Report { shown, screenshot: screenshot.map(|path| path.display().to_string()) })
    }
}

pub(super) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let is_picture = args.window.screenshot.is_some();
    let start = match &args.invite {
        Some(invite) => Start::Join(game::invite(invite)?),
        None if args.host => Start::Host,
        None if !args.menu && (args.mode.is_some() || is_picture) => Start::Alone,
        None => Start::Menu,
    };
    let (usual, now) = (Setup::default(), std::time::UNIX_EPOCH.elapsed().unwrap_or_default());
    let (ip, port) = args.listen.unwrap_or((usual.listen.ip(), None));
    let setup = Setup {
        mode: args.mode,
        arena: args.arena,
        character: args.character,
        name: args.name,
        bots: args.bots,
        bot_level: args.bot_level.unwrap_or(usual.bot_level),
        two_players: args.two_players,
        autoplay: args.autoplay,
        seed: args.seed.unwrap_or(if is_picture { usual.seed } else { now.as_secs() }),
        listen: SocketAddr::new(ip, port.or(args.port).unwrap_or(usual.listen.port())),
        record: args.record,
    };
    let options = Options::new(crate::packs::open(args.pack.as_deref())?);
    args.window.show(Options { pack_folder: args.pack, start, setup, ..options }, output)
}

#[derive(serde::Serialize)]
struct Report {
    #[serde(flatten)]
    shown: hitstop_view::Report,
    screenshot: Option<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let hitstop_view::Report { frames, frame_ms, renderer, .. } = &self.shown;
        match &self.screenshot {
            Some(path) => write!(f, "saved {}", inline(path)),
            None => write!(f, "drew {frames} frames in {frame_ms:.1} ms each, with {}", inline(renderer)),
        }
    }
}
