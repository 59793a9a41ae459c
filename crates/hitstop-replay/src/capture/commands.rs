//! Commands, to the stored form and back. They name things, so they still mean the same after a pack is reordered.

use crate::schema;
use hitstop_sim::rules::{CounterId, Spawn};
use hitstop_sim::{BlendSlot, CharacterId, Command, Points, Rules, Snapshot, Vec2, Vec3};

pub(super) fn store(tick: u32, command: Command, rules: &Rules) -> schema::Command {
    let of = |kind: &str, id: CharacterId| schema::Command {
        tick,
        kind: kind.into(),
        character: Some(id.get()),
        ..Default::default()
    };
    match command {
        Command::Join { id, kind, team } => {
            let name = kind.is_in(rules).then(|| rules[kind].name.clone());
            schema::Command { name, value: team.map(i32::from), ..of("join", id) }
        }
        Command::Claim { by, target, snapshot } => {
            let slots = snapshot.slots.iter().flat_map(|slot| [slot.clip.into(), slot.time.into(), slot.weight.into()]);
            schema::Command { target: Some(target.get()), animation: slots.collect(), ..of("claim", by) }
        }
        Command::Leave(id) => of("leave", id),
        Command::Restart => schema::Command { tick, kind: "restart".into(), ..Default::default() },
        Command::Place(id, Spawn { position, facing }) => {
            schema::Command { place: [&position.to_array()[..], &facing.to_array()].concat(), ..of("place", id) }
        }
        Command::SetDamage(id, damage) => schema::Command { value: Some(damage.0), ..of("set_damage", id) },
        Command::SetCounter(id, counter, value) => {
            let name = counter.is_in(rules).then(|| rules[counter].name.clone());
            schema::Command { name, value: Some(value), ..of("set_counter", id) }
        }
    }
}

/// `None` if it means nothing under these rules.
pub(crate) fn restore(stored: &schema::Command, rules: &Rules) -> Option<Command> {
    let (id, name) = (stored.character.and_then(CharacterId::new), stored.name.as_deref());
    Some(match stored.kind.as_str() {
        "join" => Command::Join { id: id?, kind: rules.kind_named(name?)?, team: stored.value.map(|team| team as u8) },
        "claim" => {
            let slots = stored.animation.as_chunks().0.first_chunk()?;
            let slots = slots.map(|[clip, time, weight]| BlendSlot {
                clip: clip as u8,
                time: time as u16,
                weight: weight as u8,
            });
            Command::Claim { by: id?, target: CharacterId::new(stored.target?)?, snapshot: Snapshot { slots } }
        }
        "leave" => Command::Leave(id?),
        "restart" => Command::Restart,
        "place" => {
            let &[x, y, z, facing_x, facing_z] = stored.place.first_chunk()?;
            Command::Place(id?, Spawn { position: Vec3::new(x, y, z), facing: Vec2::new(facing_x, facing_z) })
        }
        "set_damage" => Command::SetDamage(id?, Points(stored.value?)),
        "set_counter" => {
            let index = rules.counters.iter().position(|counter| Some(counter.name.as_str()) == name)?;
            Command::SetCounter(id?, CounterId(index as u8), stored.value?)
        }
        _ => return None,
    })
}
