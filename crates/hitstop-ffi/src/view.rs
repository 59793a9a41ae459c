//! One frame's view and events, laid out for C.

use crate::boundary::{c_string, index, lend, side, who};
use crate::{HitstopAffine, HitstopCharacter, HitstopEvent, HitstopHurtbox, HitstopOutcome, HitstopResult};
use crate::{HitstopSolid, HitstopSource, HitstopVec3};
use hitstop_client::{Session, Status};
use hitstop_sim::custom::{Score, Zone};
use hitstop_sim::{CharacterView, HitboxView, Leader, ProjectileView, Rules, View};
use std::ffi::{CString, c_char};

/// A set of the parts of a view that take time to work out.
pub type HitstopDetails = u32;
/// Each character's bones.
pub const HITSTOP_DETAIL_BONES: HitstopDetails = 1;
/// Each character's hurtboxes.
pub const HITSTOP_DETAIL_HURTBOXES: HitstopDetails = 2;

/// Where a session stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub enum HitstopStatus {
    /// It has been admitted, and waits for the state of the match. The view is empty.
    #[default]
    Connecting,
    /// It is following the match.
    Playing,
    /// It has predicted as far as it may, and the picture waits for the server.
    Stalled,
    /// The connection dropped, and it is asking for its character back.
    Reconnecting,
    /// It is over. The last picture stays.
    Ended,
}

/// A live hitbox.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct HitstopHitbox {
    /// Its stable identity, with its owner.
    pub source: HitstopSource,
    /// An index into the rules' hitboxes.
    pub index: i32,
    /// How to draw it: an index into the rules' cues, or -1.
    pub look: i32,
    /// Its shape in the world.
    pub solid: HitstopSolid,
    /// How many ticks it has lived before this one.
    pub age: u16,
}

/// A projectile. Its shape and look are those of the hitbox with the same source.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct HitstopProjectile {
    /// Its stable identity, with its owner.
    pub source: HitstopSource,
    /// An index into the rules' projectiles.
    pub index: i32,
    /// Its centre.
    pub position: HitstopVec3,
    /// In m/s.
    pub velocity: HitstopVec3,
    /// Whether it can touch anybody yet.
    pub armed: bool,
}

/// A line of the scoreboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct HitstopLeader {
    /// Who.
    pub id: u32,
    /// KOs credited to it in this match.
    pub kos: u16,
    /// KOs suffered in this match.
    pub deaths: u16,
    /// Its team, from 1; 0 for none.
    pub team: u8,
}

/// An upright cylinder that custom rules show.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct HitstopZone {
    /// The middle of its floor.
    pub centre: HitstopVec3,
    /// Its radius.
    pub radius_m: f32,
    /// Its height.
    pub height_m: f32,
    /// The id of a holder who has no team, or 0.
    pub holder: u32,
    /// The team that holds it, or 0.
    pub team: u8,
}

/// A score that custom rules show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct HitstopScore {
    /// More is better.
    pub points: i32,
    /// Whose, if it is a character's; or 0.
    pub character: u32,
    /// Whose, if it is a team's; or 0.
    pub team: u8,
}

/// What to draw on this frame, between two ticks and with corrections smoothed, and what has happened since the last.
/// It and its lists last until the session is next updated, or is freed.
#[derive(Debug, Default)]
#[repr(C)]
pub struct HitstopView {
    /// Where the session stands.
    pub status: HitstopStatus,
    /// Why it has ended, if it has.
    pub ending: HitstopResult,
    /// The status, or why it has ended, in words for the player.
    pub status_text: *const c_char,
    /// The id of the first local player's character; 0 for a spectator, and while connecting.
    pub me: u32,
    /// How many ticks have been played. It wraps.
    pub tick: u32,
    /// An index into the rules' phases.
    pub phase: i32,
    /// How long the phase has run.
    pub phase_ticks: u32,
    /// What is left on its timer; -1 if it has none.
    pub phase_ticks_left: i32,
    /// How many rounds have been scored.
    pub rounds: u32,
    /// How the last round ended, until the next starts.
    pub round_result: HitstopOutcome,
    /// How the match ended, until the next starts.
    pub match_result: HitstopOutcome,
    /// The news since the last update, in order. No other view repeats it.
    pub events: *const HitstopEvent,
    /// How many.
    pub event_count: u32,
    /// The characters, in order of id.
    pub characters: *const HitstopCharacter,
    /// How many.
    pub character_count: u32,
    /// Every character's bones, in the world. Their axes have length 1.
    pub bones: *const HitstopAffine,
    /// How many.
    pub bone_count: u32,
    /// Every character's hurtboxes, in the world.
    pub hurtboxes: *const HitstopHurtbox,
    /// How many.
    pub hurtbox_count: u32,
    /// Every live hitbox, those of projectiles and hazards included.
    pub hitboxes: *const HitstopHitbox,
    /// How many.
    pub hitbox_count: u32,
    /// Every projectile.
    pub projectiles: *const HitstopProjectile,
    /// How many.
    pub projectile_count: u32,
    /// For each of the rules' pickups, the ticks until it appears; 0 if it is there, and all ones if it is out of view.
    pub pickups: *const u32,
    /// How many.
    pub pickup_count: u32,
    /// For each of the rules' hazards, the ticks until it next appears.
    pub hazards: *const u32,
    /// How many.
    pub hazard_count: u32,
    /// Under area sync, the players with the most KOs, near or far, the best first.
    pub leaders: *const HitstopLeader,
    /// How many.
    pub leader_count: u32,
    /// The state of the game's custom rules, in the encoding of Rust's `postcard`. It is empty without them.
    pub custom_bytes: *const u8,
    /// How many.
    pub custom_byte_count: u32,
    /// The zones that custom rules show.
    pub zones: *const HitstopZone,
    /// How many.
    pub zone_count: u32,
    /// The scores that they show, the best first.
    pub scores: *const HitstopScore,
    /// How many.
    pub score_count: u32,
}

/// A view, and the lists that it points into. They keep their memory from frame to frame.
#[derive(Default)]
pub(crate) struct Picture {
    view: HitstopView,
    status: Option<(Status, CString)>,
    events: Vec<HitstopEvent>,
    characters: Vec<HitstopCharacter>,
    bones: Vec<HitstopAffine>,
    hurtboxes: Vec<HitstopHurtbox>,
    hitboxes: Vec<HitstopHitbox>,
    projectiles: Vec<HitstopProjectile>,
    leaders: Vec<HitstopLeader>,
    zones: Vec<HitstopZone>,
    scores: Vec<HitstopScore>,
}

impl Picture {
    pub(crate) fn take(&mut self, session: &mut Session, details: HitstopDetails) -> &HitstopView {
        let events = std::iter::from_fn(|| session.poll_event().map(Into::into));
        (self.view.events, self.view.event_count) = refill(&mut self.events, events);
        self.take_status(session.status());
        self.view.me = who(session.character());
        self.take_match(session.view());
        self.take_characters(&session.view().characters, session.rules(), details);
        if session.rules().custom.is_some() {
            let (board, view) = (session.view().board(session.rules()), &mut self.view);
            (view.zones, view.zone_count) = refill(&mut self.zones, board.zones().iter().map(zone));
            (view.scores, view.score_count) = refill(&mut self.scores, board.scores().map(score));
        }
        &self.view
    }

    fn take_status(&mut self, status: &Status) {
        self.status.take_if(|(was, _)| was != status);
        let (_, text) = self.status.get_or_insert_with(|| (status.clone(), c_string(&status.to_string())));
        self.view.status_text = text.as_ptr();
        (self.view.status, self.view.ending) = match status {
            Status::Connecting => (HitstopStatus::Connecting, HitstopResult::Ok),
            Status::Playing => (HitstopStatus::Playing, HitstopResult::Ok),
            Status::Stalled => (HitstopStatus::Stalled, HitstopResult::Ok),
            Status::Reconnecting => (HitstopStatus::Reconnecting, HitstopResult::Ok),
            Status::Ended(error) => (HitstopStatus::Ended, HitstopResult::of(error)),
        };
    }

    fn take_match(&mut self, from: &View) {
        // Taken apart in full, so that a new field does not compile until C has it.
        #[rustfmt::skip]
        let View {
            tick, phase, phase_ticks, phase_ticks_left, rounds, round_result, match_result, characters: _,
            ref hitboxes, ref projectiles, ref pickups, ref hazards, ref leaders, ref custom,
        } = *from;
        let view = &mut self.view;
        (view.tick, view.phase, view.phase_ticks, view.rounds) = (tick.0, phase.0.into(), phase_ticks, rounds.into());
        view.phase_ticks_left = index(phase_ticks_left.map(|ticks| i32::try_from(ticks).unwrap_or(i32::MAX)));
        (view.round_result, view.match_result) = (round_result.into(), match_result.into());
        (view.hitboxes, view.hitbox_count) = refill(&mut self.hitboxes, hitboxes.iter().map(hitbox));
        (view.projectiles, view.projectile_count) = refill(&mut self.projectiles, projectiles.iter().map(projectile));
        (view.leaders, view.leader_count) = refill(&mut self.leaders, leaders.iter().map(leader));
        (view.pickups, view.pickup_count) = lend(pickups);
        (view.hazards, view.hazard_count) = lend(hazards);
        (view.custom_bytes, view.custom_byte_count) = lend(custom);
    }

    fn take_characters(&mut self, characters: &[CharacterView], rules: &Rules, details: HitstopDetails) {
        let Self { view, bones, hurtboxes, .. } = self;
        bones.clear();
        hurtboxes.clear();
        let characters = characters.iter().map(|character| {
            let firsts = (bones.len(), hurtboxes.len());
            if details & HITSTOP_DETAIL_BONES != 0 {
                bones.extend(character.bones(rules).map(|bone| HitstopAffine::new(bone.axes, bone.position)));
            }
            if details & HITSTOP_DETAIL_HURTBOXES != 0 {
                let lines = character.hurtboxes(rules).zip(&rules[character.kind].body.hurtboxes);
                hurtboxes.extend(lines.map(|(line, def)| HitstopHurtbox {
                    a: line.a.into(),
                    b: line.b.into(),
                    radius_m: def.radius_m,
                }));
            }
            let span = |first: usize, end: usize| (first as u32, (end - first) as u32);
            HitstopCharacter::new(character, rules, span(firsts.0, bones.len()), span(firsts.1, hurtboxes.len()))
        });
        (view.characters, view.character_count) = refill(&mut self.characters, characters);
        (view.bones, view.bone_count) = lend(bones);
        (view.hurtboxes, view.hurtbox_count) = lend(hurtboxes);
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> (*const T, u32) {
    list.clear();
    list.extend(items);
    lend(list)
}

fn hitbox(&HitboxView { source, def, solid, age, look }: &HitboxView) -> HitstopHitbox {
    let look = index(look.map(|cue| cue.0));
    HitstopHitbox { source: source.into(), index: def.0.into(), look, solid: solid.into(), age }
}

fn projectile(&ProjectileView { source, def, position, velocity, armed }: &ProjectileView) -> HitstopProjectile {
    let (position, velocity) = (position.into(), velocity.into());
    HitstopProjectile { source: source.into(), index: def.0.into(), position, velocity, armed }
}

fn leader(&Leader { id, team, kos, deaths }: &Leader) -> HitstopLeader {
    HitstopLeader { id: id.get(), kos, deaths, team }
}

fn zone(&Zone { centre, radius_m, height_m, holder }: &Zone) -> HitstopZone {
    let (holder, team) = holder.map_or((0, 0), side);
    HitstopZone { centre: centre.into(), radius_m, height_m, holder, team }
}

fn score(score: Score) -> HitstopScore {
    let (character, team) = side(score.side);
    HitstopScore { points: score.points, character, team }
}
