//! The parts of a glTF document that Hitstop reads, under the specification's names.
//!
//! Indices here are as the file gave them. Loading checks those that nodes, skins and clips depend on; look up any
//! other with `get`.
#![allow(missing_docs, reason = "the glTF specification documents each field")]

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    #[serde(deserialize_with = "whole")]
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub samplers: Vec<Sampler>,
    pub images: Vec<Image>,
    pub accessors: Vec<Accessor>,
    pub(crate) asset: Option<About>,
    pub(crate) animations: Vec<Animation>,
    pub(crate) buffer_views: Vec<BufferView>,
    pub(crate) buffers: Vec<Buffer>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct About {
    pub version: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    #[serde(deserialize_with = "whole")]
    pub nodes: Vec<usize>,
}

/// Its transform is in [`crate::Node`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    #[serde(deserialize_with = "whole")]
    pub children: Vec<usize>,
    #[serde(deserialize_with = "whole")]
    pub mesh: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub skin: Option<usize>,
    pub(crate) matrix: Option<Box<[f64; 16]>>,
    pub(crate) translation: Option<[f64; 3]>,
    pub(crate) rotation: Option<[f64; 4]>,
    pub(crate) scale: Option<[f64; 3]>,
}

/// [`crate::Asset::inverse_binds`] reads its matrices.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Skin {
    #[serde(deserialize_with = "whole")]
    pub joints: Vec<usize>,
    #[serde(deserialize_with = "whole")]
    pub(crate) inverse_bind_matrices: Option<usize>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    #[serde(deserialize_with = "whole")]
    pub attributes: BTreeMap<String, usize>,
    #[serde(deserialize_with = "whole")]
    pub indices: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub material: Option<usize>,
    /// Triangles (4) if absent.
    #[serde(deserialize_with = "whole")]
    pub mode: Option<usize>,
    extensions: Extensions,
}

impl Primitive {
    /// Whether the vertices exist only in Draco's compressed form, which this crate does not decode.
    pub fn needs_draco(&self, document: &Document) -> bool {
        let position = self.attributes.get("POSITION").and_then(|&index| document.accessors.get(index));
        self.extensions.contains_key("KHR_draco_mesh_compression") && position.is_none_or(|p| p.buffer_view.is_none())
    }
}

type Extensions = BTreeMap<String, IgnoredAny>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub name: Option<String>,
    pub pbr_metallic_roughness: Pbr,
    pub emissive_factor: [f32; 3],
    pub emissive_texture: Option<TextureInfo>,
    pub alpha_mode: Option<String>,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Pbr {
    pub base_color_factor: [f32; 4],
    pub base_color_texture: Option<TextureInfo>,
    pub metallic_factor: f32,
    pub roughness_factor: f32,
}

impl Default for Pbr {
    fn default() -> Self {
        Self { base_color_factor: [1.0; 4], base_color_texture: None, metallic_factor: 1.0, roughness_factor: 1.0 }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureInfo {
    #[serde(deserialize_with = "whole")]
    pub index: usize,
    #[serde(deserialize_with = "whole")]
    pub tex_coord: usize,
    pub extensions: TextureInfoExtensions,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: Option<TextureTransform>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct TextureTransform {
    pub offset: [f32; 2],
    pub rotation: f32,
    pub scale: Option<[f32; 2]>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Texture {
    /// A PNG or JPEG image. Absent if the texture exists only in an extension's format.
    #[serde(deserialize_with = "whole")]
    pub source: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub sampler: Option<usize>,
    pub extensions: TextureExtensions,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    pub webp: Option<Box<Texture>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sampler {
    #[serde(deserialize_with = "whole")]
    pub mag_filter: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub wrap_s: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub wrap_t: Option<usize>,
}

/// [`crate::Asset::image`] reads its bytes.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Image {
    pub name: Option<String>,
    pub(crate) uri: Option<String>,
    #[serde(deserialize_with = "whole")]
    pub(crate) buffer_view: Option<usize>,
}

/// [`crate::Asset::floats`] and `crate::Asset::integers` read its values.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    #[serde(rename = "type")]
    pub(crate) shape: String,
    #[serde(deserialize_with = "whole")]
    pub(crate) component_type: usize,
    #[serde(default, deserialize_with = "whole")]
    pub(crate) buffer_view: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub(crate) byte_offset: usize,
    #[serde(default)]
    pub(crate) normalized: bool,
    pub(crate) sparse: Option<Box<Sparse>>,
    /// Exporters write `null` for the bounds of what they could not measure.
    pub(crate) min: Option<Vec<Option<f64>>>,
    pub(crate) max: Option<Vec<Option<f64>>>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Sparse {
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    pub indices: SparseData,
    pub values: SparseData,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SparseData {
    #[serde(deserialize_with = "whole")]
    pub buffer_view: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(default, deserialize_with = "whole")]
    pub component_type: usize,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Animation {
    pub name: Option<String>,
    #[serde(default)]
    pub channels: Vec<Channel>,
    #[serde(default)]
    pub samplers: Vec<AnimationSampler>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Channel {
    #[serde(deserialize_with = "whole")]
    pub sampler: usize,
    pub target: Option<Target>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Target {
    #[serde(default, deserialize_with = "whole")]
    pub node: Option<usize>,
    pub path: Path,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Path {
    Translation,
    Rotation,
    Scale,
    /// Morph weights, and whatever extensions animate.
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct AnimationSampler {
    #[serde(deserialize_with = "whole")]
    pub input: usize,
    #[serde(deserialize_with = "whole")]
    pub output: usize,
    #[serde(default)]
    pub interpolation: Interpolation,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BufferView {
    #[serde(deserialize_with = "whole")]
    pub buffer: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_stride: Option<usize>,
    #[serde(default)]
    pub extensions: Meshopt<Box<crate::meshopt::Compressed>>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Buffer {
    pub uri: Option<String>,
    #[serde(default)]
    pub extensions: Meshopt<Fallback>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Fallback {
    pub fallback: bool,
}

/// The two extensions differ only in what they allow, so one decoder reads both.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Meshopt<T> {
    #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
    pub meshopt: Option<T>,
}

impl<T> Default for Meshopt<T> {
    fn default() -> Self {
        Self { meshopt: None }
    }
}

/// Reads integers, which glTF also lets a file write as `3.0` or `3e2`. They stop at 32 bits on every target.
pub(crate) fn whole<'de, D: Deserializer<'de>, T: Whole<'de>>(deserializer: D) -> Result<T, D::Error> {
    let numbers = T::Numbers::deserialize(deserializer)?;
    T::from_numbers(numbers).ok_or_else(|| D::Error::custom("expected a whole number from 0 to 4294967295"))
}

pub(crate) trait Whole<'de>: Sized {
    type Numbers: Deserialize<'de>;
    fn from_numbers(numbers: Self::Numbers) -> Option<Self>;
}

impl Whole<'_> for usize {
    type Numbers = f64;
    fn from_numbers(number: f64) -> Option<Self> {
        (f64::from(number as u32) == number).then_some(number as usize)
    }
}

impl Whole<'_> for Option<usize> {
    type Numbers = Option<f64>;
    fn from_numbers(number: Option<f64>) -> Option<Self> {
        number.map_or(Some(None), |number| usize::from_numbers(number).map(Some))
    }
}

impl Whole<'_> for Vec<usize> {
    type Numbers = Vec<f64>;
    fn from_numbers(numbers: Vec<f64>) -> Option<Self> {
        numbers.into_iter().map(usize::from_numbers).collect()
    }
}

impl Whole<'_> for BTreeMap<String, usize> {
    type Numbers = BTreeMap<String, f64>;
    fn from_numbers(numbers: Self::Numbers) -> Option<Self> {
        numbers.into_iter().map(|(name, number)| Some((name, usize::from_numbers(number)?))).collect()
    }
}
