//! Choosing moves, punishing, and seeing a move through: aim, charge, chain and cancel.

use super::Mind;
use super::hands::lead_ticks;
use super::playbook::{Delivery, Zone};
use super::sight::{Foe, Scene};
use crate::rules::{Binding, Chains, MoveId, Stances};
use crate::shape::{flat, raised};
use crate::{AttackView, Buttons, CharacterView};
use glam::Vec3;

/// What a bot has settled about its running move.
#[derive(Clone, Debug, Default)]
pub(super) struct FollowThrough {
    /// The stage for which it has decided what comes next.
    decided: Option<(MoveId, u8)>,
    /// How far it means to charge, if the range asks no more.
    charge: f32,
    /// How far off it aims, per metre.
    wobble: Vec3,
    /// Whether it takes the opening that the foe is giving; `None` while there is none.
    seizes: Option<bool>,
}

impl FollowThrough {
    pub(crate) fn end(&mut self) {
        self.decided = None;
    }
}

impl Scene<'_> {
    /// The bindings that the bot could use now, from the ground or from the air.
    pub(crate) fn options(&self, grounded: bool) -> impl Iterator<Item = Binding> {
        let stances = if grounded { Stances::STANDING | Stances::CROUCHING } else { Stances::AIRBORNE };
        self.kind.bindings.iter().copied().filter(move |binding| {
            let of = binding.starts;
            binding.stances.intersects(stances)
                && self.me.cooldown_ticks(self.rules, of) == 0
                && self.can_afford(of)
                && self.out(of).is_none()
        })
    }

    pub(crate) fn can_afford(&self, of: MoveId) -> bool {
        let mut requires = self.rules[of].requires.iter();
        requires.all(|range| (range.min..=range.max).contains(&self.me.counters[usize::from(range.counter.0)]))
    }

    /// Where the projectile is that pressing for this move would set off.
    fn out(&self, of: MoveId) -> Option<Vec3> {
        let def = self.rules[of].detonates?;
        let mut mine = self.view.projectiles.iter().filter(|it| it.def == def && it.source.owner == Some(self.me.id));
        mine.next().map(|projectile| projectile.position)
    }

    /// The options that would hit and leave the bot on the stage, each with the ticks until it hits.
    pub(crate) fn strikes(&self, foe: &Foe, slack_m: f32) -> impl Iterator<Item = (Binding, u16)> {
        self.options(self.me.grounded).filter_map(move |binding| Some((binding, self.strike(binding, foe, slack_m)?)))
    }

    pub(crate) fn strike(&self, binding: Binding, foe: &Foe, slack_m: f32) -> Option<u16> {
        let of = binding.starts;
        let lead_ticks = lead_ticks(self, binding).saturating_sub(self.me.hitstop_ticks.into());
        let ticks = self.would_hit(of, foe, lead_ticks, slack_m)?;
        let warp_m = self.rules[of].warp.map_or(0.0, |warp| (foe.range_m - warp.attack_range_m).max(0.0));
        let safe = self.has_ground_along(foe.toward, warp_m + self.facts(of).travel_m + 0.3);
        (safe && !(foe.who.invulnerable && foe.who.locked_ticks >= ticks)).then_some(ticks)
    }

    /// How long `who` can neither act nor hit, if the bot has had time to see it.
    fn opening_ticks(&self, who: &CharacterView, reaction_ticks: u16) -> u16 {
        let spent = |attack: AttackView| {
            let struck = self.playbook.stage(attack.of, attack.stage).zones.iter().all(|zone| zone.tick < attack.age);
            let last = self.rules[attack.of].stages[usize::from(attack.stage)].chains != Chains::OnPress;
            struck
                && (last || !attack.connected)
                && (attack.age >= reaction_ticks || attack.connected || attack.stage > 0)
        };
        if who.state.is_hitstun() || who.attack.is_some_and(spent) { who.locked_ticks } else { 0 }
    }
}

impl Mind {
    /// Starts a move at the foe.
    pub(super) fn attack(&mut self, scene: &Scene, foe: &Foe, binding: Binding) {
        let error = self.skill.aim_error;
        let mut off = || (self.random.unit() * 2.0 - 1.0) * error;
        self.follow.wobble = Vec3::new(off(), off(), off());
        self.follow.charge = if foe.range_m > 2.5 && self.chance(0.4) { self.random.unit() } else { 0.0 };
        if let Some(zone) = scene.facts(binding.starts).zones.first() {
            self.aim(scene, foe, zone, zone.tick);
        }
        self.hands.lock(foe);
        self.hands.perform(scene, binding, foe.toward);
        self.plan.finish();
    }

    /// Aims where the foe will be when what starts in `ticks` gets there.
    fn aim(&mut self, scene: &Scene, foe: &Foe, zone: &Zone, ticks: u16) {
        let place = scene.predict(foe, scene.seconds(ticks) + zone.flight_s(scene, foe.range_m));
        let from = |height_m: f32| scene.me.position + Vec3::Y * height_m;
        let along = match zone.delivery {
            Delivery::Lobbed { from, .. } => raised(flat(place - scene.me.position) - foe.toward * from.z, -from.y),
            _ => scene.chest(foe.who, place) - from((zone.low_m + zone.high_m) / 2.0),
        };
        self.hands.look(along + self.follow.wobble * along.length());
    }

    /// Hits a foe who cannot answer with the most damage that is sure to arrive in time.
    pub(super) fn punish(&mut self, scene: &Scene, foe: &Foe) -> bool {
        let opening_ticks = scene.opening_ticks(foe.who, self.skill.reaction_ticks);
        if opening_ticks == 0 {
            self.follow.seizes = None;
            return false;
        }
        let seizes = self.follow.seizes.unwrap_or_else(|| self.chance(self.skill.execution));
        self.follow.seizes = Some(seizes);
        if !seizes {
            return false;
        }
        let in_time = scene.strikes(foe, 0.0).filter(|&(_, ticks)| ticks < opening_ticks);
        let worth = |binding: Binding| scene.worth(binding.starts, foe) * scene.worth(binding.starts, foe);
        let best = self.hands.are_free(scene).then(|| self.pick(in_time.map(|(binding, _)| (binding, worth(binding)))));
        match best.flatten() {
            Some(binding) => self.attack(scene, foe, binding),
            None if foe.floor_m.is_some() && foe.range_m > 1.2 && foe.range_m < 6.0 => self.chase(scene, foe),
            None => return false,
        }
        true
    }

    /// Sets off a projectile that is passing an enemy.
    pub(super) fn detonate(&mut self, scene: &Scene) -> bool {
        let close = |place: Vec3| scene.enemies().any(|who| scene.chest(who, who.position).distance(place) < 1.6);
        let stance = if scene.me.grounded { Stances::STANDING } else { Stances::AIRBORNE };
        let mut triggers = scene.kind.bindings.iter().filter(|binding| binding.stances.contains(stance));
        let Some(&trigger) = triggers.find(|binding| scene.out(binding.starts).is_some_and(close)) else {
            return false;
        };
        let fires = self.hands.are_free(scene) && self.chance(self.skill.execution * 0.3);
        if fires {
            self.hands.perform(scene, trigger, scene.me.facing);
        }
        fires
    }

    pub(super) fn follow_through(&mut self, scene: &Scene, foe: Option<&Foe>) {
        let Some(attack) = scene.me.attack else { return };
        let stage = &scene.rules[attack.of].stages[usize::from(attack.stage)];
        let homing = self.steer_home(scene);
        let Some(foe) = foe.filter(|_| !homing) else { return };
        if stage.steering > 0.0 || !scene.on_a_line() {
            self.hands.push(if scene.has_ground_along(foe.toward, 1.5) { foe.toward } else { -foe.toward * 0.1 });
        }
        let facts = scene.playbook.stage(attack.of, attack.stage);
        let Some(zone) = facts.zones.first() else { return };
        self.aim(scene, foe, zone, zone.tick.saturating_sub(attack.age));
        if stage.charge.is_some_and(|charge| attack.age <= charge.at) && attack.charge < self.charge_for(zone, foe) {
            self.hands.hold(attack.slot.map_or(Buttons::empty(), Buttons::slot));
        }
        let over = attack.connected || facts.zones.iter().all(|zone| zone.tick < attack.age);
        if over && self.follow.decided.replace((attack.of, attack.stage)) != Some((attack.of, attack.stage)) {
            self.continue_combo(scene, foe, attack);
        }
    }

    fn charge_for(&self, zone: &Zone, foe: &Foe) -> f32 {
        let needed = (foe.range_m + 0.5 - zone.far_m) / (zone.charged_far_m - zone.far_m).max(0.01);
        let whim = if foe.range_m > 2.2 { self.follow.charge } else { 0.0 };
        if zone.charged_far_m > zone.far_m + 0.01 { needed.max(whim).min(1.0) } else { whim }
    }

    /// Once a stage has hit, been guarded or missed: cancels it, chains it, or lets it end.
    fn continue_combo(&mut self, scene: &Scene, foe: &Foe, attack: AttackView) {
        let stage = &scene.rules[attack.of].stages[usize::from(attack.stage)];
        let hit = attack.connected && foe.who.state.is_hitstun();
        let chain = attack.slot.filter(|_| stage.chains == Chains::OnPress);
        if hit && self.chance(self.skill.execution) {
            let open = |of: MoveId| {
                stage.cancels.iter().any(|cancel| cancel.window.contains(attack.age + 1) && cancel.moves.contains(&of))
            };
            let sure = scene.strikes(foe, 0.0).filter(|&(b, ticks)| open(b.starts) && ticks < foe.who.locked_ticks);
            let cancels = sure.map(|(binding, _)| (Some(binding), scene.worth(binding.starts, foe)));
            let stays = chain.map(|_| (None, 4.0 * scene.playbook.stage(attack.of, attack.stage + 1).damage));
            if let Some(binding) = self.pick(cancels.chain(stays)).flatten() {
                return self.attack(scene, foe, binding);
            }
        }
        // A beginner mashes whatever happened; an expert goes on only after a hit.
        let odds = if hit { 0.5 + self.skill.execution / 2.0 } else { 0.55 - self.skill.execution / 2.0 };
        let room = scene.has_ground_along(foe.toward, 1.0);
        if let Some(slot) = chain.filter(|_| room && self.chance(odds)) {
            self.hands.tap(scene, Buttons::slot(slot));
        }
    }
}

impl Scene<'_> {
    /// How much landing a move is worth: its damage, and its launch against one who is ready to fly.
    pub(crate) fn worth(&self, of: MoveId, foe: &Foe) -> f32 {
        let facts = self.facts(of);
        let ripeness = if foe.who.health(self.rules).is_none() { foe.who.damage.get() / 100.0 } else { 0.0 };
        facts.damage.max(1.0) + facts.growth * ripeness * 0.2
    }
}
