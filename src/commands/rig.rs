//! `hitstop rig`: what is in a glTF file, or one of its poses.

use crate::output::{Output, inline};
use anyhow::anyhow;
use hitstop_pack::scaffold::RigSource;
use hitstop_rig::Rig;
use serde::Serialize;
use std::fmt::{self, Display};
use std::path::PathBuf;

/// Deeper bones line up with those at this depth.
const MAX_INDENT: usize = 24;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A .glb or .gltf file, or a folder with a file for each clip
    file: PathBuf,
    /// Print the pose of this clip, in the file's own space
    #[arg(long, value_name = "NAME_OR_INDEX")]
    clip: Option<String>,
    /// When, on the file's own timeline [default: the clip's start]
    #[arg(long, value_name = "SECONDS", requires = "clip", allow_negative_numbers = true, value_parser = seconds)]
    time: Option<f64>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time: &f64| time.is_finite()).ok_or("expected a number of seconds, such as 0.25")
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let source = RigSource::open(&args.file)?;
    source.notes().iter().try_for_each(|note| output.say(format_args!("note: {note}")))?;
    let rig = source.rig();
    let Some(clip) = &args.clip else { return output.report(&Contents::of(rig)) };
    let clip = rig.find_clip(clip).map_err(|error| anyhow!("{}: {error}", inline(args.file.display())))?;
    output.report(&Posed::of(rig, clip, args.time.unwrap_or(rig.clips()[clip].start)))
}

fn label(name: Option<&str>) -> String {
    name.map_or("(unnamed)".into(), inline)
}

#[derive(Serialize)]
struct Contents<'a> {
    bones: Vec<Bone<'a>>,
    clips: Vec<Clip<'a>>,
    /// Width, height and depth at rest.
    size: Option<[f64; 3]>,
    files: Vec<String>,
}

#[derive(Serialize)]
struct Bone<'a> {
    node: usize,
    name: Option<&'a str>,
    parent: Option<usize>,
    joint: bool,
}

#[derive(Serialize)]
struct Clip<'a> {
    clip: usize,
    name: Option<&'a str>,
    start: f64,
    end: f64,
}

impl<'a> Contents<'a> {
    fn of(rig: &'a Rig) -> Self {
        let bones = rig.nodes().iter().enumerate();
        let clips = rig.clips().iter().enumerate();
        Self {
            bones: bones
                .map(|(node, n)| Bone { node, name: n.name.as_deref(), parent: n.parent, joint: n.is_joint })
                .collect(),
            clips: clips.map(|(clip, c)| Clip { clip, name: c.name.as_deref(), start: c.start, end: c.end }).collect(),
            size: rig.bounds().map(|bounds| bounds.size().to_array()),
            files: rig.asset().files().into_iter().map(|file| file.path).collect(),
        }
    }

    fn write_tree(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut children = vec![Vec::new(); self.bones.len()];
        let mut waiting = Vec::new();
        for bone in self.bones.iter().rev() {
            match bone.parent {
                Some(parent) => children[parent].push(bone),
                None => waiting.push((bone, 0)),
            }
        }
        while let Some((bone, depth)) = waiting.pop() {
            let (indent, mark) = ("  ".repeat(depth.min(MAX_INDENT)), if bone.joint { '*' } else { ' ' });
            writeln!(f, "{:>5} {mark} {indent}{}", bone.node, label(bone.name))?;
            waiting.extend(children[bone.node].iter().map(|&child| (child, depth + 1)));
        }
        Ok(())
    }
}

impl Display for Contents<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Bones: {} (* is a joint of a skin)", self.bones.len())?;
        self.write_tree(f)?;
        writeln!(f, "\nClips: {}", self.clips.len())?;
        for clip in &self.clips {
            writeln!(f, "{:>5}   {:.3} to {:.3} s  {}", clip.clip, clip.start, clip.end, label(clip.name))?;
        }
        if let Some([x, y, z]) = self.size {
            writeln!(f, "\nSize at rest, in the file's units: {x:.3} wide, {y:.3} high, {z:.3} deep")?;
        }
        self.files.iter().try_for_each(|file| writeln!(f, "Refers to {}", inline(file)))
    }
}

#[derive(Serialize)]
struct Posed<'a> {
    clip: usize,
    clip_name: Option<&'a str>,
    time: f64,
    bones: Vec<PosedBone<'a>>,
}

#[derive(Serialize)]
struct PosedBone<'a> {
    node: usize,
    name: Option<&'a str>,
    position: [f64; 3],
    axes: [[f64; 3]; 3],
}

impl<'a> Posed<'a> {
    fn of(rig: &'a Rig, clip: usize, time: f64) -> Self {
        let mut pose = rig.rest_pose();
        rig.sample(clip, time, &mut pose);
        let bones = pose.world.iter().enumerate().map(|(node, world)| PosedBone {
            node,
            name: rig.nodes()[node].name.as_deref(),
            position: world.translation.to_array(),
            axes: world.matrix3.to_cols_array_2d(),
        });
        Self { clip, clip_name: rig.clips()[clip].name.as_deref(), time, bones: bones.collect() }
    }
}

impl Display for Posed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Clip {} {} at {} s", self.clip, label(self.clip_name), self.time)?;
        writeln!(f, "{:>5} {:>10} {:>10} {:>10}  name", "bone", "x", "y", "z")?;
        self.bones.iter().try_for_each(|PosedBone { node, name, position: [x, y, z], .. }| {
            writeln!(f, "{node:>5} {x:>10.4} {y:>10.4} {z:>10.4}  {}", label(*name))
        })
    }
}
