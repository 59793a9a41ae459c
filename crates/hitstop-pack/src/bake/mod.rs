//! Bakes a character's poses, so that the simulation needs no rig.

mod capsules;
mod memo;
mod rigged;
mod skeleton;

pub(crate) use memo::Memo;
pub use skeleton::Cut;
pub(crate) use skeleton::{Skeleton, import_matrix, unscaled};

use crate::RigLook;
use crate::compile::Context;
use crate::format::{self, Name, Part, RootMotion};
use crate::node::Place;
use crate::report::Report;
use capsules::Capsules;
use glam::Vec3;
use hitstop_sim::State;
use hitstop_sim::rules::{Body, Clip, ClipId, Hurtbox, MAX_CLIPS, MAX_COORDINATE_M, MAX_HURTBOXES};
use hitstop_sim::shape::Segment;
use rigged::Rigged;

/// A point on a bone, or in the character's own space.
#[derive(Clone, Copy)]
pub(crate) struct Anchor {
    pub node: Option<usize>,
    pub offset: Vec3,
}

/// A clip that will be baked once all of the body's bones are known.
struct Plan {
    name: String,
    ticks: u16,
    looping: bool,
    content: Content,
}

#[derive(PartialEq)]
enum Content {
    Cut(Cut),
    /// For each sample, each hurtbox.
    Samples(Vec<Segment>),
}

#[derive(Default)]
enum Source {
    Rig(Box<Rigged>),
    Capsules(Capsules),
    /// The rig is broken, or a shared move is being checked alone. Bones and clips are taken on trust.
    #[default]
    Unknown,
}

/// One character's body, while its moves ask it for bones and clips.
#[derive(Default)]
pub(crate) struct Baker {
    source: Source,
    hurtboxes: Vec<Hurtbox>,
    ends: Vec<[Anchor; 2]>,
    plans: Vec<Plan>,
    state_clips: [ClipId; State::COUNT],
    fade_ticks: u8,
    place: Place,
}

impl Baker {
    pub(crate) fn new(spec: &format::Character, cx: &mut Context) -> Self {
        let mut baker = Self { place: spec.source.place, ..Self::default() };
        baker.fade_ticks = cx.ticks(spec.rig.as_ref().map_or(capsules::FADE, |rig| rig.fade)).max(1) as u8;
        if spec.source.gives("rig") {
            cx.report.forbid(&spec.source, &["poses"], "a rig's clips pose its hurtboxes");
            let rigged = spec.rig.as_ref().and_then(|rig| Rigged::new(rig, cx));
            baker.source = rigged.map_or(Source::Unknown, |rigged| Source::Rig(Box::new(rigged)));
            if spec.kit.hurtboxes.is_empty() {
                let help = "add one, as in `hurtboxes.chest = { bone = \"Chest\" }`";
                cx.report.add(spec.source.place_of("rig"), "a character with a rig needs a hurtbox", help);
            }
        } else {
            cx.report.forbid(&spec.source, &["clips", "props"], "the character has no `rig`");
            baker.source = Source::Capsules(Capsules::default());
        }
        baker.add_hurtboxes(spec, cx.report);
        for name in spec.kit.clips.iter().map(|(name, _)| name).chain(spec.kit.poses.iter().map(|(name, _)| name)) {
            if state_named(name).is_none() {
                cx.report.unknown(name.place, "state", &name.text, State::ALL.map(State::name));
            }
        }
        baker.state_clips = State::ALL.map(|state| baker.state_clip(state, spec, cx));
        baker
    }

    fn add_hurtboxes(&mut self, spec: &format::Character, report: &mut Report) {
        if let Some((name, _)) = spec.kit.hurtboxes.iter().nth(MAX_HURTBOXES) {
            report.add(name.place, format!("a character can have at most {MAX_HURTBOXES} hurtboxes"), "remove some");
        }
        for (name, hurtbox) in spec.kit.hurtboxes.iter().take(MAX_HURTBOXES) {
            let near = self.anchor(hurtbox.bone.as_ref(), hurtbox.offset, report);
            let far = self.far_anchor(near, hurtbox.to_bone.as_ref(), hurtbox.to_offset, report);
            let radius_m = hurtbox.radius.unwrap_or_else(|| usual_radius_m(&name.text));
            self.hurtboxes.push(Hurtbox { name: name.text.clone(), radius_m, damage_factor: hurtbox.damage_factor });
            self.ends.push([near, far.unwrap_or(near)]);
        }
        match &mut self.source {
            Source::Rig(rigged) => rigged.find_trunk(),
            Source::Capsules(capsules) => {
                if spec.kit.hurtboxes.is_empty() {
                    (self.hurtboxes, self.ends) = capsules::humanoid(spec.height);
                }
                *capsules = Capsules::new(&self.hurtboxes, &self.ends, spec);
            }
            Source::Unknown => {}
        }
    }

    fn state_clip(&mut self, state: State, spec: &format::Character, cx: &mut Context) -> ClipId {
        let plan = match &mut self.source {
            Source::Rig(rigged) => rigged.state_plan(state, spec.kit.clips.get(state.name()), cx),
            Source::Capsules(capsules) => capsules.state_plan(state, spec, cx.report),
            Source::Unknown => None,
        };
        match (plan, stand_in(state)) {
            (Some(plan), _) => self.add(plan, self.place, cx.report),
            (None, Some(stand_in)) => self.state_clip(stand_in, spec, cx),
            (None, None) => {
                let rest = Plan { name: "rest".into(), ticks: 1, looping: false, content: Content::Cut(Cut::REST) };
                self.add(rest, self.place, cx.report)
            }
        }
    }

    /// The clip of one of a move's stages. A crouching move of a character without a rig stays low.
    pub(crate) fn stage_clip(&mut self, name: &str, stage: &format::Stage, crouches: bool, cx: &mut Context) -> ClipId {
        let mut usual = State::Attack;
        let plan = match &mut self.source {
            Source::Rig(rigged) => rigged.stage_plan(name, stage, cx),
            Source::Capsules(capsules) => {
                usual = if crouches { State::Crouch } else { usual };
                let base = &self.plans[usize::from(self.state_clips[usual as usize].0)].content;
                capsules.stage_plan(name, stage, base, cx)
            }
            Source::Unknown => None,
        };
        plan.map_or(self.state_clips[usual as usize], |plan| self.add(plan, stage.source.place, cx.report))
    }

    fn add(&mut self, plan: Plan, place: Place, report: &mut Report) -> ClipId {
        let is_same =
            |old: &Plan| (old.ticks, old.looping) == (plan.ticks, plan.looping) && old.content == plan.content;
        if let Some(at) = self.plans.iter().position(is_same) {
            return ClipId(at as u8);
        }
        if self.plans.len() == MAX_CLIPS {
            report.add(place, format!("a character can have at most {MAX_CLIPS} clips"), "let some stages share one");
            return ClipId(0);
        }
        self.plans.push(plan);
        ClipId(self.plans.len() as u8 - 1)
    }

    pub(crate) fn anchor(&mut self, bone: Option<&Part>, offset: Vec3, report: &mut Report) -> Anchor {
        let node = bone.and_then(|bone| match &mut self.source {
            Source::Rig(rigged) => rigged.carrier(bone, report),
            Source::Capsules(_) => {
                let help = "give the character a `rig`, or place this with `offset` alone";
                report.add(bone.place, "a character without a rig has no bones", help);
                None
            }
            Source::Unknown => None,
        });
        Anchor { node, offset }
    }

    /// The second end that `to_bone` and `to_offset` give, if either is there.
    pub(crate) fn far_anchor(
        &mut self,
        near: Anchor,
        bone: Option<&Part>,
        offset: Option<Vec3>,
        report: &mut Report,
    ) -> Option<Anchor> {
        match bone {
            Some(_) => Some(self.anchor(bone, offset.unwrap_or_default(), report)),
            None => offset.map(|offset| Anchor { offset, ..near }),
        }
    }

    /// Where anchors are, `progress` of the way through a clip.
    pub(crate) fn points<const N: usize>(
        &mut self,
        anchors: [Anchor; N],
        clip: ClipId,
        progress: f64,
        cx: &mut Context,
    ) -> [Vec3; N] {
        let is_on_bone = anchors.iter().any(|anchor| anchor.node.is_some());
        let (Source::Rig(rigged), true) = (&mut self.source, is_on_bone) else {
            return anchors.map(|anchor| anchor.offset);
        };
        let Content::Cut(cut) = &self.plans[usize::from(clip.0)].content else { unreachable!("a rig plans cuts") };
        let points = rigged.points(anchors, cut, progress, cx);
        check_near(points, self.place, cx.report);
        points
    }

    /// The velocity on each tick of a stage whose clip moves the body.
    pub(crate) fn root_motion(&mut self, stage: &format::Stage, clip: ClipId, cx: &mut Context) -> Option<Vec<Vec3>> {
        stage.clip.as_ref().filter(|clip| clip.root_motion == RootMotion::Move)?;
        match (&mut self.source, &self.plans.get(usize::from(clip.0))?.content) {
            (Source::Rig(rigged), Content::Cut(cut)) => rigged.velocities(cut, stage, cx),
            _ => None,
        }
    }

    pub(crate) fn finish(mut self, cx: &mut Context) -> (Body, Option<RigLook>) {
        let (mut clips, mut cuts) = (Vec::new(), Vec::new());
        for Plan { name, ticks, looping, content } in self.plans {
            let mut clip = Clip { name, ticks, looping, samples: 1, hurtboxes: [].into(), bones: [].into() };
            match (content, &mut self.source) {
                (Content::Cut(cut), Source::Rig(rigged)) => {
                    rigged.bake(&cut, &self.ends, &mut clip, cx);
                    cuts.push(cut);
                }
                (Content::Samples(samples), _) => {
                    (clip.samples, clip.hurtboxes) = (samples.len() / self.ends.len().max(1), samples.into());
                }
                (Content::Cut(_), _) => {}
            }
            let ends = clip.hurtboxes.iter().flat_map(|line| [line.a, line.b]);
            check_near(ends.chain(clip.bones.iter().map(|bone| bone.position)), self.place, cx.report);
            clips.push(clip);
        }
        let (bones, look) = match self.source {
            Source::Rig(rigged) => (rigged.bone_names(), Some(rigged.look(cuts))),
            _ => (Vec::new(), None),
        };
        let Self { hurtboxes, state_clips, fade_ticks, .. } = self;
        (Body { bounds: Body::measure(&hurtboxes, &clips), hurtboxes, bones, clips, state_clips, fade_ticks }, look)
    }
}

fn check_near(points: impl IntoIterator<Item = Vec3>, place: Place, report: &mut Report) {
    if !points.into_iter().all(|point| point.abs().cmple(Vec3::splat(MAX_COORDINATE_M)).all()) {
        let message = format!("a pose puts part of this character more than {MAX_COORDINATE_M} m from its feet");
        report.add(place, message, "check its offsets, and its rig's `height` or `scale`");
    }
}

fn usual_radius_m(name: &str) -> f32 {
    let usual = [("head", 0.25), ("hand", 0.14), ("arm", 0.14), ("foot", 0.18), ("leg", 0.18), ("torso", 0.35)];
    usual.into_iter().find(|(part, _)| name.contains(part)).map_or(0.3, |(_, radius_m)| radius_m)
}

pub(crate) fn state_named(name: &Name) -> Option<State> {
    State::ALL.into_iter().find(|state| state.name() == name.text)
}

/// The state whose clip serves for one that has none.
fn stand_in(state: State) -> Option<State> {
    use State::*;
    Some(match state {
        Idle => return None,
        RunBack | Dash => Run,
        Fall => Jump,
        CrouchGuard | Slide | WakeUp => Crouch,
        Dodge => Dash,
        HitMedium => HitLight,
        HitHeavy => HitMedium,
        Dead => HitHeavy,
        Down => Dead,
        _ => Idle,
    })
}
