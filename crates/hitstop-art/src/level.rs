//! Writes a level as GLB, from named nodes of boxes, ramps, stairs and hills.

use crate::glb::{Glb, Use};
use anyhow::{Context, Result};
use glam::Vec3;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Source {
    #[serde(default)]
    paints: BTreeMap<String, Paint>,
    nodes: BTreeMap<String, Node>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Paint {
    colour: u32,
    #[serde(default)]
    glows: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Node {
    #[serde(default)]
    at: [f32; 3],
    /// Degrees from +Z toward +X.
    #[serde(default)]
    turn: f32,
    scale: Option<[f32; 3]>,
    #[serde(default)]
    parts: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    paint: Option<String>,
    min: [f32; 3],
    max: [f32; 3],
    /// With 1, a ramp that rises toward +Z; with more, stairs.
    #[serde(default)]
    steps: u8,
    /// Rolling ground in place of a box, with this many squares along each side.
    #[serde(default)]
    hills: u16,
    /// Whether it is repeated across X = 0.
    #[serde(default)]
    pair: bool,
}

impl Part {
    fn triangles(&self) -> Vec<[Vec3; 3]> {
        let (min, max, steps) = (Vec3::from(self.min), Vec3::from(self.max), f32::from(self.steps));
        let step = |index: u8| {
            let [near, far] = [index, index + 1].map(|index| min.lerp(max, f32::from(index) / steps));
            block(min.with_z(near.z), far.with_x(max.x), far.y)
        };
        let mut triangles = match self.steps {
            _ if self.hills > 0 => hills(min, max, self.hills),
            0 => block(min, max, max.y),
            1 => block(min, max, min.y),
            _ => (0..self.steps).flat_map(step).collect(),
        };
        if self.pair {
            let mirror = |&[a, b, c]: &[Vec3; 3]| [a, c, b].map(|corner| corner.with_x(-corner.x));
            triangles.extend(triangles.iter().map(mirror).collect::<Vec<_>>());
        }
        triangles
    }
}

/// A box whose top is `near_y` high at its least Z.
fn block(min: Vec3, max: Vec3, near_y: f32) -> Vec<[Vec3; 3]> {
    let corner = |bits: usize| {
        let top = if bits & 4 > 0 { max.y } else { near_y };
        Vec3::new([min.x, max.x][bits & 1], [min.y, top][bits >> 1 & 1], [min.z, max.z][bits >> 2])
    };
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = faces.into_iter().flat_map(|face| halves(face.map(corner)));
    triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect()
}

fn hills(min: Vec3, max: Vec3, squares: u16) -> Vec<[Vec3; 3]> {
    let point = |[x, z]: [u16; 2]| {
        let at = min + (max - min) * Vec3::new(x.into(), 0.0, z.into()) / f32::from(squares);
        at.with_y(min.y + (max.y - min.y) * (0.5 + 0.5 * libm::sinf(at.x * 0.4) * libm::cosf(at.z * 0.3)))
    };
    let square = |x, z| halves([[x, z], [x, z + 1], [x + 1, z + 1], [x + 1, z]].map(point));
    (0..squares).flat_map(|x| (0..squares).flat_map(move |z| square(x, z))).collect()
}

fn halves([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

fn material(name: &str, paint: &Paint) -> Value {
    let [_, rgb @ ..] = paint.colour.to_be_bytes();
    let [red, green, blue] = rgb.map(|channel| libm::powf(f32::from(channel) / 255.0, 2.2));
    let glow = if paint.glows { [red, green, blue] } else { [0.0; 3] };
    let surface = json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0 });
    json!({ "name": name, "pbrMetallicRoughness": surface, "emissiveFactor": glow })
}

fn primitive(glb: &mut Glb, part: &Part, paints: &BTreeMap<String, Paint>) -> Result<Value> {
    let corners = part.triangles().into_flattened();
    let (min, max) = corners.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &at| (min.min(at), max.max(at)));
    let positions: Vec<_> = corners.iter().map(Vec3::to_array).collect();
    let accessor = glb.add(Use::Vertices, &positions, json!({ "min": min.to_array(), "max": max.to_array() }));
    let mut primitive = json!({ "attributes": { "POSITION": accessor } });
    if let Some(name) = &part.paint {
        let index = paints.keys().position(|known| known == name);
        primitive["material"] = index.with_context(|| format!("there is no paint `{name}`"))?.into();
    }
    Ok(primitive)
}

/// The GLB of a level's TOML source.
///
/// # Errors
///
/// The source cannot be understood, or names a paint that does not exist.
pub fn build_level(toml: &str) -> Result<Vec<u8>> {
    let Source { paints, nodes: sources } = toml::from_str(toml)?;
    let (mut glb, mut nodes, mut meshes) = (Glb::default(), Vec::new(), Vec::new());
    for (name, source) in &sources {
        let (sin, cos) = libm::sincosf(source.turn.to_radians() / 2.0);
        let scale = source.scale.unwrap_or([1.0; 3]);
        let mut node = json!({ "name": name, "translation": source.at, "rotation": [0, sin, 0, cos], "scale": scale });
        if !source.parts.is_empty() {
            let primitives = source.parts.iter().map(|part| primitive(&mut glb, part, &paints));
            node["mesh"] = meshes.len().into();
            meshes.push(json!({ "primitives": primitives.collect::<Result<Vec<_>>>()? }));
        }
        nodes.push(node);
    }
    Ok(glb.finish(json!({
        "asset": { "version": "2.0", "generator": "hitstop-art" },
        "scene": 0,
        "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": Vec::from_iter(paints.iter().map(|(name, paint)| material(name, paint))),
    })))
}
