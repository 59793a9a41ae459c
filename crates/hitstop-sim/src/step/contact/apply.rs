//! Judged contacts change the world.

use super::knockback::{Blow, hitstop_ticks};
use super::{Contact, Verdict};
use crate::rules::{Explodes, Hit, Trigger};
use crate::shape::Shape;
use crate::step::{Log, spawn};
use crate::world::{Action, Character, Held, Life};
use crate::{EventKind, Impact, Points, Rules, State, World};
use glam::Vec3;

/// The contacts are in order of victim.
pub(in crate::step) fn apply(world: &mut World, rules: &Rules, contacts: &[Contact], log: &mut Log) {
    announce_shots(world, rules, contacts, log);
    let landed = || contacts.iter().filter(|contact| contact.verdict.lands());
    // Throws come first: a hit on the same tick then ends the hold, whoever is struck.
    for contact in landed() {
        spend_hitbox(world, rules, contact, log);
        match contact.verdict {
            Verdict::Grabbed => grab(world, rules, contact, log),
            Verdict::ThrowBroken => break_throw(world, rules, contact, log),
            _ => {}
        }
    }
    // Attackers come before victims, so that one who trades is rewarded whether or not the blow ends its move.
    for (contact, hit, impact) in hits(contacts, rules) {
        let damage = damage(contact, hit, impact, &world.characters[contact.victim_index], rules);
        if let Some(attacker) = contact.attacker_index {
            reward(&mut world.characters[attacker], contact, hit, impact, damage, rules);
        }
    }
    for on_victim in contacts.chunk_by(|a, b| a.victim == b.victim) {
        suffer(&mut world.characters[on_victim[0].victim_index], on_victim, rules, log);
        world.restore_puppet(on_victim[0].victim_index);
    }
}

fn hits<'a>(contacts: &'a [Contact], rules: &'a Rules) -> impl Iterator<Item = (&'a Contact, &'a Hit, Impact)> {
    contacts.iter().filter_map(|contact| match contact.verdict {
        Verdict::Hit(impact) => Some((contact, rules[contact.hitbox].hit.as_ref()?, impact)),
        _ => None,
    })
}

fn announce_shots(world: &World, rules: &Rules, contacts: &[Contact], log: &mut Log) {
    for (index, shot) in world.hitboxes.iter().enumerate() {
        if rules[shot.def].shape == Shape::Ray && shot.age == 0 && shot.life == Life::Live {
            let struck = contacts.iter().filter(|contact| contact.live == Some(index) && contact.verdict.lands());
            let stopped = struck.clone().count() >= usize::from(rules[shot.def].max_targets);
            let last = struck.max_by(|a, b| a.distance_m.total_cmp(&b.distance_m)).filter(|_| stopped);
            let end = last.map_or(shot.at.b, |contact| contact.point);
            log.add(shot.source, shot.at.a, EventKind::Shot { hitbox: shot.def, end });
        }
    }
}

/// Notes the victim, and ends a hitbox that has no room for more.
fn spend_hitbox(world: &mut World, rules: &Rules, contact: &Contact, log: &mut Log) {
    let Some(index) = contact.live else { return };
    let hitbox = &mut world.hitboxes[index];
    hitbox.victims.push(contact.victim);
    let explodes = hitbox.flying.is_some_and(|flying| rules[flying.def].explodes.contains(Explodes::ON_CONTACT));
    if hitbox.life != Life::Live || !(explodes || hitbox.victims.len() >= usize::from(rules[hitbox.def].max_targets)) {
        return;
    }
    hitbox.life = Life::Gone;
    if explodes {
        // It goes off where its way passed the victim, and not where the tick would have carried it.
        let way = hitbox.at.a - hitbox.previous.a;
        let overshoot = (hitbox.at.a - contact.point).dot(way) / way.length_squared().max(f32::MIN_POSITIVE);
        hitbox.frame.origin -= way * overshoot.clamp(0.0, 1.0);
        spawn::explode(&mut world.hitboxes, index, rules, log);
    }
}

fn grab(world: &mut World, rules: &Rules, contact: &Contact, log: &mut Log) {
    let Contact { source, hitbox, hurtbox, charge, .. } = *contact;
    let ticks = rules[hitbox].hit.as_ref().and_then(|hit| hit.throw_escape_ticks).unwrap_or(0);
    if let Some(thrower) = contact.attacker_index.filter(|_| rules[hitbox].melee) {
        world.characters[thrower].hitstop_ticks = ticks;
    }
    let victim = &mut world.characters[contact.victim_index];
    victim.keep_press(rules);
    (victim.action, victim.hitstop_ticks) = (Action::Held(Held { source, hitbox, hurtbox, charge }), ticks);
    (victim.velocity, victim.mind.resting) = (Vec3::ZERO, false);
    victim.show_at_once(State::HitMedium, rules);
    log.add_against(source, Some(victim.id), contact.point, EventKind::Grabbed);
}

fn break_throw(world: &mut World, rules: &Rules, contact: &Contact, log: &mut Log) {
    let escape = rules.mode.combat.throw_escape;
    let thrower = contact.attacker_index.filter(|_| rules[contact.hitbox].melee).map(|index| (index, -contact.outward));
    for (index, outward) in [(contact.victim_index, contact.outward)].into_iter().chain(thrower) {
        let character = &mut world.characters[index];
        Blow::pushback(outward, escape.pushback_m, escape.stun_ticks, rules).strike(character, rules);
        // The press that escaped has had its one action.
        (character.hitstop_ticks, character.press) = (0, None);
    }
    log.add_against(contact.source, Some(contact.victim), contact.point, EventKind::ThrowBroken);
}

/// One hit's damage to a victim that no hit of this tick has changed yet.
pub(super) fn damage(contact: &Contact, hit: &Hit, impact: Impact, victim: &Character, rules: &Rules) -> Points {
    if let Some((damage, _)) = contact.changed {
        return damage;
    }
    let combat = &rules.mode.combat;
    let charged = 1.0 + (hit.charged_damage_factor - 1.0) * contact.charge;
    let taken = victim.statuses.factor(rules, |status| status.taken_factor);
    if hit.damage < Points::ZERO {
        return hit.damage.scaled(charged);
    }
    if impact == Impact::Guarded {
        return hit.chip.scaled(charged * taken);
    }
    let hurtbox = rules[victim.kind].body.hurtboxes[usize::from(contact.hurtbox)].damage_factor;
    let counter = combat.counter_hit.filter(|_| impact == Impact::Counter).map_or(1.0, |rule| rule.damage_factor);
    let combo = combat.scaling.map_or(1.0, |rule| (1.0 - rule.step * f32::from(victim.combo.hits)).max(rule.least));
    hit.damage.scaled(charged * taken * hurtbox * counter * combo)
}

fn reward(attacker: &mut Character, contact: &Contact, hit: &Hit, impact: Impact, damage: Points, rules: &Rules) {
    if let Some(attack) = attacker.attack_behind(contact.source) {
        attack.connected = true;
    }
    if rules[contact.hitbox].melee {
        attacker.hitstop_ticks = attacker.hitstop_ticks.max(hitstop_ticks(hit, damage, rules));
    }
    if impact == Impact::Guarded {
        attacker.gain(rules, |trigger| trigger == Trigger::IsGuarded);
    } else {
        attacker.gain(rules, |trigger| trigger == Trigger::Hits);
        hit.attacker_counters.iter().for_each(|&change| attacker.change_counter(change, rules));
    }
}

/// All of a tick's damage adds up first. Then the strongest knockback wins.
fn suffer(victim: &mut Character, contacts: &[Contact], rules: &Rules, log: &mut Log) {
    if hits(contacts, rules).next().is_none() {
        return;
    }
    let before = *victim;
    let hits = || {
        hits(contacts, rules)
            .map(|(contact, hit, impact)| (contact, hit, impact, damage(contact, hit, impact, &before, rules)))
    };
    victim.take(hits().fold(Points::ZERO, |sum, (.., damage)| sum + damage), rules);
    let mut strongest: Option<Blow> = None;
    for (contact, hit, impact, damage) in hits() {
        let mut blow = Blow::of(hit, impact, damage, contact.outward, victim, rules);
        if let Some((blow, (_, factor))) = blow.as_mut().zip(contact.changed) {
            blow.scale(factor);
        }
        strongest = strongest.into_iter().chain(blow).reduce(Blow::stronger);
        victim.hitstop_ticks = victim.hitstop_ticks.max(hitstop_ticks(hit, damage, rules));
        mark(victim, hit, impact, rules);
        if impact != Impact::Guarded && blow.is_some() {
            victim.combo.hits = victim.combo.hits.saturating_add(1);
            victim.combo.juggles = victim.combo.juggles.saturating_add(contact.defence.is_juggled().into());
            victim.combo.damage = victim.combo.damage + damage;
        }
        let (knockback, stun_ticks) = blow.map_or((Vec3::ZERO, 0), |blow| (blow.velocity, blow.stun.ticks_left));
        let Contact { hitbox, hurtbox, .. } = *contact;
        let kind = EventKind::Hit { hitbox, hurtbox, impact, damage, knockback, stun_ticks };
        log.add_against(contact.source, Some(victim.id), contact.point, kind);
    }
    let harmful =
        hits().filter(|(contact, hit, ..)| hit.damage >= Points::ZERO && contact.source.owner != Some(before.id));
    let owned =
        harmful.filter_map(|(contact, .., damage)| Some(((damage, -contact.distance_m), contact.source.owner?)));
    if let Some((_, attacker)) = owned.reduce(|best, next| if next.0 > best.0 { next } else { best }) {
        victim.last_attacker = Some((attacker, rules.mode.lives.credit_ticks));
    }
    if let Some(brain) = victim.brain(rules) {
        victim.provoke(brain, victim.damage - before.damage, strongest.is_some());
    }
    if let Some(blow) = strongest {
        blow.strike(victim, rules);
    } else if matches!(victim.action, Action::Held(_)) && contacts.iter().any(|contact| contact.live.is_none()) {
        victim.action = Action::Free;
    }
}

/// Gives a victim the hit's statuses and counter changes.
fn mark(victim: &mut Character, hit: &Hit, impact: Impact, rules: &Rules) {
    if impact == Impact::Guarded {
        return victim.gain(rules, |trigger| trigger == Trigger::Guards);
    }
    victim.gain(rules, |trigger| trigger == Trigger::IsHit);
    hit.statuses.iter().for_each(|&status| victim.statuses.inflict(status));
    hit.victim_counters.iter().for_each(|&change| victim.change_counter(change, rules));
}
