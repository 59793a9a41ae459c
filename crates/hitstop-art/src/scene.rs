//! The glTF document of a character or a prop.

use crate::clip::Baked;
use crate::glb::{Glb, Use};
use crate::model::Surface;
use crate::skeleton::{BONES, HIPS, NECK, rest_position};
use glam::{DQuat, Vec3};
use serde_json::{Value, json};

/// A model with clips is a skinned character; one without is a prop.
pub(crate) fn write(name: &str, surfaces: &[Surface], clips: &[Baked]) -> Vec<u8> {
    let mut glb = Glb::default();
    let skinned = !clips.is_empty();
    let primitives: Vec<Value> =
        surfaces.iter().enumerate().map(|(index, surface)| primitive(&mut glb, surface, index, skinned)).collect();
    let mut document = json!({
        "asset": { "version": "2.0", "generator": "hitstop-art" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": name, "mesh": 0 }],
        "meshes": [{ "name": name, "primitives": primitives }],
        "materials": surfaces.iter().map(material).collect::<Value>(),
    });
    if skinned {
        document["scenes"][0]["nodes"] = json!([0, BONES.len()]);
        document["nodes"] = (0..BONES.len()).map(node).chain([json!({ "name": name, "mesh": 0, "skin": 0 })]).collect();
        document["skins"] = json!([skin(&mut glb)]);
        document["animations"] = clips.iter().map(|clip| animation(&mut glb, clip)).collect();
    }
    glb.finish(document)
}

fn node(bone: usize) -> Value {
    let mut node = json!({ "name": BONES[bone].name, "translation": BONES[bone].offset });
    let children: Vec<usize> = (0..BONES.len()).filter(|&child| BONES[child].parent == Some(bone)).collect();
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}

fn skin(glb: &mut Glb) -> Value {
    let inverse_bind = |bone| {
        let Vec3 { x, y, z } = -rest_position(bone).as_vec3();
        [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, y, z, 1.0]
    };
    let matrices: Vec<[f32; 16]> = (0..BONES.len()).map(inverse_bind).collect();
    json!({
        "skeleton": 0,
        "joints": (0..BONES.len()).collect::<Value>(),
        "inverseBindMatrices": glb.add(Use::Other, &matrices, json!({})),
    })
}

fn material(surface: &Surface) -> Value {
    let [_, red, green, blue] = surface.paint.colour.to_be_bytes().map(|byte| {
        let srgb = f64::from(byte) / 255.0;
        let linear = if srgb <= 0.04045 { srgb / 12.92 } else { libm::pow((srgb + 0.055) / 1.055, 2.4) };
        (linear * 1e4).round() / 1e4
    });
    json!({
        "name": surface.name,
        "pbrMetallicRoughness": { "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 0.7 },
        "emissiveFactor": if surface.paint.glows { [red, green, blue] } else { [0.0; 3] },
    })
}

fn primitive(glb: &mut Glb, surface: &Surface, material: usize, skinned: bool) -> Value {
    let (mut positions, mut normals, mut joints, mut indices) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
    for face in &surface.faces {
        let first = u16::try_from(positions.len()).expect("a paint of these models has few corners");
        indices.extend((2..face.corners.len() as u16).flat_map(|last| [[first], [first + last - 1], [first + last]]));
        for corner in face.corners.iter().map(|corner| corner.as_vec3()) {
            (min, max) = (min.min(corner), max.max(corner));
            positions.push(corner.to_array());
        }
        normals.resize(positions.len(), face.normal().as_vec3().to_array());
        joints.resize(positions.len(), [face.bone as u8, 0, 0, 0]);
    }
    let mut attributes = json!({
        "POSITION": glb.add(Use::Vertices, &positions, json!({ "min": min, "max": max })),
        "NORMAL": glb.add(Use::Vertices, &normals, json!({})),
    });
    if skinned {
        let weights = vec![[u8::MAX, 0, 0, 0]; joints.len()];
        attributes["JOINTS_0"] = glb.add(Use::Vertices, &joints, json!({})).into();
        attributes["WEIGHTS_0"] = glb.add(Use::Vertices, &weights, json!({ "normalized": true })).into();
    }
    json!({ "attributes": attributes, "indices": glb.add(Use::Indices, &indices, json!({})), "material": material })
}

fn animation(glb: &mut Glb, clip: &Baked) -> Value {
    let seconds: Vec<[f32; 1]> = clip.frames.iter().map(|&frame| [frame as f32 / 60.0]).collect();
    let input = glb.add(Use::Other, &seconds, json!({ "min": seconds.first(), "max": seconds.last() }));
    let hips: Vec<[f32; 3]> = clip.samples.iter().map(|sample| sample.hips.as_vec3().to_array()).collect();
    let mut tracks = vec![(HIPS, "translation", glb.add(Use::Other, &hips, json!({})))];
    for bone in (HIPS..BONES.len()).filter(|&bone| bone != NECK) {
        tracks.push((bone, "rotation", glb.add(Use::Other, &rotations(clip, bone), json!({ "normalized": true }))));
    }
    let channel = |(sampler, &(node, path, _))| json!({ "sampler": sampler, "target": { "node": node, "path": path } });
    json!({
        "name": clip.name,
        "samplers": tracks.iter().map(|track| json!({ "input": input, "output": track.2 })).collect::<Value>(),
        "channels": tracks.iter().enumerate().map(channel).collect::<Value>(),
    })
}

/// Each key has the sign nearest the one before, so a player that ignores signs still turns the short way.
fn rotations(clip: &Baked, bone: usize) -> Vec<[i16; 4]> {
    let mut previous = DQuat::IDENTITY;
    let quantised = clip.samples.iter().map(|sample| {
        let rotation = sample.rotations[bone];
        previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
        previous.to_array().map(|part| (part * f64::from(i16::MAX)).round() as i16)
    });
    quantised.collect()
}
