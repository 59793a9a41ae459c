//! Small glTF files, made for each test.

use glam::DVec3;
use hitstop_rig::{LoadError, Pose, Rig};
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// A file with these nodes, and one clip without channels.
    pub(crate) fn new(nodes: Value) -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "nodes": nodes,
            "buffers": [{}],
            "bufferViews": [],
            "accessors": [],
            "animations": [{ "name": "Clip", "samplers": [], "channels": [] }],
        });
        Self { json, binary: Vec::new() }
    }

    /// One node that moves from x = 0 at 0 s to x = 4 at 2 s. Accessor and view 0 are the times, and 1 the values.
    pub(crate) fn sliding() -> Self {
        Self::new(json!([{}])).keyed(0, "translation", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0])
    }

    /// Appends to a list of the document, and gives the new index.
    pub(crate) fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.pointer_mut(list).unwrap().as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    /// Sets one property of an object, by JSON pointer.
    pub(crate) fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("/bufferViews", view)
    }

    pub(crate) fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "/accessors",
            json!({ "bufferView": view, "type": shape, "componentType": component, "count": count }),
        )
    }

    pub(crate) fn floats(&mut self, width: usize, numbers: &[f32]) -> usize {
        let shape = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        self.accessor(&shape, 5126, numbers.len() / width, &bytes_of(numbers))
    }

    pub(crate) fn channel(&mut self, node: usize, path: &str, interpolation: &str, input: usize, output: usize) {
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let sampler = self.push("/animations/0/samplers", sampler);
        self.push("/animations/0/channels", json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }

    pub(crate) fn keyed(mut self, node: usize, path: &str, interpolation: &str, times: &[f32], values: &[f32]) -> Self {
        let (input, output) = (self.floats(1, times), self.floats(if path == "rotation" { 4 } else { 3 }, values));
        self.channel(node, path, interpolation, input, output);
        self
    }

    /// Replaces the bytes of a view by their meshopt encoding.
    pub(crate) fn compressed(
        mut self,
        extension: &str,
        view: usize,
        bytes: &[u8],
        stride: usize,
        filter: &str,
    ) -> Self {
        use meshoptimizer_rs::codec::{VertexEncoding, encode_vertex_buffer};
        let (count, version) = (bytes.len() / stride, u8::from(extension.starts_with("KHR")));
        let encoding = VertexEncoding::new(version, 2).unwrap();
        let encoded = encode_vertex_buffer(bytes, count, stride, encoding, &mut Default::default()).unwrap();
        let fallback = json!({ "uri": "absent.bin", "extensions": { extension: { "fallback": true } } });
        let fallback = self.push("/buffers", fallback);
        self.json["bufferViews"][view] = json!({
            "buffer": fallback,
            "byteLength": bytes.len(),
            "extensions": { extension: {
                "buffer": 0, "byteOffset": self.binary.len(), "byteLength": encoded.len(),
                "byteStride": stride, "count": count, "mode": "ATTRIBUTES", "filter": filter,
            } },
        });
        self.view(&encoded);
        self
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (total, binary) = (28 + text.len() + self.binary.len(), &self.binary[..]);
        [b"glTF", &word(2)[..], &word(total), &word(text.len()), b"JSON", &text, &word(binary.len()), b"BIN\0", binary]
            .concat()
    }

    pub(crate) fn rig(&self) -> Rig {
        load(&self.glb()).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn pose(&self, time: f64) -> Pose {
        pose(&self.rig(), 0, time)
    }

    pub(crate) fn place(&self, node: usize, time: f64) -> DVec3 {
        self.pose(time).world[node].translation
    }
}

pub(crate) fn bytes_of(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub(crate) fn load(bytes: &[u8]) -> Result<Rig, LoadError> {
    Rig::load(bytes, |_| Err("no such file".into()))
}

pub(crate) fn pose(rig: &Rig, clip: usize, time: f64) -> Pose {
    let mut pose = rig.rest_pose();
    rig.sample(clip, time, &mut pose);
    pose
}

#[track_caller]
pub(crate) fn assert_near(found: DVec3, expected: [f64; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-4), "found {found}, expected {expected:?}");
}
