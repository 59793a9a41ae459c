//! What a glTF file says as a level: its triangles, and the nodes whose names mean something.

use crate::error::quoted;
use glam::{BVec3, DVec3, Vec2, Vec3};
use hitstop_rig::document::Primitive;
use hitstop_rig::{Bounds, Pose, Rig};
use hitstop_sim::level::{Level, Triangle};
use hitstop_sim::rules::MAX_COORDINATE_M;
use hitstop_sim::shape::Aabb;

const MAX_TRIANGLES: usize = 500_000;
/// Many nodes may show one mesh, and each reads its vertices again.
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// A spawn node this near to the ground, above or below, is put on it.
const SNAP_M: f32 = 0.25;

/// What is wrong with a level, and the fix.
pub(crate) type Fault = (String, String);

/// What a node is for. A node whose own name says nothing is like its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Solid,
    Platform,
    /// Drawn, and not solid.
    Decor,
    /// Solid, and not drawn.
    Collider,
    Spawn,
    Bounds,
    BlastZone,
}

impl Role {
    /// From the letters that a name starts with, so that `Spawn.001` is a spawn point and `spawner` is not.
    fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace(['_', '-', ' '], ".").replace("blast.zone", "blastzone");
        Some(match name.split(|letter: char| !letter.is_ascii_alphabetic()).next()? {
            "platform" | "platforms" => Self::Platform,
            "decor" => Self::Decor,
            "collider" | "colliders" => Self::Collider,
            "spawn" | "spawnpoint" => Self::Spawn,
            "bounds" => Self::Bounds,
            "blastzone" => Self::BlastZone,
            _ => return None,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Marker {
    pub name: String,
    pub position: Vec3,
    /// With `None`, the node is not turned.
    pub facing: Option<Vec2>,
}

#[derive(Debug)]
pub(crate) struct Layout {
    pub level: Level,
    /// By node.
    pub roles: Vec<Role>,
    pub spawns: Vec<Marker>,
    pub bounds: Option<Aabb>,
    pub blast_zone: Option<Aabb>,
    /// The box around each platform's mesh.
    pub platforms: Vec<Aabb>,
    /// How many triangles have no area, and are left out.
    pub degenerate: usize,
}

impl Layout {
    pub(crate) fn read(rig: &Rig, pose: &Pose) -> Result<Self, Fault> {
        let mut reader = Reader { rig, pose, triangles_left: MAX_TRIANGLES, vertices_left: MAX_VERTICES };
        let own = |node: usize| Role::named(rig.nodes()[node].name.as_deref()?);
        let mut roles = vec![Role::Solid; rig.nodes().len()];
        for &node in rig.parents_first() {
            roles[node] = own(node).or(rig.nodes()[node].parent.map(|parent| roles[parent])).unwrap_or(Role::Solid);
        }
        let (mut triangles, mut platforms) = (Vec::new(), Vec::new());
        for (node, _) in rig.shown_meshes() {
            if matches!(roles[node], Role::Solid | Role::Collider | Role::Platform) {
                let (one_way, first) = (roles[node] == Role::Platform, triangles.len());
                triangles.extend(reader.triangles(node)?.into_iter().map(|corners| Triangle { corners, one_way }));
                platforms
                    .extend(triangles[first..].iter().filter(|_| one_way).map(Triangle::bounds).reduce(Aabb::union));
            }
        }
        let count = triangles.len();
        let level = Level::of_triangles(triangles);
        if level.triangles().is_empty() {
            let cause = if count == 0 { "it has no solid triangles" } else { "none of its triangles has any area" };
            return Err((cause.into(), "export the level's meshes, with no scale of 0".into()));
        }
        let named = |role| (0..roles.len()).filter(move |&node| own(node) == Some(role));
        let mut spawns: Vec<_> =
            named(Role::Spawn).map(|node| reader.marker(node, &level)).collect::<Result<_, _>>()?;
        spawns.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self {
            bounds: reader.region(named(Role::Bounds))?,
            blast_zone: reader.region(named(Role::BlastZone))?,
            degenerate: count - level.triangles().len(),
            level,
            roles,
            spawns,
            platforms,
        })
    }
}

struct Reader<'a> {
    rig: &'a Rig,
    pose: &'a Pose,
    triangles_left: usize,
    vertices_left: usize,
}

impl Reader<'_> {
    fn fault(&self, node: usize, cause: &str, help: &str) -> Fault {
        let name = self.rig.nodes()[node].name.as_deref().map_or(node.to_string(), quoted);
        (format!("the node {name} {cause}"), help.into())
    }

    /// A point of the node's own space, in the world.
    fn place(&self, node: usize, point: DVec3) -> Result<Vec3, Fault> {
        let placed = self.pose.world[node].transform_point3(point).as_vec3();
        if placed.abs().cmple(Vec3::splat(MAX_COORDINATE_M)).all() {
            return Ok(placed);
        }
        let cause = format!("reaches more than {MAX_COORDINATE_M} m from the origin");
        Err(self.fault(node, &cause, "export the level in metres, near the origin"))
    }

    fn triangles(&mut self, node: usize) -> Result<Vec<[Vec3; 3]>, Fault> {
        let document = self.rig.asset().document();
        let mut triangles = Vec::new();
        for primitive in document.nodes[node].mesh.iter().flat_map(|&mesh| &document.meshes[mesh].primitives) {
            self.add(node, primitive, &mut triangles)?;
        }
        // A mirrored node's triangles run the other way round.
        if self.pose.world[node].matrix3.determinant() < 0.0 {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        Ok(triangles)
    }

    fn add(&mut self, node: usize, primitive: &Primitive, triangles: &mut Vec<[Vec3; 3]>) -> Result<(), Fault> {
        let (asset, document) = (self.rig.asset(), self.rig.asset().document());
        if primitive.needs_draco(document) {
            return Err(self.fault(node, "is compressed with Draco", "export the level without compression"));
        }
        let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(()) };
        let count = |accessor: usize| document.accessors.get(accessor).map_or(0, |accessor| accessor.count);
        let listed = count(primitive.indices.unwrap_or(positions));
        self.spend(if matches!(primitive.mode, Some(5 | 6)) { listed } else { listed / 3 }, count(positions).max(1))?;
        let unreadable =
            |why: hitstop_rig::Error| self.fault(node, &format!("cannot be read: {}", why.message), &why.help);
        let values = asset.floats(positions).map_err(unreadable)?;
        if values.width != 3 {
            return Err(self.fault(node, "has positions that are not points", "export it again"));
        }
        let points = values.numbers.as_chunks::<3>().0.iter().map(|at| self.place(node, at.map(f64::from).into()));
        let points = points.collect::<Result<Vec<_>, _>>()?;
        let indices = asset.triangles(primitive, points.len()).map_err(unreadable)?;
        triangles.extend(indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| points[at as usize])));
        Ok(())
    }

    fn spend(&mut self, triangles: usize, vertices: usize) -> Result<(), Fault> {
        let left = self.triangles_left.checked_sub(triangles).zip(self.vertices_left.checked_sub(vertices));
        (self.triangles_left, self.vertices_left) = left.ok_or_else(|| {
            let cause = format!("it has more than {MAX_TRIANGLES} solid triangles, or {MAX_VERTICES} vertices");
            (cause, "name detailed meshes `decor`, and add simple ones named `collider`".to_owned())
        })?;
        Ok(())
    }

    fn marker(&self, node: usize, level: &Level) -> Result<Marker, Fault> {
        let at = self.place(node, DVec3::ZERO)?;
        let ahead = self.pose.world[node].matrix3.z_axis.as_vec3();
        Ok(Marker {
            name: self.rig.nodes()[node].name.clone().unwrap_or_default(),
            position: level.stand(at + Vec3::Y * SNAP_M, 0.05, 0.05, 2.0 * SNAP_M).unwrap_or(at),
            facing: Vec2::new(ahead.x, ahead.z).try_normalize().filter(|facing| facing.y < 0.9999),
        })
    }

    /// The box around the node's mesh, or else around its own cube from -1 to 1.
    fn region(&mut self, mut nodes: impl Iterator<Item = usize>) -> Result<Option<Aabb>, Fault> {
        let Some(node) = nodes.next() else { return Ok(None) };
        if let Some(second) = nodes.next() {
            return Err(self.fault(second, "is the second of its kind", "rename or remove one"));
        }
        let mut points = self.triangles(node)?.into_flattened();
        for bits in (0..8).take(if points.is_empty() { 8 } else { 0 }) {
            let sides = BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0);
            points.push(self.place(node, DVec3::select(sides, DVec3::ONE, DVec3::NEG_ONE))?);
        }
        let bounds =
            Bounds::around(points.iter().map(|point| point.as_dvec3())).filter(|it| it.size().min_element() > 0.001);
        let bounds =
            bounds.ok_or_else(|| self.fault(node, "is flat", "make it a box, with a size along X, Y and Z"))?;
        Ok(Some(Aabb { min: bounds.min.as_vec3(), max: bounds.max.as_vec3() }))
    }
}
