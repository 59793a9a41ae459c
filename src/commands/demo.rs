//! `hitstop demo`: a real server and bot clients over loopback UDP, with a commentary.

use super::bots::{cast, conclude};
use super::game::{GameArgs, LinkArgs, seconds};
use crate::output::{Output, inline};
use clap::Parser;
use hitstop_client::{CharacterId, Crowd, Event, EventKind, Join, Player, Session};
use hitstop_server::{Config, Server};
use hitstop_sim::{Impact, Side};
use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

const PRINT_EVERY: Duration = Duration::from_millis(50);
const USUAL_PLAYERS: u16 = 4;

#[derive(Parser)]
#[command(mut_arg("rtt", |arg| arg.default_value("100")), mut_arg("loss", |arg| arg.default_value("2")))]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// How many bots fight [default: 4, or all that the mode holds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    players: Option<u16>,
    /// How long they fight, unless the match ends sooner
    #[arg(long, value_name = "S", default_value = "20", value_parser = seconds)]
    seconds: Duration,
    #[command(flatten)]
    link: LinkArgs,
}

impl Default for Args {
    fn default() -> Self {
        Self::parse_from(["demo"])
    }
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let (pack, GameArgs { mode, arena, .. }) = (args.game.pack()?, args.game);
    let listen = (Ipv4Addr::LOCALHOST, 0).into();
    let server = Server::start(Config { listen, pack: Some(pack.clone()), mode, arena, ..Config::default() })?;
    let (mode, arena) = (&server.rules().mode, &server.rules().arena.name);
    let players = args.players.unwrap_or(USUAL_PLAYERS.clamp(mode.limits.min_players, mode.limits.players));
    let (address, LinkArgs { rtt, loss, .. }) = (server.address(), &args.link);
    output.say(format_args!(
        "{players} bots play {} in {arena} on a server at {address}, over encrypted UDP with {rtt} ms round trip and {loss}% loss.\n",
        mode.name
    ))?;
    let joins = cast(&pack, &mode.name).into_iter().cycle().take(players.into()).map(|character| Join {
        pack: Some(pack.clone()),
        room: Some("demo".into()),
        player: Player { character: Some(character), ..Player::bot(7) },
        link: args.link.conditions(),
        ..Join::default()
    });
    let mut crowd = Crowd::default();
    crowd.join(server.invite(), joins)?;
    commentate(&mut crowd, args.seconds, output)?;
    conclude(&crowd, output)
}

/// Tells what the first client has had confirmed.
fn commentate(crowd: &mut Crowd, time: Duration, output: &Output) -> anyhow::Result<()> {
    crowd.session_mut(0).into_iter().for_each(|session| session.set_headless(false));
    let (start, mut lines, mut is_over) = (Instant::now(), Vec::new(), false);
    while start.elapsed() < time && !is_over && crowd.failure().is_none() {
        crowd.run(PRINT_EVERY, |index, session, event| {
            if index == 0 {
                lines.extend(describe(session, event));
                is_over |= matches!(event.kind, EventKind::MatchEnded(_));
            }
        });
        for line in lines.drain(..) {
            output.say(format_args!("{:5.1} s  {}", start.elapsed().as_secs_f32(), inline(line)))?;
        }
    }
    output.say("")
}

fn describe(session: &Session, event: &Event) -> Option<String> {
    let (rules, view) = (session.rules(), session.view());
    let who = |id: Option<CharacterId>| match id.map(|id| (id, view.character(id))) {
        Some((id, Some(seen))) => format!("{} {id}", rules[seen.kind].name),
        Some((id, None)) => format!("character {id}"),
        None => "the arena".to_owned(),
    };
    let winner = |side| match side {
        Some(Side::Solo(id)) => who(Some(id)),
        Some(Side::Team(team)) => format!("team {team}"),
        None => "nobody".to_owned(),
    };
    let (owner, victim) = (who(event.source.owner), who(event.victim));
    Some(match event.kind {
        EventKind::PhaseStarted(phase) => format!("-- {} --", rules[phase].name.replace('_', " ")),
        EventKind::Hit { hitbox, impact: Impact::Guarded, .. } => {
            format!("{victim} guards {owner}'s {}", rules[hitbox].name)
        }
        EventKind::Hit { hitbox, impact, damage, .. } => {
            let verb = if impact == Impact::Counter { "counters" } else { "hits" };
            format!("{owner} {verb} {victim} with {} for {}", rules[hitbox].name, damage.get())
        }
        EventKind::KnockedOut { by: None, .. } => format!("KO! {owner} falls"),
        EventKind::KnockedOut { by, .. } => format!("KO! {} knocks out {owner}", who(by)),
        EventKind::RoundEnded(side) => format!("{} wins the round", winner(side)),
        EventKind::MatchEnded(side) => format!("{} wins the match", winner(side)),
        _ => return None,
    })
}
