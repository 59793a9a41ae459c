//! A small rig to test with.

use base64::prelude::*;

/// A figure 1.8 m tall in a file whose armature is scaled by `scale`. Its clip `Swing` takes a second, moves the hips 2 m
/// forward and does not key the other joints. `Hand`'s parent is mirrored if `mirror` is -1.
pub(crate) fn figure(scale: f64, mirror: f64) -> String {
    figure_swinging_for(1.0, scale, mirror)
}

pub(crate) fn figure_swinging_for(seconds: f64, scale: f64, mirror: f64) -> String {
    let unit = 1.0 / scale;
    let floats = [0.0, seconds, 0.0, unit, 0.0, 0.0, unit, 2.0 * unit];
    let bytes = BASE64_STANDARD.encode(floats.map(|it| (it as f32).to_le_bytes()).as_flattened());
    serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "name": "Armature", "scale": [scale, scale, scale], "children": [1] },
            { "name": "rig:Hips", "translation": [0, unit, 0], "children": [2, 3] },
            { "name": "rig:Head", "translation": [0, 0.8 * unit, 0] },
            { "name": "rig:Arm", "translation": [0.2 * unit, 0.4 * unit, 0], "scale": [mirror, 1, 1], "children": [4] },
            { "name": "rig:Hand", "translation": [0.5 * mirror * unit, 0, 0] },
        ],
        "buffers": [{ "byteLength": 32, "uri": format!("data:application/octet-stream;base64,{bytes}") }],
        "bufferViews": [{ "buffer": 0, "byteLength": 8 }, { "buffer": 0, "byteOffset": 8, "byteLength": 24 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" },
            { "bufferView": 1, "componentType": 5126, "count": 2, "type": "VEC3" },
        ],
        "animations": [{
            "name": "Swing",
            "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }],
        }],
    })
    .to_string()
}
