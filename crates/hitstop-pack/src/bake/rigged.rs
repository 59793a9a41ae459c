//! The body of a character with a rig.

use super::memo::{Poses, Question};
use super::skeleton::{Cut, Skeleton, unscaled};
use super::{Anchor, Content, Plan};
use crate::compile::Context;
use crate::format::{self, Part, RootMotion};
use crate::node::Place;
use crate::report::Report;
use crate::{Model, RigLook};
use glam::{DAffine3, DVec3, Vec3};
use hitstop_rig::{Pose, Rig, Subset};
use hitstop_sim::State;
use hitstop_sim::rules::{BonePose, Clip};
use hitstop_sim::shape::Segment;
use std::collections::BTreeSet;

const MAX_CLIP_FRAMES: u32 = 3600;
const MAX_BONES: usize = 255;
const MAX_ROOT_SPEED: f32 = 1000.0;
/// A root that ends nearer than this to its start, and never strays further than the next, only sways.
const LEAST_TRAVEL_M: f64 = 0.1;
const LEAST_STRAY_M: f64 = 0.5;

pub(super) struct Rigged {
    skeleton: Skeleton,
    /// The nodes that carry something.
    bones: Vec<usize>,
    /// Those, the root, and all their ancestors.
    sampled: BTreeSet<usize>,
    subset: Subset,
    /// The nodes that could carry root motion, the topmost first.
    trunk: Vec<usize>,
    scratch: Pose,
    place: Place,
}

impl Rigged {
    pub(crate) fn new(spec: &format::Rig, cx: &mut Context) -> Option<Self> {
        let model = Model::load(cx.files, &spec.file, cx.report)?;
        let root = spec.root.as_ref().and_then(|root| find_bone(model.rig(), root, cx.report));
        let (subset, scratch) = (model.rig().subset([]), model.rest().clone());
        let skeleton = Skeleton::new(model, spec, cx.report)?;
        let (bones, sampled, trunk) = (Vec::new(), BTreeSet::new(), Vec::from_iter(root));
        let mut rigged = Self { skeleton, bones, sampled, subset, trunk, scratch, place: spec.source.place };
        root.inspect(|&root| rigged.sample_too(root));
        Some(rigged)
    }

    fn rig(&self) -> &Rig {
        self.skeleton.model.rig()
    }

    /// A node, then its ancestors.
    fn lineage(&self, node: usize) -> Vec<usize> {
        std::iter::successors(Some(node), |&node| self.rig().nodes()[node].parent).collect()
    }

    fn sample_too(&mut self, node: usize) {
        self.sampled.extend(self.lineage(node));
        self.subset = self.rig().subset(self.sampled.iter().copied());
    }

    /// Finds a bone, and has it baked.
    pub(crate) fn carrier(&mut self, bone: &Part, report: &mut Report) -> Option<usize> {
        let node = find_bone(self.rig(), bone, report)?;
        if self.bones.contains(&node) {
            return Some(node);
        }
        if self.bones.len() == MAX_BONES {
            report.add(bone.place, format!("a character can use at most {MAX_BONES} bones"), "use fewer");
            return None;
        }
        self.bones.push(node);
        self.sample_too(node);
        Some(node)
    }

    /// Unless the root was named, it is among the nodes that carry all the bones so far: the hurtboxes'.
    pub(crate) fn find_trunk(&mut self) {
        if let (Some(&first), true) = (self.bones.first(), self.trunk.is_empty()) {
            let lineages: Vec<BTreeSet<_>> =
                self.bones.iter().map(|&bone| self.lineage(bone).into_iter().collect()).collect();
            let carries_all = |node: &usize| lineages.iter().all(|lineage| lineage.contains(node));
            self.trunk = self.lineage(first).into_iter().rev().filter(carries_all).collect();
        }
    }

    pub(crate) fn state_plan(&mut self, state: State, spec: Option<&format::Clip>, cx: &mut Context) -> Option<Plan> {
        use State::*;
        if let Some(spec) = spec.filter(|spec| spec.root_motion == RootMotion::Move) {
            let help = "use \"drop\" or \"keep\"; `movement` moves a character in a state";
            cx.report.add(spec.source.place_of("root_motion"), "only a stage's clip can move the body", help);
        }
        let mut plan = self.plan(state.name(), spec, cx)?;
        let loops = matches!(state, Idle | Run | RunBack | Fall | Crouch | Guard | CrouchGuard);
        plan.looping = spec.and_then(|spec| spec.r#loop).unwrap_or(loops);
        plan.ticks = spec.and_then(|spec| spec.length).map_or(plan.ticks, |length| cx.ticks(length));
        Some(plan)
    }

    pub(crate) fn stage_plan(&mut self, name: &str, stage: &format::Stage, cx: &mut Context) -> Option<Plan> {
        cx.report.forbid(&stage.source, &["poses"], "a rig's clips pose its hurtboxes");
        if let Some(clip) = &stage.clip {
            cx.report.forbid(&clip.source, &["loop", "length"], "a stage's clip is stretched to the stage");
        }
        self.plan(name, stage.clip.as_ref(), cx)
    }

    /// The clip that `spec` gives, or else one called `name` if there is any.
    fn plan(&mut self, name: &str, spec: Option<&format::Clip>, cx: &mut Context) -> Option<Plan> {
        let index = match spec {
            Some(spec) => find_clip(self.rig(), &spec.name, cx.report)?,
            None => called(name, self.rig().clips().iter().map(|clip| &clip.name))?,
        };
        let clip = &self.rig().clips()[index];
        let name = clip.name.clone().unwrap_or_else(|| name.into());
        let whole = Cut { clip: Some(index), from_s: clip.start, to_s: clip.end, root: None };
        let mut cut = spec.map_or(Some(whole), |spec| trim(whole, spec, cx.report))?;
        if cut.length().nearest_tick(60) > MAX_CLIP_FRAMES {
            let message = format!("the clip {} lasts more than 60 s", crate::error::quoted(&name));
            cx.report.add(
                spec.map_or(self.place, |spec| spec.source.place),
                message,
                "play a part, with `from` and `to`",
            );
            return None;
        }
        let root_motion = spec.map_or(RootMotion::Drop, |spec| spec.root_motion);
        if root_motion != RootMotion::Keep {
            cut.root = self.travelling_root(&cut, root_motion, cx);
        }
        Some(Plan { name, ticks: cx.ticks(cut.length()).max(1), looping: false, content: Content::Cut(cut) })
    }

    /// The topmost node of the trunk that travels in this cut.
    fn travelling_root(&mut self, cut: &Cut, root_motion: RootMotion, cx: &mut Context) -> Option<usize> {
        let lineage = self.lineage(*self.trunk.last()?);
        cx.spend_poses(cut.samples().len() * lineage.len(), self.place)?;
        let least_m = if root_motion == RootMotion::Move { 0.001 } else { LEAST_TRAVEL_M };
        let question = Question::about(&self.skeleton, cut).numbers([least_m]);
        let question = question.indices(self.trunk.iter().copied().map(Some));
        cx.files.memo.roots.answer(question, 0, || self.first_to_travel(cut, lineage, least_m))
    }

    fn first_to_travel(&mut self, cut: &Cut, lineage: Vec<usize>, least_m: f64) -> Option<usize> {
        let subset = self.rig().subset(lineage);
        let mut sample = |progress| -> Vec<DVec3> {
            self.skeleton.posed(cut, progress, Some(&subset), &mut self.scratch);
            self.trunk.iter().map(|&node| self.skeleton.travel(&self.scratch, node)).collect()
        };
        let samples: Vec<_> = cut.samples().map(&mut sample).collect();
        let travels = |&at: &usize| {
            let strays = samples.iter().any(|sample| sample[at].length() >= LEAST_STRAY_M);
            strays || samples[0][at].distance(samples[samples.len() - 1][at]) > least_m
        };
        (0..self.trunk.len()).find(travels).map(|at| self.trunk[at])
    }

    pub(crate) fn velocities(&mut self, cut: &Cut, stage: &format::Stage, cx: &mut Context) -> Option<Vec<Vec3>> {
        let (ticks, place) = (cx.ticks(stage.length), stage.clip.as_ref()?.source.place_of("root_motion"));
        let Some(root) = cut.root else {
            let help = "remove `root_motion` and use a `lunge`, or name the bone that travels as the rig's `root`";
            cx.report.add(place, "this clip has no root motion to move the body by", help);
            return None;
        };
        cx.spend_poses(usize::from(ticks) * self.sampled.len(), place)?;
        let travel = |tick: u16| {
            self.skeleton.posed(cut, f64::from(tick) / f64::from(ticks), Some(&self.subset), &mut self.scratch);
            self.skeleton.travel(&self.scratch, root)
        };
        let places: Vec<_> = (0..=ticks).map(travel).collect();
        let velocities: Vec<_> =
            places.windows(2).map(|pair| ((pair[1] - pair[0]) * f64::from(cx.tick_hz)).as_vec3()).collect();
        if !velocities.iter().all(|velocity| velocity.length() <= MAX_ROOT_SPEED) {
            let message = format!("this root motion is faster than {MAX_ROOT_SPEED} m/s");
            cx.report.add(place, message, "check the rig's `height` or `scale`, or make the stage longer");
        }
        Some(velocities)
    }

    pub(crate) fn points<const N: usize>(
        &mut self,
        anchors: [Anchor; N],
        cut: &Cut,
        progress: f64,
        cx: &mut Context,
    ) -> [Vec3; N] {
        if cx.spend_poses(self.sampled.len(), self.place).is_none() {
            return anchors.map(|anchor| anchor.offset);
        }
        let question = Question::about(&self.skeleton, cut).numbers([progress]).anchors(&anchors);
        let points = cx.files.memo.points.answer(question, size_of::<[Vec3; N]>(), || {
            let posed = self.skeleton.posed(cut, progress, Some(&self.subset), &mut self.scratch);
            anchors.map(|anchor| point(anchor, anchor.node.map(|node| unscaled(posed.node(node))))).to_vec()
        });
        std::array::from_fn(|at| points[at])
    }

    pub(crate) fn bake(&mut self, cut: &Cut, ends: &[[Anchor; 2]], clip: &mut Clip, cx: &mut Context) {
        clip.samples = cut.samples().len();
        if cx.spend_poses(clip.samples * self.sampled.len().max(ends.len()), self.place).is_none() {
            return;
        }
        let question = Question::about(&self.skeleton, cut).indices(self.bones.iter().copied().map(Some));
        let bytes = clip.samples * (ends.len() * size_of::<Segment>() + self.bones.len() * size_of::<BonePose>());
        (clip.hurtboxes, clip.bones) =
            cx.files.memo.clips.answer(question.anchors(ends.as_flattened()), bytes, || self.poses(cut, ends));
    }

    fn poses(&mut self, cut: &Cut, ends: &[[Anchor; 2]]) -> Poses {
        let carrier = |anchor: Anchor| (anchor, self.bones.iter().position(|&bone| Some(bone) == anchor.node));
        let ends: Vec<_> = ends.iter().map(|ends| ends.map(carrier)).collect();
        let (mut hurtboxes, mut bones, mut now) = (Vec::new(), Vec::new(), Vec::new());
        for progress in cut.samples() {
            let posed = self.skeleton.posed(cut, progress, Some(&self.subset), &mut self.scratch);
            now.clear();
            now.extend(self.bones.iter().map(|&node| unscaled(posed.node(node))));
            let place = |(anchor, bone): (Anchor, Option<usize>)| point(anchor, bone.map(|bone| now[bone]));
            hurtboxes.extend(ends.iter().map(|&[a, b]| Segment { a: place(a), b: place(b) }));
            bones.extend(
                now.iter().map(|bone| BonePose { position: bone.translation.as_vec3(), axes: bone.matrix3.as_mat3() }),
            );
        }
        (hurtboxes.into(), bones.into())
    }

    pub(crate) fn bone_names(&self) -> Vec<String> {
        self.bones
            .iter()
            .map(|&node| self.rig().nodes()[node].name.clone().unwrap_or_else(|| node.to_string()))
            .collect()
    }

    pub(crate) fn look(self, cuts: Vec<Cut>) -> RigLook {
        RigLook { model: self.skeleton.model, import: self.skeleton.import, hidden: Vec::new(), scale: 1.0, cuts }
    }
}

fn point(anchor: Anchor, bone: Option<DAffine3>) -> Vec3 {
    bone.map_or(anchor.offset, |bone| bone.transform_point3(anchor.offset.as_dvec3()).as_vec3())
}

fn trim(whole: Cut, spec: &format::Clip, report: &mut Report) -> Option<Cut> {
    let (frames, to) = (whole.length().frames, spec.to.unwrap_or(whole.length()));
    // Exporters round a clip's length.
    if to.frames > frames + 1.0 || spec.from.frames > to.frames + 0.01 {
        let message = format!("`from` and `to` must be in order, and within the clip's {frames:.0} frames");
        report.add(spec.source.place, message, "`hitstop rig FILE` lists the clips' lengths");
        return None;
    }
    let [from_s, to_s] = [spec.from, to].map(|time| (whole.from_s + time.seconds()).min(whole.to_s));
    Some(Cut { from_s: from_s.min(to_s), to_s, ..whole })
}

/// The only one with this name, letter case and any prefix apart; or of several, the one whose whole name it is.
fn called<'a>(wanted: &str, names: impl Iterator<Item = &'a Option<String>>) -> Option<usize> {
    let is_wanted = |name: &str| {
        [Some(name), name.rsplit([':', '|']).next()].into_iter().flatten().any(|name| name.eq_ignore_ascii_case(wanted))
    };
    let found: Vec<_> = names
        .enumerate()
        .filter_map(|(at, name)| Some((at, name.as_deref().filter(|name| is_wanted(name))?)))
        .collect();
    match found[..] {
        [(at, _)] => Some(at),
        _ => found.iter().find(|(_, name)| *name == wanted).map(|(at, _)| *at),
    }
}

fn find_bone(rig: &Rig, bone: &Part, report: &mut Report) -> Option<usize> {
    let found = bone.name.as_ref().map_or_else(|| rig.bone_at(bone.index), |name| rig.find_bone(name));
    or_in_any_case(found, bone, rig.nodes().iter().map(|node| &node.name), report)
}

fn find_clip(rig: &Rig, clip: &Part, report: &mut Report) -> Option<usize> {
    let found = clip.name.as_ref().map_or_else(|| rig.clip_at(clip.index), |name| rig.find_clip(name));
    or_in_any_case(found, clip, rig.clips().iter().map(|clip| &clip.name), report)
}

fn or_in_any_case<'a>(
    found: Result<usize, hitstop_rig::Error>,
    part: &Part,
    names: impl Iterator<Item = &'a Option<String>> + Clone,
    report: &mut Report,
) -> Option<usize> {
    let Err(error) = found else { return found.ok() };
    // Two with the very same name stay an error.
    let is_exact = |name: &String| names.clone().any(|known| known.as_ref() == Some(name));
    let other_case = part.name.as_ref().filter(|name| !is_exact(name)).and_then(|name| called(name, names.clone()));
    if other_case.is_none() {
        report.add(part.place, error.message, error.help);
    }
    other_case
}
