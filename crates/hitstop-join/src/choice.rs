//! What a player may choose, on a server or offline.

use crate::{MAX_NAME_CHARS, Reason, Refusal, printable};
use hitstop_sim::Rules;
use hitstop_sim::rules::KindId;

/// The character with this name, or with `None` the first that can be played.
///
/// # Errors
/// If the rules have no such character for players, or no such team.
pub fn choose_character(rules: &Rules, name: Option<&str>, team: Option<u8>) -> Result<KindId, Refusal> {
    let (mode, teams) = (&rules.mode.name, rules.mode.teams);
    if let Some(team) = team.filter(|team| !(1..=teams).contains(team)) {
        return Err(Reason::BadRequest.because(format!("there is no team {team}: mode `{mode}` has {teams} teams")));
    }
    let playable = || (0..).map(KindId).zip(&rules.kinds).filter(|(_, kind)| kind.playable);
    let found = playable().find(|(_, kind)| name.is_none_or(|name| kind.name.eq_ignore_ascii_case(name.trim())));
    found.map(|(id, _)| id).ok_or_else(|| {
        let known: Vec<_> = playable().map(|(_, kind)| kind.name.as_str()).collect();
        let (name, known) = (printable(name.unwrap_or_default()), known.join(", "));
        Reason::BadRequest.because(format!("mode `{mode}` has no character `{name}` to play; it has {known}"))
    })
}

/// Checks a player's name.
///
/// # Errors
/// If it is too long, or holds a character that could steer a terminal or reorder text.
pub fn check_name(name: Option<&str>) -> Result<(), Refusal> {
    if name.is_some_and(|name| name.chars().count() > MAX_NAME_CHARS || printable(name) != name) {
        let why = format!("a player's name is at most {MAX_NAME_CHARS} characters, none of them a control character");
        return Err(Reason::BadRequest.because(why));
    }
    Ok(())
}
