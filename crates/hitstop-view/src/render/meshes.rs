//! The graphics card's copies of meshes. Each lives as long as the mesh that it was made from.

use crate::mesh::{Image, Mesh, Vertex};
use std::collections::HashMap;
use std::sync::{Arc, Weak};
use three_d::{Context, ElementBuffer, Interpolation, Mipmap, Program, Texture2D, VertexBuffer, Wrapping};

#[derive(Default)]
pub(crate) struct Meshes(HashMap<*const Mesh, (Weak<Mesh>, Uploaded)>);

impl Meshes {
    /// Uploads those of `meshes` that are new, and frees those that nobody holds.
    pub(crate) fn refresh<'a>(&mut self, context: &Context, meshes: impl Iterator<Item = &'a Arc<Mesh>>) {
        self.0.retain(|_, (mesh, _)| mesh.strong_count() > 0);
        for mesh in meshes {
            self.0.entry(Arc::as_ptr(mesh)).or_insert_with(|| (Arc::downgrade(mesh), Uploaded::new(context, mesh)));
        }
    }

    pub(crate) fn get(&self, mesh: &Arc<Mesh>) -> &Uploaded {
        &self.0[&Arc::as_ptr(mesh)].1
    }
}

pub(crate) struct Uploaded {
    pairs: [(&'static str, VertexBuffer<[f32; 2]>); 1],
    triples: [(&'static str, VertexBuffer<[f32; 3]>); 4],
    quads: [(&'static str, VertexBuffer<[f32; 4]>); 3],
    pub indices: ElementBuffer<u32>,
    pub images: Vec<Texture2D>,
}

impl Uploaded {
    fn new(context: &Context, mesh: &Mesh) -> Self {
        let triple = |read: fn(&Vertex) -> glam::Vec3| buffer(context, mesh.vertices.iter().map(|v| read(v).into()));
        let quad = |read: fn(&Vertex) -> glam::Vec4| buffer(context, mesh.vertices.iter().map(|v| read(v).into()));
        Self {
            pairs: [("uv", buffer(context, mesh.vertices.iter().map(|vertex| vertex.uv.to_array())))],
            triples: [
                ("position", triple(|vertex| vertex.position)),
                ("normal", triple(|vertex| vertex.normal)),
                ("glow", triple(|vertex| vertex.paint.glow)),
                ("welded", buffer(context, mesh.welded_normals().into_iter().map(Into::into))),
            ],
            quads: [
                ("colour", quad(|vertex| vertex.paint.colour.extend(f32::from(vertex.paint.tinted)))),
                ("joints", quad(|vertex| glam::UVec4::from(vertex.joints).as_vec4())),
                ("weights", quad(|vertex| vertex.weights)),
            ],
            indices: ElementBuffer::new_with_data(context, &mesh.indices),
            images: mesh.images.iter().map(|image| texture(context, image)).collect(),
        }
    }

    /// Gives `program` the attributes that it reads, for one draw.
    pub(crate) fn bind(&self, program: &Program) {
        bind(program, &self.pairs);
        bind(program, &self.triples);
        bind(program, &self.quads);
    }
}

fn bind<T: three_d::BufferDataType>(program: &Program, buffers: &[(&str, VertexBuffer<T>)]) {
    for (name, buffer) in buffers.iter().filter(|(name, _)| program.requires_attribute(name)) {
        program.use_vertex_attribute(name, buffer);
    }
}

fn buffer<T: three_d::BufferDataType>(context: &Context, values: impl Iterator<Item = T>) -> VertexBuffer<T> {
    VertexBuffer::new_with_data(context, &values.collect::<Vec<_>>())
}

pub(crate) fn texture(context: &Context, image: &Image) -> Texture2D {
    let (smooth, wrap) = (Interpolation::Linear, Wrapping::Repeat);
    let mipmap = Some(Mipmap::default());
    let texture =
        Texture2D::new_empty::<[u8; 4]>(context, image.width, image.height, smooth, smooth, mipmap, wrap, wrap);
    texture.fill(&image.pixels);
    texture
}

/// A texture that is read texel by texel.
pub(crate) fn table<T: three_d::TextureDataType>(context: &Context, width: u32, height: u32) -> Texture2D {
    let (nearest, clamp) = (Interpolation::Nearest, Wrapping::ClampToEdge);
    Texture2D::new_empty::<T>(context, width, height, nearest, nearest, None, clamp, clamp)
}
