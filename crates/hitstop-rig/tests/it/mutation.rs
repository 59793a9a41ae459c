//! Damaged files are refused or give finite poses, and never panic. `HITSTOP_FUZZ_RUNS` sets how many are tried.

use crate::builder::{Gltf, bytes_of, load, pose};
use serde_json::{Value, json};

/// A file that uses most of what the loader reads.
pub(crate) fn varied() -> Gltf {
    let wave = |count: usize| (0..count).map(|at| libm::sinf(at as f32 * 1.7 + 0.3)).collect::<Vec<_>>();
    let rotations = meshoptimizer_rs::codec::encode_filter_quat(2, 8, 12, &[0.5; 8], &mut Default::default()).unwrap();
    let mut file = crate::surface::skinned()
        .keyed(0, "rotation", "LINEAR", &[0.0, 1.0, 3.0], &wave(12))
        .keyed(1, "rotation", "CUBICSPLINE", &[0.5, 2.0], &wave(24))
        .keyed(1, "scale", "STEP", &[0.0, 1.0], &wave(6))
        .keyed(0, "translation", "LINEAR", &[0.0, 2.0], &wave(6))
        .keyed(2, "rotation", "LINEAR", &[0.0, 2.0], &[0.0; 8])
        .compressed("KHR_meshopt_compression", 9, &bytes_of(&wave(6)), 12, "NONE")
        .compressed("EXT_meshopt_compression", 13, &rotations, 8, "QUATERNION")
        .with("/accessors/13/componentType", json!(5122))
        .with("/accessors/13/normalized", json!(true))
        .with("/bufferViews/11/byteStride", json!(12))
        .with("/images", json!([{ "bufferView": 0 }]))
        .with("/scenes", json!([{ "nodes": [2, 3] }]));
    file.push("/nodes", json!({ "matrix": [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1], "children": [0] }));
    let indices = json!({ "bufferView": file.view(&[1]), "componentType": 5121 });
    file.with("/accessors/11/sparse", json!({ "count": 1, "indices": indices, "values": { "bufferView": 0 } }))
}

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn damage_bytes(&mut self, bytes: &mut [u8]) {
        bytes[self.below(bytes.len())] = [0, 0x7f, 0x80, 0xff, self.below(256) as u8][self.below(5)];
    }

    fn damage_json(&mut self, value: &mut Value) {
        let mut children: Vec<_> = match value {
            Value::Array(items) => items.iter_mut().collect(),
            Value::Object(fields) => fields.values_mut().collect(),
            _ => Vec::new(),
        };
        if !children.is_empty() && self.below(20) > 0 {
            let chosen = self.below(children.len());
            return self.damage_json(children[chosen]);
        }
        let words =
            ["MAT3", "MAT4", "SCALAR", "VEC4", "CUBICSPLINE", "TRIANGLES", "INDICES", "OCTAHEDRAL", "COLOR", "scale"];
        *value = match self.below(8) {
            0 => json!(words[self.below(words.len())]),
            1 => json!([0.0, -1.0, 1e-300, 1e38, 1e300, 65_536.0, 2_147_483_648.0, 4_294_967_295.0][self.below(8)]),
            2 => json!(5120 + self.below(7)),
            3 => [json!(null), json!([]), json!({})][self.below(3)].clone(),
            _ => json!(self.below(16)),
        };
    }
}

fn damaged(sound: &Gltf, seed: u64) -> Vec<u8> {
    let (mut random, mut file) = (Random(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)), sound.clone());
    for _ in 0..=random.below(3) {
        if random.below(3) == 0 { random.damage_bytes(&mut file.binary) } else { random.damage_json(&mut file.json) }
    }
    let mut bytes = file.glb();
    if random.below(10) == 0 {
        random.damage_bytes(&mut bytes);
    }
    bytes
}

/// Whether the file loads.
fn exercise(bytes: &[u8]) -> bool {
    let Ok(rig) = load(bytes) else { return false };
    for clip in 0..rig.clips().len() {
        for time in [-1.0, 0.0, 0.7, 1.5, 1e30] {
            assert!(pose(&rig, clip, time).world.iter().all(|world| world.is_finite()));
        }
    }
    assert!(rig.bounds().is_none_or(|bounds| bounds.min.is_finite() && bounds.max.is_finite()));
    let _ = rig.asset().image(0, |_| Ok(Vec::new()));
    true
}

#[test]
fn damaged_files_never_panic() {
    let runs = std::env::var("HITSTOP_FUZZ_RUNS").map_or(2000, |runs| runs.parse().expect("a number of runs"));
    let (sound, mut loaded) = (varied(), 0);
    for seed in 0..runs {
        let bytes = damaged(&sound, seed);
        loaded += u64::from(std::panic::catch_unwind(|| exercise(&bytes)).unwrap_or_else(|_| panic!("seed {seed}")));
    }
    assert!(
        runs < 100 || (runs / 10..runs * 9 / 10).contains(&loaded),
        "{loaded} of {runs} loaded: both should happen"
    );
}
