//! Filling a view from a world.

use super::{AttackView, CharacterView, HitboxView, ProjectileView, View};
use crate::world::{Action, BurstKind, Character, Hitbox, Life};
use crate::{Buttons, Rules, World};

impl View {
    /// Makes this a view of all of `world`.
    pub fn capture(&mut self, world: &World, rules: &Rules) {
        self.capture_match(world, rules);
        self.characters.extend(world.characters.iter().map(|character| character.view(rules)));
        for hitbox in &world.hitboxes {
            self.add_hitbox(hitbox, rules);
        }
    }

    /// Takes the match's progress, and empties the lists of characters, hitboxes and projectiles.
    fn capture_match(&mut self, world: &World, rules: &Rules) {
        let progress = world.progress;
        (self.tick, self.phase, self.phase_ticks) = (world.tick, progress.phase, progress.phase_ticks);
        self.phase_ticks_left =
            rules[progress.phase].timer.map(|(ticks, _)| ticks.saturating_sub(progress.phase_ticks));
        (self.rounds, self.round_result) = (progress.rounds, progress.round_result);
        self.match_result = progress.match_result;
        for (list, waits) in [(&mut self.pickups, &world.pickups), (&mut self.hazards, &world.hazards)] {
            list.clear();
            list.extend(waits.iter().map(|wait| wait.ticks_left));
        }
        self.characters.clear();
        self.hitboxes.clear();
        self.projectiles.clear();
    }

    fn add_hitbox(&mut self, hitbox: &Hitbox, rules: &Rules) {
        if hitbox.life == Life::New {
            return;
        }
        let Hitbox { source, def, age, .. } = *hitbox;
        self.hitboxes.push(HitboxView { source, def, solid: hitbox.solid(rules), age, look: rules[def].look });
        if let Some(flying) = hitbox.flying {
            let (position, armed) = (hitbox.frame.origin, hitbox.is_armed(rules));
            self.projectiles.push(ProjectileView {
                source,
                def: flying.def,
                position,
                velocity: flying.velocity,
                armed,
            });
        }
    }
}

impl Character {
    pub(crate) fn view(&self, rules: &Rules) -> CharacterView {
        CharacterView {
            id: self.id,
            kind: self.kind,
            team: self.team,
            colour: self.colour,
            position: self.position,
            velocity: self.velocity,
            facing: self.facing,
            aim: self.input.aim,
            grounded: self.is_grounded(),
            teleports: self.teleports,
            state: self.state,
            locked_ticks: self.locked_ticks(rules),
            hitstop_ticks: self.hitstop_ticks,
            invulnerable: self.is_invulnerable(rules),
            armoured: self.is_armoured(rules),
            ready: self.holds(Buttons::READY),
            attack: self.attack_view(rules),
            animation: self.animation,
            target: self.target,
            damage: self.damage,
            stocks: self.score.stocks,
            kos: self.score.kos,
            deaths: self.score.deaths,
            round_wins: self.score.round_wins,
            combo_hits: self.combo.hits,
            combo_damage: self.combo.damage,
            jumps_left: self.jumps_left,
            can_dodge: !self.dodged && rules[self.kind].movement.dodge.is_some(),
            dash_cooldown_ticks: self.burst_cooldowns[BurstKind::Dash as usize],
            cooldowns: self.cooldowns,
            counters: self.counters,
            statuses: self.statuses,
        }
    }

    fn attack_view(&self, rules: &Rules) -> Option<AttackView> {
        let Action::Attack(attack) = self.action else { return None };
        Some(AttackView {
            of: attack.of,
            slot: attack.slot,
            stage: attack.stage,
            age: attack.age,
            connected: attack.connected,
            charging: self.is_charging(&attack, rules),
            charge: attack.charge,
        })
    }
}
