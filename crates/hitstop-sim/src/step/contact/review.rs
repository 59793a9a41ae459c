//! Custom rules have their say on a hit.

use super::{Contact, Verdict, apply};
use crate::custom::Custom;
use crate::random::scramble;
use crate::rules::HitboxId;
use crate::{CharacterId, CharacterView, Impact, Points, Random, Rules, World};
use glam::Vec3;

const MOST_DAMAGE: i32 = 100_000_000;
const MOST_KNOCKBACK_FACTOR: f32 = 10.0;

/// An attack that is about to land. The engine reads back `damage`, `knockback_factor` and `refused`.
///
/// A throw comes twice: as it takes hold, when it can be refused, and as it lands, when it can be changed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// After every factor; negative heals. At most a million points either way.
    pub damage: Points,
    /// Multiplies the speed that it gives the victim: from 0 to 10, and 1 at first.
    pub knockback_factor: f32,
    /// Set it, and the attack passes through, as it does one who is invulnerable. While it lasts it can come again.
    pub refused: bool,
    /// `None` for a hazard, or for one who has left.
    pub attacker: Option<CharacterView>,
    /// As no hit of this tick has changed it.
    pub victim: CharacterView,
    /// What hits.
    pub hitbox: HitboxId,
    /// Which of the victim's hurtboxes.
    pub hurtbox: u8,
    /// How; `None` as a throw takes hold.
    pub impact: Option<Impact>,
    /// Where.
    pub point: Vec3,
    /// A generator of this hit's own, which comes from the world's and uses up none of it.
    pub random: Random,
    /// What the pack compiled to.
    pub rules: &'a Rules,
}

#[inline(never)]
pub(super) fn review(contact: &mut Contact, custom: &Custom, world: &World, rules: &Rules) {
    let impact = match contact.verdict {
        Verdict::Hit(impact) => Some(impact),
        Verdict::Grabbed => None,
        _ => return,
    };
    let (Some(def), victim) = (&rules[contact.hitbox].hit, &world.characters[contact.victim_index]) else { return };
    let source = contact.source;
    let key = [source.owner.map_or(0, CharacterId::get), source.activation, source.entry, victim.id.get()];
    let mut hit = Hit {
        damage: apply::damage(contact, def, impact.unwrap_or(Impact::Clean), victim, rules),
        knockback_factor: 1.0,
        refused: false,
        attacker: source.owner.and_then(|id| world.character(id, rules)),
        victim: victim.view(rules),
        hitbox: contact.hitbox,
        hurtbox: contact.hurtbox,
        impact,
        point: contact.point,
        random: Random::new(key.into_iter().fold(world.random.seed(), |seed, part| scramble(seed ^ u64::from(part)))),
        rules,
    };
    custom.hooks.on_hit(world.custom_state(), &mut hit);
    let factor = if hit.knockback_factor.is_nan() { 1.0 } else { hit.knockback_factor };
    contact.changed =
        Some((Points(hit.damage.0.clamp(-MOST_DAMAGE, MOST_DAMAGE)), factor.clamp(0.0, MOST_KNOCKBACK_FACTOR)));
    // A hold has to end, so the end of one always lands.
    if hit.refused && contact.live.is_some() {
        contact.verdict = Verdict::Refused;
    }
}
