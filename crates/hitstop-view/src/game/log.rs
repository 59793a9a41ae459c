//! A match in words, for the terminal.

use crate::Shown;
use crate::hud::Sheet;
use hitstop_sim::{CharacterView, Event, EventKind};

pub(crate) fn describe(event: &Event, sheet: &Sheet) -> Option<String> {
    let rules = sheet.moment.rules;
    let name = |id: Option<_>| id.map_or("The arena".into(), |id| sheet.name(id));
    let (owner, victim) = (name(event.source.owner), name(event.victim));
    let words = match event.kind {
        EventKind::PhaseStarted(phase) => format!("phase {}", rules[phase].name),
        EventKind::Joined if sheet.moment.contestants().any(|it| Some(it.id) == event.source.owner) => {
            format!("{owner} joined")
        }
        EventKind::Hit { hitbox, damage, .. } => {
            format!("{owner} hit {victim} with {} for {}", rules[hitbox].name, damage.get())
        }
        EventKind::KnockedOut { .. } => format!("KO: {owner}"),
        _ => return None,
    };
    Some(format!("tick {}: {words}", event.tick))
}

pub(crate) fn characters(sheet: &Sheet) -> Vec<Shown> {
    let shown = |character: &CharacterView| Shown {
        id: character.id.get(),
        name: sheet.name(character.id),
        local: sheet.moment.players.contains(&character.id),
        position: character.position.to_array(),
        damage: character.damage.get(),
    };
    sheet.moment.view.characters.iter().map(shown).collect()
}
