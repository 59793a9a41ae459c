//! Clips: key poses by frame, and the curves between them.

use crate::pose::{Control, Ease, Layers, Library, Pose};
use crate::solve::{Sample, solve};
use anyhow::{Context, Result, ensure};
use glam::DVec3;
use serde::Deserialize;
use std::collections::BTreeMap;

/// A longer clip is a slow one, and is stored at a third of the rate.
const LONGEST_FULL_RATE_FRAMES: u32 = 80;

/// The files of `art/motion` that a character uses. A later file replaces poses and clips of the same name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Motion {
    poses: Library,
    clips: BTreeMap<String, Clip>,
}

#[derive(Deserialize)]
struct Clip {
    /// Its end flows into its start.
    #[serde(default, rename = "loop")]
    looping: bool,
    /// The clip whose keys it takes.
    like: Option<String>,
    /// A pose laid over every key.
    #[serde(default)]
    with: String,
    #[serde(flatten)]
    keys: BTreeMap<String, WrittenKey>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a pose's name, or a table of controls")]
enum WrittenKey {
    Name(String),
    Layers(Layers),
}

struct Key {
    frame: u32,
    ease: Ease,
    pose: Pose,
}

pub(crate) struct Baked {
    pub name: String,
    pub frames: Vec<u32>,
    pub samples: Vec<Sample>,
}

impl Motion {
    pub(crate) fn extend(&mut self, later: Self) {
        self.poses.0.extend(later.poses.0);
        self.clips.extend(later.clips);
    }

    pub(crate) fn bake(&self, only: Option<&[String]>) -> Result<Vec<Baked>> {
        let bake = |name: &String| {
            let clip = self.clip(name)?;
            let keys = self.keys(clip).with_context(|| format!("in the clip `{name}`"))?;
            let curve = Curve { keys, looping: clip.looping };
            let length = curve.length();
            let step = if length > LONGEST_FULL_RATE_FRAMES { 3 } else { 1 };
            let frames: Vec<u32> = (0..length).step_by(step).chain([length]).collect();
            let samples = frames.iter().map(|&frame| solve(&curve.pose(frame))).collect();
            Ok(Baked { name: name.clone(), frames, samples })
        };
        match only {
            Some(names) => names.iter().map(bake).collect(),
            None => self.clips.keys().map(bake).collect(),
        }
    }

    fn clip(&self, name: &str) -> Result<&Clip> {
        self.clips.get(name).with_context(|| format!("there is no clip `{name}`"))
    }

    fn keys(&self, clip: &Clip) -> Result<Vec<Key>> {
        let source = clip.like.as_ref().map_or(Ok(clip), |name| self.clip(name))?;
        let overlay = self.poses.partial(&Layers::named(&clip.with))?;
        let mut keys = Vec::new();
        for (frame, written) in &source.keys {
            let frame = frame.parse::<u16>().with_context(|| format!("`{frame}` is not a frame number"))?.into();
            let layers = match written {
                WrittenKey::Name(name) => &Layers::named(name),
                WrittenKey::Layers(layers) => layers,
            };
            let mut pose = self.poses.whole(layers)?;
            pose.extend(&overlay);
            keys.push(Key { frame, ease: layers.ease, pose });
        }
        keys.sort_by_key(|key| key.frame);
        ensure!(keys.len() >= 2 && keys[0].frame == 0, "a clip needs a key on frame 0, and one on its last frame");
        ensure!(keys.windows(2).all(|pair| pair[0].frame < pair[1].frame), "two keys are on one frame");
        Ok(keys)
    }
}

struct Curve {
    keys: Vec<Key>,
    looping: bool,
}

impl Curve {
    fn length(&self) -> u32 {
        self.keys[self.keys.len() - 1].frame
    }

    fn pose(&self, frame: u32) -> Pose {
        let control = |&control: &Control| {
            let value = DVec3::from_array([0, 1, 2].map(|axis| self.value(frame, |pose| pose[&control][axis])));
            if !matches!(control, Control::HandL | Control::HandR) {
                return (control, value);
            }
            // A hand's distance from the shoulder has a curve of its own, so that it swings in an arc.
            (control, value.normalize_or_zero() * self.value(frame, |pose| pose[&control].length()))
        };
        self.keys[0].pose.keys().map(control).collect()
    }

    fn value(&self, frame: u32, read: impl Fn(&Pose) -> f64) -> f64 {
        let span = self.keys[1..].partition_point(|key| key.frame < frame);
        let (from, to) = (&self.keys[span], &self.keys[span + 1]);
        let frames = f64::from(to.frame - from.frame);
        let t = f64::from(frame - from.frame) / frames;
        let (start, change, left) = (read(&from.pose), read(&to.pose) - read(&from.pose), 1.0 - t);
        start
            + match to.ease {
                Ease::Linear => change * t,
                Ease::In => change * t * t,
                Ease::Out => change * (1.0 - left * left * left),
                Ease::Auto => {
                    let [leaving, arriving] = [span, span + 1].map(|key| self.slope(key, &read) * frames);
                    change * t * t * (3.0 - 2.0 * t) + (leaving * left - arriving * t) * t * left
                }
            }
    }

    /// The harmonic mean of the slopes on either side of a key, with which a curve never overshoots.
    fn slope(&self, key: usize, read: impl Fn(&Pose) -> f64) -> f64 {
        let spans = self.keys.len() - 1;
        if !self.looping && key.is_multiple_of(spans) {
            return 0.0;
        }
        let [before, after] = [key + spans - 1, key].map(|span| {
            let (from, to) = (&self.keys[span % spans], &self.keys[span % spans + 1]);
            (read(&to.pose) - read(&from.pose)) / f64::from(to.frame - from.frame)
        });
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    }
}
