//! Seeing an attack coming and answering it, and making the best of being hit.

use super::Mind;
use super::hands::lead_ticks;
use super::playbook::{BODY_M, Delivery};
use super::sight::{Foe, Scene, is_guarding};
use crate::rules::{Height, Hit};
use crate::shape::flat;
use crate::{CharacterView, ProjectileView, State};
use glam::Vec2;

#[derive(Clone, Debug, Default)]
pub(super) struct Wariness {
    /// What it does about the present threat, decided once when it sees it.
    answer: Option<Answer>,
    /// Whether it will escape the throw that holds it; `None` when none does.
    escapes: Option<bool>,
    /// Whether it last guarded low.
    low: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Ignore,
    Guard,
    Evade,
    Jump,
    Reversal,
}

/// An attack on its way.
struct Threat<'a> {
    seconds: f32,
    /// A level unit vector from the bot to it.
    toward: Vec2,
    hit: Option<&'a Hit>,
    is_projectile: bool,
}

impl<'a> Scene<'a> {
    /// The soonest attack that the bot has had time to see.
    fn threat(&self, reaction_ticks: u16) -> Option<Threat<'a>> {
        let swings = self.enemies().filter_map(|who| self.swing(who, reaction_ticks));
        let shots = self.view.projectiles.iter().filter_map(|it| self.shot(it, reaction_ticks));
        swings.chain(shots).min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    fn swing(&self, who: &CharacterView, reaction_ticks: u16) -> Option<Threat<'a>> {
        let seen = |age: u16| age >= reaction_ticks || is_guarding(self.me);
        let attack = who.attack.filter(|attack| attack.stage > 0 || attack.charge > 0.3 || seen(attack.age))?;
        let (toward, range_m) = self.bearing(who.position);
        let aimed_here = who.facing.dot(toward) < if range_m > 4.0 { -0.95 } else { -0.2 };
        let mut zones = self.playbook.stage(attack.of, attack.stage).zones.iter();
        let zone = zones.find(|zone| {
            let direct = matches!(zone.delivery, Delivery::Direct | Delivery::Aimed);
            let reaches = range_m < zone.charged_far_m + BODY_M + 0.5 && (aimed_here || zone.near_m < -range_m);
            direct && reaches && zone.tick + 1 >= attack.age && self.me.position.y - who.position.y < zone.high_m + 0.5
        })?;
        let seconds = self.seconds(zone.tick.saturating_sub(attack.age));
        Some(Threat { seconds, toward, hit: self.rules[zone.hitbox].hit.as_ref(), is_projectile: false })
    }

    fn shot(&self, projectile: &ProjectileView, reaction_ticks: u16) -> Option<Threat<'a>> {
        let (offset, velocity) = (flat(self.me.position - projectile.position), flat(projectile.velocity));
        let seconds = offset.dot(velocity) / velocity.length_squared().max(0.01);
        let comes = seconds > 0.0 && seconds < 0.5 && (velocity * seconds).distance(offset) < 1.2;
        if !comes || !self.is_hostile(projectile.source.owner) {
            return None;
        }
        // The throw gives it away before it flies.
        let age = self.view.hitboxes.iter().find(|hitbox| hitbox.source == projectile.source).map(|hitbox| hitbox.age);
        let hit = self.rules[self.rules[projectile.def].hitbox].hit.as_ref();
        let threat = Threat { seconds, toward: self.bearing(projectile.position).0, hit, is_projectile: true };
        age.is_none_or(|age| age >= reaction_ticks / 2).then_some(threat)
    }
}

impl Mind {
    /// Answers the soonest threat, if there is one and the bot is awake to it.
    pub(super) fn defend(&mut self, scene: &Scene, foe: Option<&Foe>) -> bool {
        self.wary.escapes = None;
        let Some(threat) = scene.threat(self.skill.reaction_ticks) else {
            self.wary.answer = None;
            let pinned = scene.me.locked_ticks > 0 && (is_guarding(scene.me) || scene.me.state == State::WakeUp);
            if pinned {
                self.hands.guard(scene, self.wary.low);
            }
            return pinned;
        };
        let answer = self.wary.answer.unwrap_or_else(|| self.choose_answer(scene, &threat));
        self.wary.answer = Some(answer);
        match answer {
            Answer::Ignore => return false,
            Answer::Reversal if foe.is_some_and(|foe| self.reverse(scene, foe)) => {}
            Answer::Guard | Answer::Reversal => self.guard_against(scene, &threat),
            Answer::Evade => self.evade(scene, &threat),
            Answer::Jump => self.jump_over(scene, &threat),
        }
        true
    }

    fn choose_answer(&mut self, scene: &Scene, threat: &Threat) -> Answer {
        if !is_guarding(scene.me) && !self.chance(self.skill.vigilance) {
            return Answer::Ignore;
        }
        let stoppable =
            threat.hit.is_none_or(|hit| hit.throw_escape_ticks.is_none() && hit.height != Height::Unguardable);
        let guards = scene.rules.mode.combat.guard.is_some() && scene.me.grounded && stoppable;
        let choices = [
            (Answer::Guard, if guards { 12.0 } else { 0.0 }),
            (Answer::Evade, if guards { 0.0 } else { 6.0 }),
            (Answer::Jump, if threat.is_projectile { 5.0 } else { 0.0 }),
            (Answer::Reversal, if threat.is_projectile { 0.0 } else { self.skill.execution }),
        ];
        self.pick(choices).unwrap_or(Answer::Ignore)
    }

    fn guard_against(&mut self, scene: &Scene, threat: &Threat) {
        self.wary.low = threat.hit.is_none_or(|hit| hit.height != Height::High);
        self.hands.guard(scene, self.wary.low);
    }

    /// Steps out of the way, and dashes or dodges as the attack arrives.
    fn evade(&mut self, scene: &Scene, threat: &Threat) {
        let aside = threat.toward.perp() * self.route.side();
        let away = if scene.on_a_line() { -threat.toward } else { (aside - threat.toward * 0.4).normalize() };
        self.walk(scene, away);
        if threat.seconds < 0.12 && !self.dash(scene, away, f32::MAX) {
            self.dash(scene, -away, f32::MAX);
        }
    }

    fn jump_over(&mut self, scene: &Scene, threat: &Threat) {
        self.walk(scene, threat.toward);
        if scene.me.grounded && threat.seconds < 0.4 {
            self.hands.jump(scene);
        }
    }

    /// Meets the attack with a move that nothing hits as it starts.
    fn reverse(&mut self, scene: &Scene, foe: &Foe) -> bool {
        let shielded = scene.strikes(foe, 0.2).find(|&(binding, _)| {
            let stage = &scene.rules[binding.starts].stages[0];
            lead_ticks(scene, binding) < 6 && stage.invulnerable.iter().any(|window| window.start <= 2)
        });
        shielded.filter(|_| self.hands.are_free(scene)).map(|(binding, _)| self.attack(scene, foe, binding)).is_some()
    }

    /// In hitstun: escapes a throw, bends a launch toward the stage, and is guarding when the stun ends.
    pub(super) fn endure(&mut self, scene: &Scene, foe: Option<&Foe>) {
        self.wary.answer = None;
        let throwing = |who: &CharacterView| {
            let attack = who.attack.filter(|attack| !attack.connected && scene.me.hitstop_ticks > 0)?;
            let hold_ticks = scene.playbook.stage(attack.of, attack.stage).hit(scene.rules)?.throw_escape_ticks?;
            Some(attack.age + u16::from(hold_ticks.saturating_sub(scene.me.hitstop_ticks)))
        };
        if let Some(age) = foe.and_then(|foe| throwing(foe.who)) {
            let escapes = self.wary.escapes.unwrap_or_else(|| self.chance(self.skill.execution * 0.6));
            let now = escapes && age > self.skill.reaction_ticks;
            self.wary.escapes = Some(escapes && !now);
            if now {
                self.hands.tap(scene, scene.rules.mode.combat.throw_escape.buttons.iter().next().unwrap_or_default());
            }
        } else if scene.rules.mode.combat.guard.is_some() && scene.me.grounded {
            self.hands.guard(scene, true);
        } else {
            self.hands.push(scene.bearing(self.route.haven(scene)).0 * self.skill.execution);
        }
    }
}
