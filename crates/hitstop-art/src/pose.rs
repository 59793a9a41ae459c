//! Key poses: the controls that an animator sets, and how one pose is layered on others.

use crate::skeleton::MIRROR;
use anyhow::{Context, Result, ensure};
use glam::{DVec3, dvec3};
use serde::Deserialize;
use std::collections::BTreeMap;

/// The pose that supplies every control which another leaves out.
const BASE: &str = "stance";
const DEEPEST: usize = 16;

/// Three numbers that set one part of a pose.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Control {
    Hips,
    Pelvis,
    Torso,
    Look,
    Spin,
    HandL,
    HandR,
    ArmL,
    ArmR,
    FootL,
    FootR,
    LegL,
    LegR,
}

pub(crate) type Pose = BTreeMap<Control, DVec3>;
const CONTROLS: usize = Control::LegR as usize + 1;

/// How the motion arrives at a key.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ease {
    /// Flows through a key that lies between its neighbours, and slows into one that is an extreme.
    #[default]
    Auto,
    Linear,
    In,
    Out,
}

/// A pose as it is written: the poses it starts from, and the controls that it changes.
#[derive(Clone, Default, Deserialize)]
pub(crate) struct Layers {
    /// Names joined by `+`; the later one wins.
    #[serde(default)]
    pub from: String,
    #[serde(default)]
    pub mirror: bool,
    #[serde(default)]
    pub ease: Ease,
    #[serde(flatten)]
    pub controls: Pose,
}

impl Layers {
    pub(crate) fn named(from: &str) -> Self {
        Self { from: from.to_owned(), ..Self::default() }
    }
}

#[derive(Default, Deserialize)]
pub(crate) struct Library(pub BTreeMap<String, Layers>);

impl Library {
    /// Every control of a pose.
    pub(crate) fn whole(&self, layers: &Layers) -> Result<Pose> {
        self.filled(self.partial(layers)?, 0)
    }

    /// Only the controls that a pose and those it starts from set.
    pub(crate) fn partial(&self, layers: &Layers) -> Result<Pose> {
        self.stack(layers, 0)
    }

    fn filled(&self, partial: Pose, depth: usize) -> Result<Pose> {
        let mut pose = self.stack(&Layers::named(BASE), depth)?;
        ensure!(pose.len() == CONTROLS, "the pose `{BASE}` must set all {CONTROLS} controls");
        pose.extend(partial);
        Ok(pose)
    }

    fn stack(&self, layers: &Layers, depth: usize) -> Result<Pose> {
        ensure!(depth < DEEPEST, "the pose `{}` starts from itself", layers.from);
        let mut pose = Pose::new();
        for name in layers.from.split('+').map(str::trim).filter(|name| !name.is_empty()) {
            let parent = self.0.get(name).with_context(|| format!("there is no pose `{name}`"))?;
            pose.extend(self.stack(parent, depth + 1)?);
        }
        if layers.mirror {
            pose = self.filled(pose, depth + 1)?.into_iter().map(mirrored).collect();
        }
        pose.extend(&layers.controls);
        Ok(pose)
    }
}

/// Limbs measure outward from the body, so they only change sides.
fn mirrored((control, value): (Control, DVec3)) -> (Control, DVec3) {
    use Control::*;
    match control {
        Hips => (Hips, value * MIRROR),
        Pelvis | Torso | Look | Spin => (control, value * dvec3(1.0, -1.0, -1.0)),
        HandL => (HandR, value),
        HandR => (HandL, value),
        ArmL => (ArmR, value),
        ArmR => (ArmL, value),
        FootL => (FootR, value),
        FootR => (FootL, value),
        LegL => (LegR, value),
        LegR => (LegL, value),
    }
}
