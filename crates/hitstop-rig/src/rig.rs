//! A loaded rig, and the poses that it takes.

use crate::document::Path;
use crate::error::{Error, LoadError};
use crate::{Asset, Clip, Node, Transform, clip, skeleton};
use glam::DAffine3;

/// No pose of an accepted rig can exceed this, so products of its matrices stay finite.
const MAX_MAGNITUDE: f64 = 1e100;

/// The nodes and clips of a glTF file.
#[derive(Clone)]
pub struct Rig {
    pub(crate) asset: Asset,
    pub(crate) nodes: Vec<Node>,
    /// Each parent comes before its children.
    pub(crate) order: Vec<usize>,
    pub(crate) clips: Vec<Clip>,
}

/// Where every node of one rig is, by node index. Make one with [`Rig::rest_pose`] and reuse it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    /// Relative to the node's parent.
    pub local: Vec<Transform>,
    /// In the file's own space.
    pub world: Vec<DAffine3>,
}

/// Some nodes of one rig with all their ancestors, for [`Rig::sample_subset`].
#[derive(Clone, Debug)]
pub struct Subset {
    order: Vec<usize>,
}

impl Rig {
    /// Reads a `.glb` or `.gltf` file.
    ///
    /// `resolver` fetches an external buffer, or says why it cannot. It is given a percent-decoded path relative to
    /// the rig, with `/` between its parts. The path may hold `..`: the resolver decides how far that may lead.
    ///
    /// # Errors
    /// If the file is not glTF 2.0, if a buffer is missing, if its nodes or clips are malformed, or if it is past a
    /// limit of size. Meshes and images are not read, so they are never the reason.
    pub fn load(bytes: &[u8], mut resolver: impl FnMut(&str) -> Result<Vec<u8>, String>) -> Result<Self, LoadError> {
        Self::from_asset(Asset::load(bytes, &mut resolver)?)
    }

    fn from_asset(asset: Asset) -> Result<Self, LoadError> {
        let mut errors = LoadError::default();
        let (nodes, order) = skeleton::read(asset.document(), &mut errors);
        let clips = clip::read(&asset, &mut errors);
        let rig = errors.or(Self { asset, nodes, order, clips })?;
        rig.check_magnitudes()?;
        Ok(rig)
    }

    /// Every node, by glTF index.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Every node's index, with each parent before its children.
    pub fn parents_first(&self) -> &[usize] {
        &self.order
    }

    /// Every clip, by glTF index.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The document and its data, for meshes and textures.
    pub fn asset(&self) -> &Asset {
        &self.asset
    }

    /// The pose when no clip plays.
    pub fn rest_pose(&self) -> Pose {
        let local = self.nodes.iter().map(|node| node.rest).collect();
        let mut pose = Pose { local, world: vec![DAffine3::IDENTITY; self.nodes.len()] };
        self.update_world(&mut pose);
        pose
    }

    /// Sets `pose` to a clip at `time`, without allocating. What the clip does not key is at rest.
    ///
    /// # Panics
    /// If there is no such clip, or `pose` is another rig's.
    pub fn sample(&self, clip: usize, time: f64, pose: &mut Pose) {
        self.sample_nodes(clip, time, &self.order, pose);
    }

    /// The given nodes with their ancestors.
    ///
    /// # Panics
    /// If there is no such node.
    #[doc(hidden)]
    pub fn subset(&self, nodes: impl IntoIterator<Item = usize>) -> Subset {
        let mut wanted = vec![false; self.nodes.len()];
        nodes.into_iter().for_each(|node| wanted[node] = true);
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.nodes[node].parent {
                wanted[parent] |= wanted[node];
            }
        }
        Subset { order: self.order.iter().copied().filter(|&node| wanted[node]).collect() }
    }

    /// Like [`Rig::sample`], but leaves the nodes outside `subset` as they were.
    #[doc(hidden)]
    pub fn sample_subset(&self, clip: usize, time: f64, subset: &Subset, pose: &mut Pose) {
        self.sample_nodes(clip, time, &subset.order, pose);
    }

    /// Recomputes `pose.world` after a change to `pose.local`, such as a blend.
    pub(crate) fn update_world(&self, pose: &mut Pose) {
        self.order.iter().for_each(|&node| self.place(node, pose));
    }

    fn sample_nodes(&self, clip: usize, time: f64, order: &[usize], pose: &mut Pose) {
        for &node in order {
            pose.local[node] = self.nodes[node].rest;
            self.clips[clip].channels_of(node).for_each(|channel| channel.apply(time, &mut pose.local[node]));
            self.place(node, pose);
        }
    }

    fn place(&self, node: usize, pose: &mut Pose) {
        let local = self.nodes[node].local_matrix(&pose.local[node]);
        pose.world[node] = self.nodes[node].parent.map_or(local, |parent| pose.world[parent] * local);
    }

    /// Finite numbers can still multiply to infinity down a hierarchy. This bounds every pose of every clip at once.
    pub(crate) fn check_magnitudes(&self) -> Result<(), Error> {
        let at_rest = |node: &Node| (node.rest.translation.abs().max_element(), node.rest.scale.abs().max_element());
        let mut bounds: Vec<_> = self.nodes.iter().map(at_rest).collect();
        for channel in self.clips.iter().flat_map(|clip| &clip.channels) {
            let (offset, scale) = &mut bounds[channel.node];
            match channel.path {
                Path::Translation => *offset = offset.max(channel.bound()),
                Path::Scale => *scale = scale.max(channel.bound()),
                Path::Rotation | Path::Other => {}
            }
        }
        for &node in &self.order {
            let (offset, scale) = self.nodes[node].parent.map_or((0.0, 1.0), |parent| bounds[parent]);
            let (own_offset, own_scale) = bounds[node];
            bounds[node] = (offset + scale * own_offset, scale * own_scale * self.nodes[node].shear_gain());
            if ![own_offset, own_scale, bounds[node].0, bounds[node].1].iter().all(|bound| *bound < MAX_MAGNITUDE) {
                let message = "its place or scale is too large to compute with";
                return Err(Error::new(format!("nodes[{node}]"), message, "check the scale of it and its ancestors"));
            }
        }
        Ok(())
    }
}

impl std::fmt::Debug for Rig {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Rig").field("nodes", &self.nodes.len()).field("clips", &self.clips.len()).finish()
    }
}
