//! Filling a view from a world.

use super::{AttackView, CharacterView, HitboxView, Leader, MonsterView, ProjectileView, View};
use crate::shape::flat;
use crate::world::{Action, BurstKind, Character, Hitbox, Life};
use crate::{Buttons, CharacterId, Rules, Scratch, State, World};

impl View {
    /// Makes this a view of all of `world`.
    pub fn capture(&mut self, world: &World, rules: &Rules) {
        self.capture_match(world, rules);
        self.characters.extend(world.characters.iter().map(|character| character.view(rules)));
        for hitbox in &world.hitboxes {
            self.add_hitbox(hitbox, rules);
        }
    }

    /// The same, but with only the characters that the last tick, played with `scratch`, can have changed.
    #[doc(hidden)]
    pub fn capture_active(&mut self, world: &World, rules: &Rules, scratch: &Scratch) {
        self.capture_match(world, rules);
        self.characters.extend(scratch.active().filter_map(|id| world.character(id, rules)));
        self.characters.sort_unstable_by_key(|character| character.id);
        world.hitboxes.iter().for_each(|hitbox| self.add_hitbox(hitbox, rules));
    }

    /// Makes this a view of what is within the view distance of `me`, or under full sync of all. `scratch` is the one that
    /// `world`'s last tick was played with.
    #[doc(hidden)]
    pub fn capture_around(&mut self, me: CharacterId, world: &World, rules: &Rules, scratch: &Scratch) {
        let Some(area) = rules.mode.area() else { return self.capture(world, rules) };
        self.capture_match(world, rules);
        let Some(centre) = world.index_of(me).map(|index| world.characters[index].position) else { return };
        let is_near = |place| flat(place - centre).length_squared() <= area.view_distance_m * area.view_distance_m;
        scratch.each_within(centre, area.view_distance_m, |index| {
            let other = &world.characters[index];
            if other.id != me && other.state != State::Out && is_near(other.position) {
                self.characters.push(other.view(rules));
            }
        });
        self.characters.extend(world.character(me, rules));
        self.characters.sort_unstable_by_key(|character| character.id);
        world.hitboxes.iter().filter(|it| is_near(it.frame.origin)).for_each(|hitbox| self.add_hitbox(hitbox, rules));
    }

    /// Takes the match's progress, and empties the lists of characters, hitboxes and projectiles.
    pub(crate) fn capture_match(&mut self, world: &World, rules: &Rules) {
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
        self.custom.clear();
        if let Some(block) = &world.custom {
            self.custom.reserve(crate::custom::MAX_STATE_BYTES);
            self.custom.extend_from_slice(&block.state);
        }
        self.leaders.clear();
        self.characters.clear();
        self.hitboxes.clear();
        self.projectiles.clear();
    }

    pub(crate) fn add_hitbox(&mut self, hitbox: &Hitbox, rules: &Rules) {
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

impl World {
    /// Fills `leaders` with the `most` players who have the most KOs, then the fewest deaths.
    #[doc(hidden)]
    pub fn list_leaders(&self, most: usize, leaders: &mut Vec<Leader>, rules: &Rules) {
        leaders.clear();
        for &Character { id, team, score, .. } in self.players(rules) {
            let place = leaders.partition_point(|it| (it.kos, score.deaths) >= (score.kos, it.deaths));
            if place < most {
                leaders.truncate(most - 1);
                leaders.insert(place, Leader { id, team, kos: score.kos, deaths: score.deaths });
            }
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
            armoured: self.is_armoured(rules) || self.is_poised(rules),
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
            monster: self.is_monster().then_some(MonsterView { mood: self.mind.mood, target: self.mind.target }),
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
