//! Turns the meshes of a glTF file into one skinned mesh.

use crate::image;
use crate::mesh::{Mesh, Paint, Texture, Vertex};
use anyhow::{Context, Result, bail, ensure};
use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};
use hitstop_rig::document::{Material, Primitive, TextureInfo};
use hitstop_rig::{Pose, Rig};
use std::collections::BTreeMap;

/// The most vertices and indices of one model, together.
const MAX_ELEMENTS: usize = 6_000_000;
/// The most joints of one model. A node with a rigid mesh counts as one.
const MAX_JOINTS: usize = 4096;
/// The most pixels in all of one model's textures.
const MAX_PIXELS: usize = 1 << 27;
/// A material with this name takes its player's colour.
const TINTED_MATERIAL: &str = "team";

pub(crate) struct Model {
    pub mesh: Mesh,
    /// For each of the mesh's joints, its node, and the matrix from the mesh's space to that node's.
    pub joints: Vec<(usize, Affine3A)>,
    /// What is wrong with it, short of stopping it being drawn.
    pub flaws: Vec<String>,
}

impl Model {
    /// All but the `hidden` nodes.
    pub(crate) fn load(source: &hitstop_pack::Model, hidden: &[usize]) -> Result<Self> {
        let model = Self::of_nodes(source, |node| !hidden.contains(&node), None)?;
        ensure!(!model.mesh.indices.is_empty(), "it has no triangles");
        Ok(model)
    }

    /// These nodes, which are in order, fixed where they rest. Its one joint is the file's own space.
    pub(crate) fn load_still(source: &hitstop_pack::Model, nodes: &[usize]) -> Result<Self> {
        Self::of_nodes(source, |node| nodes.binary_search(&node).is_ok(), Some(source.rig().rest_pose()))
    }

    fn of_nodes(source: &hitstop_pack::Model, shows: impl Fn(usize) -> bool, still: Option<Pose>) -> Result<Self> {
        let rig = source.rig();
        let model = Self { mesh: Mesh::default(), joints: Vec::new(), flaws: Vec::new() };
        let mut loader = Loader { rig, source, model, still, skins: BTreeMap::new(), images: BTreeMap::new() };
        let document = rig.asset().document();
        for (node, mesh) in rig.shown_meshes().into_iter().filter(|&(node, _)| shows(node)) {
            for primitive in &document.meshes[mesh].primitives {
                loader.add(node, primitive)?;
            }
        }
        Ok(loader.model)
    }
}

struct Loader<'a> {
    rig: &'a Rig,
    source: &'a hitstop_pack::Model,
    model: Model,
    /// The pose that is baked into the vertices, in place of joints.
    still: Option<Pose>,
    /// Where each skin's joints start.
    skins: BTreeMap<usize, u32>,
    /// Where each of the file's images is in the mesh, if it could be read.
    images: BTreeMap<usize, Option<usize>>,
}

impl Loader<'_> {
    fn add(&mut self, node: usize, primitive: &Primitive) -> Result<()> {
        let document = self.rig.asset().document();
        ensure!(!primitive.needs_draco(document), "its mesh is compressed with Draco; export it without");
        let positions = self.attribute::<3>(primitive, "POSITION", None)?.unwrap_or_default();
        let indices = self.rig.asset().triangles(primitive, positions.len())?;
        let elements = self.model.mesh.vertices.len() + self.model.mesh.indices.len() + positions.len() + indices.len();
        ensure!(elements <= MAX_ELEMENTS, "it has over {MAX_ELEMENTS} vertices and indices");

        let plain = Material::default();
        let material = primitive.material.and_then(|index| document.materials.get(index)).unwrap_or(&plain);
        let paint = paint_of(material);
        let mut vertices: Vec<_> =
            positions.into_iter().map(|at| Vertex::rigid(at.into(), Vec3::ZERO, paint, 0)).collect();
        self.set_normals(primitive, &indices, &mut vertices)?;
        self.set_colours(primitive, &mut vertices)?;
        match &self.still {
            Some(pose) => place(pose.world[node].as_affine3a(), &mut vertices),
            None => self.set_joints(node, primitive, &mut vertices)?,
        }
        let texture = match &material.pbr_metallic_roughness.base_color_texture {
            Some(info) => self.set_texture(primitive, material, info, &mut vertices)?,
            None => None,
        };
        self.model.mesh.extend(vertices, indices, texture);
        Ok(())
    }

    /// One of a primitive's attributes. Those other than its positions must have `count` elements.
    fn attribute<const WIDTH: usize>(
        &self,
        primitive: &Primitive,
        name: &str,
        count: Option<usize>,
    ) -> Result<Option<Vec<[f32; WIDTH]>>> {
        let Some(&accessor) = primitive.attributes.get(name) else { return Ok(None) };
        let values = self.rig.asset().floats(accessor)?;
        let fits = values.width >= WIDTH && count.is_none_or(|count| values.numbers.len() == count * values.width);
        ensure!(fits, "its {name} data does not fit its vertices");
        Ok(Some(
            values.numbers.chunks_exact(values.width).filter_map(|element| element.first_chunk().copied()).collect(),
        ))
    }

    fn set_normals(&self, primitive: &Primitive, indices: &[u32], vertices: &mut [Vertex]) -> Result<()> {
        if let Some(normals) = self.attribute::<3>(primitive, "NORMAL", Some(vertices.len()))? {
            vertices.iter_mut().zip(normals).for_each(|(vertex, normal)| vertex.normal = normal.into());
        } else {
            for triangle in indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
                triangle.iter().for_each(|&index| vertices[index as usize].normal += (b - a).cross(c - a));
            }
        }
        vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Y));
        Ok(())
    }

    fn set_colours(&self, primitive: &Primitive, vertices: &mut [Vertex]) -> Result<()> {
        let colours = self.attribute::<3>(primitive, "COLOR_0", Some(vertices.len()))?.unwrap_or_default();
        vertices.iter_mut().zip(colours).for_each(|(vertex, colour)| vertex.paint.colour *= Vec3::from(colour));
        Ok(())
    }

    fn set_joints(&mut self, node: usize, primitive: &Primitive, vertices: &mut [Vertex]) -> Result<()> {
        let document = self.rig.asset().document();
        let joints = self.attribute::<4>(primitive, "JOINTS_0", Some(vertices.len()))?;
        let weights = self.attribute::<4>(primitive, "WEIGHTS_0", Some(vertices.len()))?;
        let (Some(skin), Some(joints), Some(weights)) = (document.nodes[node].skin, joints, weights) else {
            let joint = self.add_joints([(node, Affine3A::IDENTITY)])?;
            vertices.iter_mut().for_each(|vertex| vertex.joints = [joint; 4]);
            return Ok(());
        };
        let (first, count) = (self.skin(skin)?, document.skins[skin].joints.len() as u32);
        for ((vertex, joints), weights) in vertices.iter_mut().zip(joints).zip(weights) {
            // Exporters leave any number at all as the joint of a weight of 0.
            let used = std::array::from_fn::<_, 4, _>(|at| if weights[at] > 0.0 { joints[at] as u32 } else { 0 });
            ensure!(used.iter().all(|&joint| joint < count), "a vertex names a joint that is not there");
            let weights = Vec4::from(weights).max(Vec4::ZERO);
            vertex.joints = used.map(|joint| first + joint);
            vertex.weights = if weights == Vec4::ZERO { Vec4::X } else { weights / weights.element_sum() };
        }
        Ok(())
    }

    fn skin(&mut self, skin: usize) -> Result<u32> {
        if let Some(&first) = self.skins.get(&skin) {
            return Ok(first);
        }
        let asset = self.rig.asset();
        let binds = asset.inverse_binds(skin)?.into_iter().map(|bind| bind.as_affine3a());
        let first = self.add_joints(asset.document().skins[skin].joints.iter().copied().zip(binds))?;
        self.skins.insert(skin, first);
        Ok(first)
    }

    fn add_joints(&mut self, joints: impl IntoIterator<Item = (usize, Affine3A)>) -> Result<u32> {
        let first = self.model.joints.len();
        self.model.joints.extend(joints);
        ensure!(self.model.joints.len() <= MAX_JOINTS, "it has over {MAX_JOINTS} joints and rigid parts");
        Ok(first as u32)
    }

    fn set_texture(
        &mut self,
        primitive: &Primitive,
        material: &Material,
        info: &TextureInfo,
        vertices: &mut [Vertex],
    ) -> Result<Option<Texture>> {
        let uvs = self.attribute::<2>(primitive, &format!("TEXCOORD_{}", info.tex_coord), Some(vertices.len()))?;
        let transform = info.extensions.transform.as_ref().map_or(Affine2::IDENTITY, |transform| {
            let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
            Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into())
        });
        for (vertex, uv) in vertices.iter_mut().zip(uvs.unwrap_or_default()) {
            vertex.uv = transform.transform_point2(uv.into());
        }
        let cutoff = match material.alpha_mode.as_deref() {
            Some("MASK" | "BLEND") => material.alpha_cutoff.unwrap_or(0.5),
            _ => 0.0,
        };
        Ok(self.image(info.index).map(|image| Texture { image, cutoff }))
    }

    fn image(&mut self, texture: usize) -> Option<usize> {
        let source = self.rig.asset().document().textures.get(texture).and_then(|texture| texture.source);
        if let Some(&known) = source.and_then(|source| self.images.get(&source)) {
            return known;
        }
        let added = self.add_image(source);
        let image = added.map_err(|why| self.model.flaws.push(format!("a texture is left out: {why:#}"))).ok();
        self.images.extend(source.map(|source| (source, image)));
        image
    }

    fn add_image(&mut self, source: Option<usize>) -> Result<usize> {
        let images = &mut self.model.mesh.images;
        if images.iter().map(|image| image.pixels.len()).sum::<usize>() >= MAX_PIXELS {
            bail!("the others already have {MAX_PIXELS} pixels");
        }
        let bytes = self.source.image(source.context("it is neither a PNG nor a JPEG")?)?;
        images.push(image::decode(&bytes)?);
        Ok(images.len() - 1)
    }
}

fn place(matrix: Affine3A, vertices: &mut [Vertex]) {
    let turn = matrix.matrix3.inverse().transpose();
    for vertex in vertices {
        vertex.position = matrix.transform_point3(vertex.position);
        vertex.normal = (turn * vertex.normal).normalize_or(Vec3::Y);
    }
}

fn paint_of(material: &Material) -> Paint {
    Paint {
        colour: Vec4::from(material.pbr_metallic_roughness.base_color_factor).truncate(),
        // A factor that scales a texture is usually white, and would drown the whole surface.
        glow: if material.emissive_texture.is_some() { Vec3::ZERO } else { material.emissive_factor.into() },
        tinted: material.name.as_deref().is_some_and(|name| name.eq_ignore_ascii_case(TINTED_MATERIAL)),
    }
}
