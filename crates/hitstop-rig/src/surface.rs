//! Where the visible character is, for sizing it.

use crate::accessor::Layout;
use crate::document::Primitive;
use crate::{Asset, Error, Pose, Rig};
use glam::{BVec3, DAffine3, DVec3};

/// The most numbers read for one surface. Meshes beyond that count as their boxes.
const MAX_NUMBERS: usize = 1 << 24;
/// The most primitives looked at, as many nodes may show one mesh.
const MAX_PRIMITIVES: usize = 1 << 16;

/// A box along the axes of the file's own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least X, Y and Z.
    pub min: DVec3,
    /// The greatest X, Y and Z.
    pub max: DVec3,
}

impl Bounds {
    /// The smallest box around some points, if there are any.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let boxes = points.into_iter().map(|point| Self { min: point, max: point });
        boxes.reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    /// Width, height and depth.
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }
}

/// A point on the outside of a posed character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    /// In the file's own space.
    pub position: DVec3,
    /// The joint with the most weight on it, or the node of its rigid mesh. `None` where a skinned mesh's vertices
    /// cannot be read, as with Draco, and the point is only a corner of its box.
    pub node: Option<usize>,
    /// The node that shows the mesh.
    pub mesh_node: usize,
}

impl Rig {
    /// The box around the meshes in the rest pose, or around the nodes if there are no meshes. It reads every vertex,
    /// so keep the answer.
    pub fn bounds(&self) -> Option<Bounds> {
        let pose = self.rest_pose();
        let meshes = Bounds::around(self.surface(&pose).iter().map(|point| point.position));
        meshes.or_else(|| Bounds::around(pose.world.iter().map(|world| world.translation)))
    }

    /// The vertices of the meshes that the file's scene shows, skinned to `pose`.
    pub fn surface(&self, pose: &Pose) -> Vec<SurfacePoint> {
        let document = self.asset().document();
        let mut surface = Surface { rig: self, pose, numbers_left: MAX_NUMBERS, points: Vec::new() };
        let mut primitives_left = MAX_PRIMITIVES;
        for (node, mesh) in self.shown_meshes() {
            let palette = document.nodes[node].skin.and_then(|skin| surface.palette(skin));
            for primitive in document.meshes[mesh].primitives.iter().take(primitives_left) {
                primitives_left -= 1;
                surface.add(node, primitive, palette.as_deref());
            }
        }
        surface.points.retain(|point| point.position.is_finite());
        surface.points
    }

    /// Each node of the file's scene that has a mesh, with that mesh. A file without a scene shows all its nodes.
    pub fn shown_meshes(&self) -> Vec<(usize, usize)> {
        let document = self.asset().document();
        let scene = document.scenes.get(document.scene.unwrap_or(0));
        let mut shown = vec![scene.is_none(); self.nodes().len()];
        let roots = scene.iter().flat_map(|scene| &scene.nodes);
        roots.filter(|&&root| root < self.nodes().len()).for_each(|&root| shown[root] = true);
        for &node in self.parents_first() {
            shown[node] |= self.nodes()[node].parent.is_some_and(|parent| shown[parent]);
        }
        (0..shown.len())
            .filter(|&node| shown[node])
            .filter_map(|node| Some((node, document.nodes[node].mesh?)))
            .collect()
    }
}

impl Asset {
    /// Three indices for each triangle of a primitive with `count` vertices. Points and lines have none.
    ///
    /// # Errors
    /// If its indices cannot be read, or name a vertex that is not there.
    pub fn triangles(&self, primitive: &Primitive, count: usize) -> Result<Vec<u32>, Error> {
        let mut listed = match primitive.indices {
            Some(accessor) => self.integers(accessor)?.numbers,
            None => (0..count as u32).collect(),
        };
        if listed.iter().any(|&index| index as usize >= count) {
            let (message, help) = ("an index names a vertex that is not there".into(), "export it again".into());
            return Err(Error { place: String::new(), message, help });
        }
        let later = 2..listed.len();
        Ok(match primitive.mode.unwrap_or(4) {
            4 => listed.drain(..listed.len() / 3 * 3).collect(),
            5 => later.flat_map(|at| [listed[at - 2], listed[at - 1 + at % 2], listed[at - at % 2]]).collect(),
            6 => later.flat_map(|at| [listed[0], listed[at - 1], listed[at]]).collect(),
            _ => Vec::new(),
        })
    }
}

/// Each joint's node, and its matrix from the mesh's space to the world.
type Palette = [(usize, DAffine3)];

struct Surface<'a> {
    rig: &'a Rig,
    pose: &'a Pose,
    numbers_left: usize,
    points: Vec<SurfacePoint>,
}

impl Surface<'_> {
    fn palette(&mut self, skin: usize) -> Option<Vec<(usize, DAffine3)>> {
        let found = &self.rig.asset().document().skins[skin];
        let stored = found.inverse_bind_matrices.map_or(0, |accessor| self.rig.asset().numbers_in(accessor));
        self.spend(stored.max(16 * found.joints.len()))?;
        let binds = self.rig.asset().inverse_binds(skin).ok()?;
        Some(found.joints.iter().zip(binds).map(|(&joint, bind)| (joint, self.pose.world[joint] * bind)).collect())
    }

    fn add(&mut self, node: usize, primitive: &Primitive, palette: Option<&Palette>) {
        let palette = palette.filter(|_| primitive.attributes.contains_key("JOINTS_0"));
        if self.add_vertices(node, primitive, palette).is_some() {
            return;
        }
        // In the bind pose all of a skin's matrices are the same, so the first stands for all.
        let matrix = palette.and_then(<[_]>::first).map_or(self.pose.world[node], |joint| joint.1);
        let corners = self.corners(primitive).into_iter().flatten().map(|corner| matrix.transform_point3(corner));
        self.points.extend(corners.map(|position| SurfacePoint {
            position,
            node: palette.is_none().then_some(node),
            mesh_node: node,
        }));
    }

    fn add_vertices(&mut self, node: usize, primitive: &Primitive, palette: Option<&Palette>) -> Option<()> {
        if primitive.needs_draco(self.rig.asset().document()) {
            return None;
        }
        let positions = self.attribute::<3>(primitive, "POSITION")?;
        let positions = positions.iter().map(|position| DVec3::from(position.map(f64::from)));
        let Some(palette) = palette else {
            let placed = positions.map(|position| self.pose.world[node].transform_point3(position));
            self.points.extend(placed.map(|position| SurfacePoint { position, node: Some(node), mesh_node: node }));
            return Some(());
        };
        let (joints, weights) = (self.attribute(primitive, "JOINTS_0")?, self.attribute(primitive, "WEIGHTS_0")?);
        let skinned =
            positions.zip(joints).zip(weights).filter_map(|((at, joints), weights)| skin(at, joints, weights, palette));
        self.points.extend(skinned.map(|(position, joint)| SurfacePoint {
            position,
            node: Some(joint),
            mesh_node: node,
        }));
        Some(())
    }

    fn attribute<const WIDTH: usize>(&mut self, primitive: &Primitive, name: &str) -> Option<Vec<[f32; WIDTH]>> {
        let accessor = *primitive.attributes.get(name)?;
        self.spend(self.rig.asset().numbers_in(accessor))?;
        let values = self.rig.asset().floats(accessor).ok().filter(|values| values.width == WIDTH)?;
        Some(values.numbers.as_chunks().0.to_vec())
    }

    /// The box that the file declares for a primitive.
    fn corners(&self, primitive: &Primitive) -> Option<[DVec3; 8]> {
        let accessor = self.rig.asset().document().accessors.get(*primitive.attributes.get("POSITION")?)?;
        let layout = Layout::of(accessor)?;
        let corner = |stored: &Option<Vec<Option<f64>>>| match stored.as_deref()? {
            &[x, y, z] => Some(DVec3::new(x?, y?, z?).map(|number| layout.scaled(number))),
            _ => None,
        };
        let (min, max) = (corner(&accessor.min)?, corner(&accessor.max)?);
        Some(std::array::from_fn(|bits| DVec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min)))
    }

    fn spend(&mut self, numbers: usize) -> Option<()> {
        self.numbers_left = self.numbers_left.checked_sub(numbers)?;
        Some(())
    }
}

/// Where a vertex goes, and the joint with the most weight on it.
fn skin(position: DVec3, joints: [f32; 4], weights: [f32; 4], palette: &Palette) -> Option<(DVec3, usize)> {
    let (mut sum, mut total, mut heaviest) = (DVec3::ZERO, 0.0, (0.0, None));
    for (joint, weight) in joints.into_iter().zip(weights.map(f64::from)).filter(|&(_, weight)| weight > 0.0) {
        let (node, matrix) = palette.get(joint as usize)?;
        sum += matrix.transform_point3(position) * weight;
        total += weight;
        if weight > heaviest.0 {
            heaviest = (weight, Some(*node));
        }
    }
    Some((sum / total, heaviest.1?))
}
