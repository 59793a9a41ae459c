//! The two messages of `--debug-events`.

use super::describe::number;
use super::request::Attack;
use super::{Frames, Scene};
use crate::api::{SCombatDebugNotify, SMonsterCombatDebugNotify};
use hitstop_sim::{CharacterId, CharacterView, EventKind, Rules, Source, Vec3, View};
use std::collections::BTreeMap;

pub(super) fn monster(it: &CharacterView, target: Option<CharacterId>, rules: &Rules, out: &mut Frames) {
    let attacks = rules[it.kind].brain.iter().flat_map(|brain| &brain.attacks);
    let seconds_left = |of| f32::from(it.cooldown_ticks(rules, of)) * rules.mode.tick_s();
    out.send(&SMonsterCombatDebugNotify {
        monster_id: number(it.id),
        ai_state: it.monster.map_or(0, |monster| monster.mood as i32),
        target_id: number(target),
        cooldowns: attacks.map(|attack| seconds_left(attack.starts)).collect(),
    });
}

/// Tells a guest of each of its hitboxes that appeared or hit on this tick.
pub(super) fn combat(&Scene { me, played, rules, sight, .. }: &Scene, attack: Attack, out: &mut Frames) {
    let sweep = |start: Vec3, end: Vec3, radius| SCombatDebugNotify {
        start: Some(start.into()),
        end: Some(end.into()),
        radius,
        attack_sequence: attack.sequence,
        client_time_ms: attack.client_time_ms,
        ..SCombatDebugNotify::default()
    };
    let (mut view, mut sweeps) = (View::default(), BTreeMap::<Source, (bool, _)>::new());
    view.capture_around(me, played.world, rules, played.scratch);
    for it in view.hitboxes.iter().filter(|it| it.source.owner == Some(me)) {
        sweeps.insert(it.source, (it.age == 0, sweep(it.solid.at.a, it.solid.at.b, it.solid.girth_m())));
    }
    for event in played.events.iter().filter(|event| event.source.owner == Some(me)) {
        if let EventKind::Shot { end, .. } = event.kind {
            let (is_news, message) = sweeps.entry(event.source).or_insert((true, sweep(end, end, 0.0)));
            (*is_news, message.start, message.end) = (true, Some(event.position.into()), Some(end.into()));
        } else if let (EventKind::Hit { damage, .. }, Some(victim)) = (event.kind, event.victim)
            && sight.sees(victim)
        {
            // Of a hitbox that this hit used up, only the contact point is left.
            let spent = (true, sweep(event.position, event.position, 0.0));
            let (is_news, message) = sweeps.entry(event.source).or_insert(spent);
            *is_news = true;
            message.hit_ids.push(number(victim));
            message.damage.push(damage.get());
        }
    }
    sweeps.values().filter(|(is_news, _)| *is_news).for_each(|(_, message)| out.send(message));
}
