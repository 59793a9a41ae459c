//! The body of a character without a rig: fixed capsules, which states and stages can move.

use super::{Anchor, Content, Plan, usual_radius_m};
use crate::compile::{Context, Timeline, USUAL_HEIGHT_M};
use crate::format::{self, ByName, Time};
use crate::report::Report;
use glam::Vec3;
use hitstop_sim::State;
use hitstop_sim::rules::Hurtbox;
use hitstop_sim::shape::Segment;

pub(super) const FADE: Time = Time { frames: 6.0 };

const CROUCHING_SHARE: f32 = 0.6;
const LYING_SHARE: f32 = 0.25;

const HUMANOID: [(&str, [[f32; 3]; 2]); 6] = [
    ("torso", [[0.0, 0.9, 0.0], [0.0, 1.2, 0.0]]),
    ("head", [[0.0, 1.55, 0.0], [0.0, 1.55, 0.0]]),
    ("left_arm", [[0.4, 1.35, 0.0], [0.45, 0.85, 0.0]]),
    ("right_arm", [[-0.4, 1.35, 0.0], [-0.45, 0.85, 0.0]]),
    ("left_leg", [[0.15, 0.8, 0.0], [0.15, 0.18, 0.0]]),
    ("right_leg", [[-0.15, 0.8, 0.0], [-0.15, 0.18, 0.0]]),
];

/// The six capsules of a character that lists none.
pub(super) fn humanoid(height_m: Option<f32>) -> (Vec<Hurtbox>, Vec<[Anchor; 2]>) {
    let scale = height_m.map_or(1.0, |height_m| height_m / USUAL_HEIGHT_M);
    let part = |(name, ends): (&str, [[f32; 3]; 2])| {
        let hurtbox = Hurtbox { name: name.into(), radius_m: usual_radius_m(name) * scale, damage_factor: 1.0 };
        (hurtbox, ends.map(|end| Anchor { node: None, offset: Vec3::from(end) * scale }))
    };
    HUMANOID.into_iter().map(part).unzip()
}

#[derive(Default)]
pub(super) struct Capsules {
    names: Vec<String>,
    /// Of the hurtboxes that are wrong too.
    known: Vec<String>,
    rest: Vec<Segment>,
}

impl Capsules {
    pub(crate) fn new(hurtboxes: &[Hurtbox], ends: &[[Anchor; 2]], spec: &format::Character) -> Self {
        let names: Vec<_> = hurtboxes.iter().map(|hurtbox| hurtbox.name.clone()).collect();
        let known = names.iter().cloned().chain(spec.kit.hurtboxes.names().map(String::from)).collect();
        Self { names, known, rest: ends.iter().map(|[a, b]| Segment { a: a.offset, b: b.offset }).collect() }
    }

    pub(crate) fn state_plan(&self, state: State, spec: &format::Character, report: &mut Report) -> Option<Plan> {
        let own = spec.kit.poses.get(state.name());
        let share = match state {
            State::Crouch | State::CrouchGuard | State::Slide | State::WakeUp => CROUCHING_SHARE,
            State::Dead | State::Down => LYING_SHARE,
            _ => 1.0,
        };
        if own.is_none() && !matches!(state, State::Idle | State::Crouch | State::Dead) {
            return None;
        }
        let mut lines = self.rest.clone();
        spec.kit.poses.get("idle").inspect(|idle| self.apply(idle, &mut lines, report));
        lines.iter_mut().flat_map(|line| [&mut line.a, &mut line.b]).for_each(|end| end.y *= share);
        own.inspect(|own| self.apply(own, &mut lines, report));
        Some(Plan { name: state.name().into(), ticks: 1, looping: false, content: Content::Samples(lines) })
    }

    pub(crate) fn stage_plan(
        &self,
        name: &str,
        stage: &format::Stage,
        base: &Content,
        cx: &mut Context,
    ) -> Option<Plan> {
        cx.report.forbid(&stage.source, &["clip"], "the character has no `rig`");
        let (Content::Samples(base), false) = (base, stage.poses.is_empty() || self.rest.is_empty()) else {
            return None;
        };
        let timeline = Timeline::new(name, stage, cx);
        cx.spend_poses(usize::from(timeline.ticks) * base.len() * stage.poses.len(), stage.source.place)?;
        let mut samples = base.repeat(timeline.ticks.into());
        for pose in &stage.poses {
            let window = pose.frames.map_or(timeline.all(), |frames| timeline.window(frames, "is posed", cx.report));
            for lines in samples.chunks_mut(base.len()).take(window.end.into()).skip(window.start.into()) {
                self.apply(&pose.hurtboxes, lines, cx.report);
            }
        }
        // A clip has a sample for its very end, too.
        samples.extend_from_within(samples.len() - base.len()..);
        Some(Plan { name: name.into(), ticks: timeline.ticks, looping: false, content: Content::Samples(samples) })
    }

    fn apply(&self, poses: &ByName<format::Pose>, lines: &mut [Segment], report: &mut Report) {
        for (name, pose) in poses.iter() {
            if let Some(at) = self.names.iter().position(|known| *known == name.text) {
                let Segment { a, b } = lines[at];
                let moved = pose.offset.unwrap_or(a);
                lines[at] = Segment { a: moved, b: pose.to_offset.unwrap_or(moved + (b - a)) };
            } else if !self.known.contains(&name.text) {
                report.unknown(name.place, "hurtbox", &name.text, self.known.iter().map(String::as_str));
            }
        }
    }
}
