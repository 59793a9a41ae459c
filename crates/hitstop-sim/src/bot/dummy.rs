//! Training dummies.

use super::{Bot, vote};
use crate::rules::{Height, HitboxId, Plane};
use crate::{Aim, Buttons, CharacterId, CharacterView, Input, Rules, Stick, View};

/// What a [`Dummy`] does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Behaviour {
    /// Nothing.
    #[default]
    Stand,
    /// Guards every attack at its height, in modes that have a guard.
    Guard,
    /// Makes full jumps on the spot.
    Jump,
    /// Plays as a [`Bot`] of this level.
    Fight(u8),
    /// Plays these inputs, one per tick, over and over. On a line, each pass is mirrored if the dummy then faces the
    /// other way than it did on the first.
    Repeat(Vec<Input>),
}

/// An opponent to practise on.
#[derive(Clone, Debug)]
pub struct Dummy {
    behaviour: Behaviour,
    bot: Bot,
    /// The next input of a recording.
    cursor: usize,
    /// Whether it faced +X as the first pass, and as this pass, started.
    faced: Option<(bool, bool)>,
}

impl Dummy {
    /// A dummy. Only one that fights uses the seed.
    pub fn new(rules: &Rules, behaviour: Behaviour, seed: u64) -> Self {
        let level = if let Behaviour::Fight(level) = behaviour { level } else { 9 };
        Self { behaviour, bot: Bot::new(rules, level, seed), cursor: 0, faced: None }
    }

    /// What `me` does on the tick after `view`. Call it once per tick.
    pub fn input(&mut self, view: &View, rules: &Rules, me: CharacterId) -> Input {
        let Some(who) = view.character(me) else { return Input::default() };
        let still = Input { aim: who.aim, held: vote(view, rules), ..Input::default() };
        match &self.behaviour {
            Behaviour::Fight(_) => self.bot.input(view, rules, me),
            Behaviour::Guard if rules.mode.combat.guard.is_some() => {
                let low = if self.faces_a_low(view, rules, who) { Buttons::CROUCH } else { Buttons::empty() };
                Input { held: still.held | Buttons::GUARD | low, ..still }
            }
            Behaviour::Jump => {
                let pressed = if who.grounded && who.locked_ticks == 0 { Buttons::JUMP } else { Buttons::empty() };
                Input { held: still.held | Buttons::JUMP, pressed, ..still }
            }
            Behaviour::Repeat(recording) if !recording.is_empty() => {
                if self.cursor == 0 {
                    let now = who.facing.x > 0.0;
                    self.faced = Some((self.faced.map_or(now, |(first, _)| first), now));
                }
                let input = recording[self.cursor];
                self.cursor = (self.cursor + 1) % recording.len();
                let flipped = rules.mode.plane == Plane::Line && self.faced.is_some_and(|(first, now)| first != now);
                if flipped { mirrored(input) } else { input }
            }
            _ => still,
        }
    }

    /// Whether the next hit of somebody's running move must be guarded crouching.
    fn faces_a_low(&self, view: &View, rules: &Rules, me: &CharacterView) -> bool {
        let is_low = |hitbox: HitboxId| rules[hitbox].hit.as_ref().is_some_and(|hit| hit.height == Height::Low);
        let attacks = view.characters.iter().filter(|other| other.side() != me.side()).filter_map(|other| other.attack);
        let mut coming = attacks.filter_map(|attack| {
            self.bot.playbook.stage(attack.of, attack.stage).zones.iter().find(|zone| zone.tick + 1 >= attack.age)
        });
        coming.any(|zone| is_low(zone.hitbox))
            || view.hitboxes.iter().any(|hitbox| hitbox.source.owner != Some(me.id) && is_low(hitbox.def))
    }
}

fn mirrored(input: Input) -> Input {
    let stick = Stick { x: input.stick.x.saturating_neg(), ..input.stick };
    Input { stick, aim: Aim { yaw: input.aim.yaw.wrapping_neg(), ..input.aim }, ..input }
}
