//! Models: flat-shaded shapes, each on a bone and in one paint.

use crate::skeleton::{self, MIRROR, turned};
use anyhow::{Context, Result, ensure};
use glam::{DVec2, DVec3, dvec2, dvec3};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

/// How much of a box's shortest half side is cut from its edges.
const BEVEL: f64 = 0.35;
const BALL_RINGS: u32 = 5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Model {
    /// Files in `art/motion`. A prop has none.
    #[serde(default)]
    pub motion: Vec<String>,
    /// The only clips to write, for a character that does not need them all.
    pub clips: Option<Vec<String>>,
    paints: BTreeMap<String, Paint>,
    /// Parts by bone. Those on a left bone are mirrored to the right one.
    parts: BTreeMap<String, Vec<Part>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Paint {
    /// sRGB, as `0xRRGGBB`.
    pub colour: u32,
    #[serde(default)]
    pub glows: bool,
}

#[derive(Deserialize)]
struct Part {
    paint: String,
    #[serde(default)]
    at: DVec3,
    #[serde(default)]
    turn: DVec3,
    /// Corners of a round cross-section.
    sides: Option<u8>,
    /// A mirrored copy goes on the same bone.
    #[serde(default)]
    pair: bool,
    #[serde(flatten)]
    shape: Shape,
}

/// Boxes and balls give their half sizes. A tube runs along Y and an arm tube along X.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Box(DVec3),
    Ball(DVec3),
    Tube(Vec<Ring>),
    ArmTube(Vec<Ring>),
}

/// Place along the tube, half width, half depth, and shift forward.
#[derive(Deserialize)]
struct Ring(f64, f64, f64, #[serde(default)] f64);

/// All the faces in one paint.
pub(crate) struct Surface<'a> {
    pub name: &'a str,
    pub paint: &'a Paint,
    pub faces: Vec<Face>,
}

/// A convex polygon, anticlockwise from outside, in the rest pose.
pub(crate) struct Face {
    pub bone: usize,
    pub corners: Vec<DVec3>,
}

impl Face {
    pub(crate) fn normal(&self) -> DVec3 {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(a, b)| a.cross(*b)).sum::<DVec3>().normalize_or(DVec3::Y)
    }

    fn mirrored(&self, bone: usize) -> Self {
        Self { bone, corners: self.corners.iter().rev().map(|corner| corner * MIRROR).collect() }
    }
}

impl Model {
    pub(crate) fn surfaces(&self) -> Result<Vec<Surface<'_>>> {
        let mut surfaces = BTreeMap::new();
        for (bone_name, parts) in &self.parts {
            let bone = skeleton::find(bone_name).with_context(|| format!("there is no bone `{bone_name}`"))?;
            let right = bone_name.strip_suffix("_l").and_then(|stem| skeleton::find(&format!("{stem}_r")));
            for part in parts {
                let name = part.paint.as_str();
                let paint = self.paints.get(name).with_context(|| format!("there is no paint `{name}`"))?;
                let surface = surfaces.entry(name).or_insert(Surface { name, paint, faces: Vec::new() });
                let faces = part.faces(bone).with_context(|| format!("in a part on `{bone_name}`"))?;
                if let Some(twin) = right.or(part.pair.then_some(bone)) {
                    surface.faces.extend(faces.iter().map(|face| face.mirrored(twin)));
                }
                surface.faces.extend(faces);
            }
        }
        Ok(surfaces.into_values().collect())
    }
}

impl Part {
    fn faces(&self, bone: usize) -> Result<Vec<Face>> {
        let (origin, turn) = (skeleton::rest_position(bone) + self.at, turned(self.turn));
        let place = |ring: Vec<DVec3>| ring.into_iter().map(|corner| origin + turn * corner).collect();
        let rings: Vec<Vec<DVec3>> = self.rings()?.into_iter().map(place).collect();
        let mut polygons = vec![rings[0].iter().rev().copied().collect(), rings[rings.len() - 1].clone()];
        for pair in rings.windows(2) {
            for corner in 0..pair[0].len() {
                let next = (corner + 1) % pair[0].len();
                polygons.push(vec![pair[0][corner], pair[0][next], pair[1][next], pair[1][corner]]);
            }
        }
        Ok(polygons.into_iter().map(|corners| Face { bone, corners }).collect())
    }

    fn rings(&self) -> Result<Vec<Vec<DVec3>>> {
        let sides = self.sides.unwrap_or(8);
        ensure!(sides >= 3, "a round part needs 3 sides or more");
        Ok(match &self.shape {
            Shape::Box(half) => box_rings(*half),
            Shape::Ball(half) => (0..BALL_RINGS)
                .map(|ring| libm::sincos(PI * (f64::from(ring) + 0.6) / (f64::from(BALL_RINGS) + 0.2)))
                .map(|(sin, cos)| round(&Ring(-cos * half.y, sin * half.x, sin * half.z, 0.0), sides))
                .collect(),
            Shape::Tube(rings) => tube(rings, sides)?,
            Shape::ArmTube(rings) => {
                let lay_down = |ring: Vec<DVec3>| ring.into_iter().map(|p| dvec3(p.y, -p.x, p.z)).collect();
                tube(rings, sides)?.into_iter().map(lay_down).collect()
            }
        })
    }
}

fn tube(rings: &[Ring], sides: u8) -> Result<Vec<Vec<DVec3>>> {
    ensure!(rings.len() >= 2 && rings.is_sorted_by_key(|ring| ring.0), "a tube needs two rings or more, lowest first");
    Ok(rings.iter().map(|ring| round(ring, sides)).collect())
}

/// A polygon whose front side is flat, and lies at the ring's half depth.
fn round(&Ring(y, width, depth, forward): &Ring, sides: u8) -> Vec<DVec3> {
    let step = TAU / f64::from(sides);
    let corner = |index: u8| {
        let across = DVec2::from(libm::sincos(step * (f64::from(index) + 0.5))) / libm::cos(step / 2.0);
        dvec3(across.x * width, y, across.y * depth + forward)
    };
    (0..sides).map(corner).collect()
}

fn box_rings(half: DVec3) -> Vec<Vec<DVec3>> {
    let bevel = BEVEL * half.min_element();
    // A thin plate's bevel would not show.
    let (bevel, profile) = if bevel < 0.01 {
        (0.0, vec![(-half.y, 0.0), (half.y, 0.0)])
    } else {
        (bevel, vec![(-half.y, bevel), (bevel - half.y, 0.0), (half.y - bevel, 0.0), (half.y, bevel)])
    };
    let ring = |(y, inset): (f64, f64)| {
        let (x, z) = (half.x - inset, half.z - inset);
        let side = [dvec2(x - bevel, z), dvec2(x, z - bevel), dvec2(x, bevel - z), dvec2(x - bevel, -z)];
        let mut corners: Vec<DVec3> = side.into_iter().chain(side.map(|p| -p)).map(|p| dvec3(p.x, y, p.y)).collect();
        corners.dedup();
        corners
    };
    profile.into_iter().map(ring).collect()
}
