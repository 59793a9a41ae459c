//! What comes of each contact. Judging reads the world and changes nothing in it.

use super::{Contact, Verdict};
use crate::rules::{Guard, Height, Hit};
use crate::world::{Character, Defence};
use crate::{Impact, Rules, World};

/// Leaves the contacts in order of victim.
pub(in crate::step) fn judge(world: &World, rules: &Rules, contacts: &mut [Contact]) {
    if contacts.is_empty() {
        return;
    }
    let harmless = rules[world.progress.phase].harmless;
    for contact in contacts.iter_mut().filter(|contact| contact.verdict.lands()) {
        let victim = &world.characters[contact.victim_index];
        contact.verdict = if harmless { Verdict::Harmless } else { judge_alone(contact, victim, rules) };
        rules.custom.iter().for_each(|custom| super::review::review(contact, custom, world, rules));
    }
    for of_hitbox in contacts.chunk_by_mut(|a, b| a.live == b.live) {
        keep_nearest(of_hitbox, world, rules);
    }
    contacts.sort_unstable_by_key(|contact| (contact.victim, contact.hitbox, contact.live));
    settle_trades(contacts, rules);
    if rules.mode.combat.one_hit_per_tick {
        contacts.chunk_by_mut(|a, b| a.victim == b.victim).for_each(|on_victim| keep_strongest(on_victim, rules));
    }
}

fn judge_alone(contact: &Contact, victim: &Character, rules: &Rules) -> Verdict {
    let defence = contact.defence;
    if defence.contains(Defence::INVULNERABLE) {
        return Verdict::Invulnerable;
    }
    let Some(hit) = &rules[contact.hitbox].hit else { return Verdict::Sensed };
    if !hit.touches.contains(defence.posture()) {
        return Verdict::Untouchable;
    }
    if defence.is_juggled() && rules.mode.combat.juggle_limit.is_some_and(|limit| victim.combo.juggles >= limit) {
        return Verdict::JuggleLimit;
    }
    match hit.throw_escape_ticks {
        _ if defence.contains(Defence::POISED) => Verdict::Hit(Impact::Armoured),
        Some(0) => Verdict::Hit(Impact::Clean),
        Some(_) => Verdict::Grabbed,
        None if is_guarded(contact, hit, rules) => Verdict::Hit(Impact::Guarded),
        None if defence.contains(Defence::ARMOURED) => Verdict::Hit(Impact::Armoured),
        None if defence.contains(Defence::STARTING) => Verdict::Hit(Impact::Counter),
        None => Verdict::Hit(Impact::Clean),
    }
}

fn is_guarded(contact: &Contact, hit: &Hit, rules: &Rules) -> bool {
    let is_low = contact.defence.contains(Defence::LOW);
    let covers = match hit.height {
        Height::High => !is_low,
        Height::Mid => true,
        Height::Low => is_low,
        Height::Unguardable => false,
    };
    let faces_it = rules.mode.combat.guard != Some(Guard::Button) || contact.outward.dot(contact.victim_facing) <= 0.0;
    let heals = hit.damage.0 < 0;
    contact.defence.contains(Defence::GUARDING) && faces_it && covers && !heals
}

/// With more victims than a hitbox has room for, the nearest are hit.
fn keep_nearest(contacts: &mut [Contact], world: &World, rules: &Rules) {
    let hitbox = &world.hitboxes[contacts[0].live.expect("only found contacts are judged")];
    let room = usize::from(rules[hitbox.def].max_targets).saturating_sub(hitbox.victims.len());
    if contacts.len() > room {
        let rank = |contact: &Contact| (contact.distance_m, contact.point.to_array(), contact.victim);
        contacts.sort_unstable_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        for contact in contacts.iter_mut().filter(|contact| contact.verdict.lands()).skip(room) {
            contact.verdict = Verdict::TargetLimit;
        }
    }
}

/// How a melee attack ranks against one that meets it: by priority, and then a strike over a throw.
fn strength(contact: &Contact, rules: &Rules) -> Option<(i8, bool)> {
    let def = &rules[contact.hitbox];
    // One that has been settled already still counts, so that the order of settling does not.
    let lands = contact.verdict.lands() || contact.verdict == Verdict::LostPriority;
    let hit = def.hit.as_ref().filter(|_| def.melee && lands)?;
    Some((if rules.mode.combat.priority { hit.priority } else { 0 }, hit.throw_escape_ticks.is_none()))
}

/// Where two hit each other, the stronger attack wins. Equal strikes trade, and equal throws break.
fn settle_trades(contacts: &mut [Contact], rules: &Rules) {
    for index in 0..contacts.len() {
        let contact = &contacts[index];
        let (Some(own), Some(attacker)) = (strength(contact, rules), contact.source.owner) else { continue };
        let on_attacker = contacts[contacts.partition_point(|other| other.victim < attacker)..].iter();
        let answers = on_attacker.take_while(|other| other.victim == attacker);
        let answers =
            answers.filter(|other| other.source.owner == Some(contact.victim) && other.victim != contact.victim);
        match answers.filter_map(|other| strength(other, rules)).max() {
            Some(theirs) if theirs > own => contacts[index].verdict = Verdict::LostPriority,
            Some(theirs @ (_, false)) if theirs == own => contacts[index].verdict = Verdict::ThrowBroken,
            _ => {}
        }
    }
}

/// Of the attacks that land on one victim, the one with the highest priority, then damage, stands.
fn keep_strongest(contacts: &mut [Contact], rules: &Rules) {
    let rank = |contact: &Contact| {
        let hit = rules[contact.hitbox].hit.as_ref().filter(|_| contact.verdict.lands())?;
        Some((hit.priority, hit.damage, -contact.distance_m, contact.hitbox))
    };
    let stronger = |best: usize, next: usize| if rank(&contacts[next]) > rank(&contacts[best]) { next } else { best };
    let best = (1..contacts.len()).fold(0, stronger);
    for (index, contact) in contacts.iter_mut().enumerate() {
        if index != best && rank(contact).is_some() {
            contact.verdict = Verdict::OneHitPerTick;
        }
    }
}
