//! A shooter's word on how its target was posed.

use crate::rules::ClipId;
use crate::shape::Shape;
use crate::{CharacterId, Command, Rules, Snapshot, World};

/// A claim that came with a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claimed {
    /// The shooter.
    pub by: CharacterId,
    /// Whom it is about.
    pub target: CharacterId,
    /// The pose that was claimed.
    pub snapshot: Snapshot,
    /// Its [`Snapshot::delta`] from the pose that the target's track had.
    pub delta: f32,
    /// Whether that was near enough for the claimed pose to be tested.
    pub used: bool,
}

/// Lists the first claim of each who fires on this tick. One about an unknown target is ignored.
pub(in crate::step) fn weigh_claims(world: &World, rules: &Rules, commands: &[Command], claims: &mut Vec<Claimed>) {
    claims.clear();
    for command in commands {
        if let &Command::Claim { by, target, snapshot } = command
            && claims.iter().all(|claim| claim.by != by)
        {
            claims.extend(weigh(world, rules, by, target, snapshot));
        }
    }
}

fn weigh(world: &World, rules: &Rules, by: CharacterId, target: CharacterId, snapshot: Snapshot) -> Option<Claimed> {
    world.hitboxes.iter().find(|it| it.source.owner == Some(by) && it.age == 0 && rules[it.def].shape == Shape::Ray)?;
    let (index, moment) = (world.index_of(target)?, world.moment_seen_by(world.index_of(by)?, rules)?);
    let (body, truth) =
        (&rules[world.characters[index].kind].body, world.tracks.sighting(index, moment, rules)?.animation);
    let delta = snapshot.delta(&truth, |clip| body.clip(ClipId(clip)).looping);
    Some(Claimed {
        by,
        target,
        snapshot,
        delta,
        used: delta <= rules.mode.area()?.claim_threshold && snapshot.fits(body),
    })
}
