//! Fighters and events as JSON. A trace prints these, and expectations are checked against the same keys.

use crate::trace::{Moment, can_act, frame_of, frames_in};
use crate::{points, rounded};
use hitstop_pack::scenario::Setup;
use hitstop_sim::{Aim, CharacterId, CharacterView, Event, EventKind, Impact, Rules, Side, Vec3};
use serde_json::{Map, Value, json};

#[derive(Clone, Copy)]
pub(super) struct Recorder<'a> {
    pub setup: &'a Setup,
    pub rules: &'a Rules,
}

/// Adds the place, and drops what does not apply.
fn finished(mut record: Value, position: Vec3) -> Value {
    for (axis, metres) in ["x", "y", "z"].into_iter().zip(position.to_array()) {
        record[axis] = rounded(metres, 2).into();
    }
    if let Value::Object(keys) = &mut record {
        keys.retain(|_, value| !value.is_null());
    }
    record
}

impl<'a> Recorder<'a> {
    pub(crate) fn name(self, fighter: usize) -> &'a str {
        &self.setup.fighters[fighter].name
    }

    /// A fighter's name, or a monster's kind.
    fn party(self, id: CharacterId, moment: &Moment) -> Option<&'a str> {
        let monster = || moment.kind_of(id).map(|kind| self.rules[kind].name.as_str());
        moment.index_of(id).map(|fighter| self.name(fighter)).or_else(monster)
    }

    pub(crate) fn moment(self, tick: i32, moment: &Moment) -> Value {
        let fighter = |(index, me)| (self.name(index).to_owned(), self.fighter(me));
        json!({
            "frame": frame_of(tick, self.rules),
            "phase": self.rules[moment.phase].name,
            "fighters": moment.fighters.iter().enumerate().map(fighter).collect::<Map<_, _>>(),
            "events": self.events(moment).collect::<Vec<_>>(),
        })
    }

    pub(crate) fn fighter(self, me: &CharacterView) -> Value {
        let rules = self.rules;
        let counters =
            rules.counters.iter().zip(me.counters).map(|(counter, value)| (counter.name.clone(), value.into()));
        let has = |index: usize| me.statuses.iter().any(|active| usize::from(active.status.0) == index);
        let statuses =
            rules.statuses.iter().enumerate().map(|(index, status)| (status.name.clone(), has(index).into()));
        let yaw = Aim::along(Vec3::new(me.facing.x, 0.0, me.facing.y)).yaw_rad().to_degrees();
        let record = json!({
            "state": me.state.name(),
            "move": me.attack.map(|attack| &rules[attack.of].name),
            "stage": me.attack.map(|attack| u16::from(attack.stage) + 1),
            "can_act": can_act(me),
            "grounded": me.grounded,
            "invulnerable": me.invulnerable,
            "armoured": me.armoured,
            "damage": points(me.damage),
            "health": me.health(rules).map(|(left, _)| points(left)),
            "combo": me.combo_hits,
            "stocks": rules.mode.lives.stocks.map(|_| me.stocks),
            "speed": rounded(me.velocity.length(), 2),
            "facing": rounded(if yaw > 180.001 { yaw - 360.0 } else { yaw }, 1),
            "counters": counters.collect::<Map<_, _>>(),
            "statuses": statuses.collect::<Map<_, _>>(),
        });
        finished(record, me.position)
    }

    pub(crate) fn events(self, moment: &Moment) -> impl Iterator<Item = Value> {
        moment.events.iter().filter_map(move |event| Some(finished(self.event(event, moment)?, event.position)))
    }

    fn event(self, event: &Event, moment: &Moment) -> Option<Value> {
        let (rules, name) = (self.rules, |id: Option<CharacterId>| self.party(id?, moment));
        let (by, on) = (name(event.source.owner), name(event.victim));
        let named = |event: &str, name: &str| json!({ "event": event, "by": by, "on": on, "name": name });
        let plain = |event: &str| json!({ "event": event, "by": by, "on": on });
        Some(match event.kind {
            EventKind::Joined | EventKind::Left => return None,
            EventKind::Jumped { .. } => plain("jumped"),
            EventKind::Landed { .. } => plain("landed"),
            EventKind::Dashed => plain("dashed"),
            EventKind::Grabbed => plain("grabbed"),
            EventKind::ThrowBroken => plain("throw_broken"),
            EventKind::Respawned => plain("respawned"),
            EventKind::Cue { cue, .. } => named("cue", &rules[cue]),
            EventKind::Launched(def) => named("launched", &rules[def].name),
            EventKind::Exploded(def) => named("exploded", &rules[def].name),
            EventKind::Clashed(def) => named("clashed", &rules[def].name),
            EventKind::Shot { hitbox, .. } => named("shot", &rules[hitbox].name),
            EventKind::PhaseStarted(phase) => named("phase_started", &rules[phase].name),
            EventKind::StageStarted { of, stage } => {
                json!({ "event": "move_started", "by": by, "name": rules[of].name, "stage": u16::from(stage) + 1 })
            }
            EventKind::Hit { hitbox, hurtbox, impact, damage, stun_ticks, .. } => {
                let body = event.victim.and_then(|id| moment.kind_of(id)).map(|kind| &rules[kind].body);
                let (kind, impact) = match impact {
                    Impact::Clean => ("hit", Some("clean")),
                    Impact::Counter => ("hit", Some("counter")),
                    Impact::Armoured => ("hit", Some("armoured")),
                    Impact::Guarded => ("guarded", None),
                };
                json!({
                    "event": kind, "by": by, "on": on, "name": rules[hitbox].name, "impact": impact,
                    "hurtbox": body.map(|body| &body.hurtboxes[usize::from(hurtbox)].name),
                    "damage": points(damage), "stun": frames_in(stun_ticks.into(), rules),
                })
            }
            EventKind::StatusDamage { status, damage } => {
                json!({ "event": "status_damage", "on": by, "name": rules[status].name, "damage": points(damage) })
            }
            EventKind::Collected { pickup, .. } => {
                json!({ "event": "collected", "by": on, "name": rules.arena.pickups[usize::from(pickup)].name })
            }
            EventKind::KnockedOut { by: credited, .. } => {
                json!({ "event": "knocked_out", "by": name(credited), "on": by })
            }
            EventKind::RoundEnded(winner) => self.ending("round_ended", winner, moment),
            EventKind::MatchEnded(winner) => self.ending("match_ended", winner, moment),
        })
    }

    fn ending(self, event: &str, winner: Option<Side>, moment: &Moment) -> Value {
        match winner {
            Some(Side::Solo(id)) => json!({ "event": event, "draw": false, "by": self.party(id, moment) }),
            Some(Side::Team(team)) => json!({ "event": event, "draw": false, "team": team }),
            None => json!({ "event": event, "draw": true }),
        }
    }
}
