//! The node hierarchy and its rest pose.

use crate::Transform;
use crate::document::{self, Document};
use crate::error::{Error, LoadError, entry};
use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

const MAX_NODES: usize = 65_536;

/// A bone, or any other node of the file: meshes and groups carry bones too.
#[derive(Clone, Debug)]
pub struct Node {
    /// Names need not be unique.
    pub name: Option<String>,
    /// The index of the node that carries this one.
    pub parent: Option<usize>,
    /// Where it is when no clip moves it.
    pub rest: Transform,
    /// Whether a skin uses it.
    pub is_joint: bool,
    /// The rest transform as the file gave it, which keeps any shear.
    matrix: Option<Box<DAffine3>>,
}

impl Node {
    pub(crate) fn local_matrix(&self, local: &Transform) -> DAffine3 {
        match &self.matrix {
            Some(matrix) if *local == self.rest => **matrix,
            _ => local.matrix(),
        }
    }

    /// How much more than its largest scale the node can stretch a vector: only a sheared matrix does.
    pub(crate) fn shear_gain(&self) -> f64 {
        let Some(matrix) = &self.matrix else { return 1.0 };
        let [x, y, z] = matrix.matrix3.to_cols_array_2d().map(|axis| DVec3::from(axis).normalize_or_zero());
        (1.0 + x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs()).sqrt()
    }
}

/// The nodes, and their indices with each parent before its children.
pub(crate) fn read(document: &Document, errors: &mut LoadError) -> (Vec<Node>, Vec<usize>) {
    if document.nodes.len() > MAX_NODES {
        errors.add(Error::too_large("nodes", format!("there are more than {MAX_NODES}")));
        return Default::default();
    }
    let mut nodes: Vec<_> = document.nodes.iter().enumerate().map(|(at, node)| read_node(at, node, errors)).collect();
    link_parents(document, &mut nodes, errors);
    mark_joints(document, &mut nodes, errors);
    check_attachments(document, errors);
    let order = parents_first(&nodes, errors);
    (nodes, order)
}

fn read_node(index: usize, node: &document::Node, errors: &mut LoadError) -> Node {
    let rotation = node.rotation.map_or(Some(DVec4::W), |rotation| DVec4::from(rotation).try_normalize());
    if rotation.is_none() {
        let place = format!("nodes[{index}].rotation");
        errors.add(Error::new(place, "is not a rotation", "write a unit quaternion, such as [0, 0, 0, 1]"));
    }
    let parts = Transform {
        translation: node.translation.map_or(DVec3::ZERO, DVec3::from),
        rotation: DQuat::from_vec4(rotation.unwrap_or(DVec4::W)),
        scale: node.scale.map_or(DVec3::ONE, DVec3::from),
    };
    let matrix = node.matrix.as_deref().map(|columns| DAffine3::from_mat4(DMat4::from_cols_array(columns)));
    let matrix = matrix.filter(|matrix| *matrix != DAffine3::IDENTITY);
    let rest = matrix.map_or(parts, Transform::from_matrix);
    let name = node.name.clone().filter(|name| !name.is_empty());
    Node { name, parent: None, rest, is_joint: false, matrix: matrix.map(Box::new) }
}

fn link_parents(document: &Document, nodes: &mut [Node], errors: &mut LoadError) {
    for (index, node) in document.nodes.iter().enumerate() {
        for &child in &node.children {
            if errors.is_full() {
                return;
            }
            if errors.keep(entry(nodes, "node", child, format_args!("nodes[{index}].children"))).is_some()
                && let Some(other) = nodes[child].parent.replace(index).filter(|&other| other != index)
            {
                errors.add(Error::invalid(format!("nodes[{child}]"), format!("has two parents, {other} and {index}")));
            }
        }
    }
}

fn mark_joints(document: &Document, nodes: &mut [Node], errors: &mut LoadError) {
    for (index, skin) in document.skins.iter().enumerate() {
        for &joint in &skin.joints {
            if errors.keep(entry(nodes, "node", joint, format_args!("skins[{index}].joints"))).is_none() {
                break;
            }
            nodes[joint].is_joint = true;
        }
    }
}

fn check_attachments(document: &Document, errors: &mut LoadError) {
    for (index, node) in document.nodes.iter().enumerate() {
        if let Some(mesh) = node.mesh {
            errors.keep(entry(&document.meshes, "mesh", mesh, format_args!("nodes[{index}].mesh")));
        }
        if let Some(skin) = node.skin {
            errors.keep(entry(&document.skins, "skin", skin, format_args!("nodes[{index}].skin")));
        }
    }
}

/// Climbs from each node to one already placed, so the work is linear and depth costs no stack.
fn parents_first(nodes: &[Node], errors: &mut LoadError) -> Vec<usize> {
    let mut order = Vec::with_capacity(nodes.len());
    let mut reached_from = vec![None; nodes.len()];
    for start in 0..nodes.len() {
        let (placed, mut next) = (order.len(), Some(start));
        while let Some(node) = next.filter(|&node| reached_from[node].is_none()) {
            reached_from[node] = Some(start);
            order.push(node);
            next = nodes[node].parent;
        }
        if let Some(node) = next.filter(|&node| reached_from[node] == Some(start)) {
            errors.add(Error::invalid(format!("nodes[{node}]"), "is its own ancestor: the hierarchy has a cycle"));
        }
        order[placed..].reverse();
    }
    order
}
