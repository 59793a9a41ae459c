//! Whether a state that came from outside is one that the rules can play.

use super::{Action, Attack, Character, Hitbox, World, walk};
use crate::rules::{Body, MAX_TARGETS};
use crate::{Rules, SLOTS, Snapshot};

/// Why bytes were refused as a [`World`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorldError {
    /// They are cut short, too long or damaged.
    #[error("the bytes are not a world")]
    Malformed,
    /// They name something that the rules lack, or pass one of their limits.
    #[error("the world does not fit the rules: see its {0}")]
    Unfit(&'static str),
}

impl World {
    pub(super) fn check(&self, rules: &Rules) -> Result<(), WorldError> {
        let (limits, characters) = (rules.mode.limits, &self.characters);
        let monsters = rules.arena.monsters.len();
        let is_in_its_place = |(index, character): (usize, &Character)| match rules.arena.monsters.get(index) {
            Some(home) => {
                character.is_monster() && (character.kind, character.id.get() as usize) == (home.kind, index + 1)
            }
            None => !character.is_monster(),
        };
        let checks = [
            ("numbers", walk::is_tame(self)),
            ("phase", self.progress.phase.is_in(rules)),
            ("pickups", self.pickups.len() == rules.arena.pickups.len()),
            ("hazards", self.hazards.len() == rules.arena.hazards.len()),
            ("size", characters.len() <= monsters + usize::from(limits.players)),
            ("size", self.hitboxes.len() <= limits.hitboxes as usize),
            ("monsters", characters.len() >= monsters && characters.iter().enumerate().all(is_in_its_place)),
            ("tracks", self.focus.is_none() && self.tracks.fit(characters, rules)),
            ("ids", characters.iter().map(|each| each.id).chain([self.next_id]).is_sorted_by(|a, b| a < b)),
            ("characters", characters.iter().all(|character| character.fits(rules))),
            ("hitboxes", self.hitboxes.iter().all(|hitbox| hitbox.fits(rules))),
        ];
        checks.iter().find(|(_, holds)| !holds).map_or(Ok(()), |(part, _)| Err(WorldError::Unfit(part)))
    }
}

impl Character {
    pub(crate) fn fits(&self, rules: &Rules) -> bool {
        self.kind.is_in(rules)
            && self.action_fits(rules)
            && self.facing.is_normalized()
            && self.press.and_then(|press| press.slot).is_none_or(|slot| slot < SLOTS)
            && self.directions.iter().all(|direction| direction.numpad <= 9)
            && self.statuses.iter().all(|active| active.status.is_in(rules))
            && self.animation.fits(&rules[self.kind].body)
    }

    fn action_fits(&self, rules: &Rules) -> bool {
        let kind = &rules[self.kind];
        match self.action {
            Action::Burst { kind: burst, age, .. } => burst.of(&kind.movement).is_some_and(|burst| age < burst.ticks),
            Action::Warp { attack, .. } | Action::Attack(attack) => attack.fits(rules, self),
            Action::Held(held) => held.hitbox.is_in(rules) && usize::from(held.hurtbox) < kind.body.hurtboxes.len(),
            _ => true,
        }
    }
}

impl Attack {
    fn fits(&self, rules: &Rules, owner: &Character) -> bool {
        rules[owner.kind].has_move(self.of)
            && rules[self.of].stages.get(usize::from(self.stage)).is_some_and(|stage| self.age < stage.ticks)
    }
}

impl Hitbox {
    pub(crate) fn fits(&self, rules: &Rules) -> bool {
        self.def.is_in(rules)
            && self.age < rules[self.def].ticks
            && self.victims.len() < MAX_TARGETS
            && self.frame.facing.is_normalized()
            && self.flying.is_none_or(|flying| flying.def.is_in(rules))
    }
}

impl Snapshot {
    /// Whether `body` can take this pose: some slot is active, and each active one names a clip of the body.
    pub fn fits(&self, body: &Body) -> bool {
        let known = |clip: u8| usize::from(clip) < body.clips.len();
        known(self.slots[0].clip) && self.blend().next().is_some() && self.blend().all(|(slot, _)| known(slot.clip))
    }
}
