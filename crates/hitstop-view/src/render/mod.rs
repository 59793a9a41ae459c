//! Draws a [`Picture`] with OpenGL: shadows, solids and their outlines, the sky, then all that is see-through.

mod meshes;
mod programs;

use crate::mesh::Image;
use crate::picture::{Finish, Item, Picture, SOLID_LEVEL};
use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};
use meshes::Meshes;
use programs::{Programs, set_matrix, set_vector};
use std::convert::Infallible;
use three_d::{
    Blend, BlendEquationType, BlendMultiplierType, ClearState, Context, CoreError, Cull, DepthTest, DepthTexture2D,
    ElementBuffer, InstanceBuffer, Program, RenderStates, RenderTarget, RenderTargetMultisample, Texture2D,
    VertexBuffer, Viewport, Wrapping, WriteMask,
};

/// How many matrices are in a row of their texture. `skin.vert` has the same number.
const MATRICES_PER_ROW: usize = 256;

const SOLID: RenderStates = RenderStates {
    write_mask: WriteMask::COLOR_AND_DEPTH,
    depth_test: DepthTest::LessOrEqual,
    blend: Blend::Disabled,
    cull: Cull::Back,
};

const SEE_THROUGH: RenderStates = RenderStates {
    write_mask: WriteMask::COLOR,
    depth_test: DepthTest::LessOrEqual,
    blend: Blend::Enabled {
        source_rgb_multiplier: BlendMultiplierType::One,
        source_alpha_multiplier: BlendMultiplierType::Zero,
        destination_rgb_multiplier: BlendMultiplierType::OneMinusSrcAlpha,
        destination_alpha_multiplier: BlendMultiplierType::One,
        rgb_equation: BlendEquationType::Add,
        alpha_equation: BlendEquationType::Add,
    },
    cull: Cull::None,
};

/// The picture with several samples a pixel, and the texture that they are averaged into.
type Smoothing = (RenderTargetMultisample<[u8; 4], f32>, Texture2D);

pub(crate) struct Renderer {
    context: Context,
    programs: Programs,
    meshes: Meshes,
    /// Whether edges are smoothed and shadows sharp, which a renderer in software cannot afford.
    fine: bool,
    smoothing: Option<Smoothing>,
    shadows: DepthTexture2D,
    white: Texture2D,
    matrices: Texture2D,
    matrix_rows: Vec<[f32; 4]>,
    corners: VertexBuffer<[f32; 2]>,
    quad: ElementBuffer<u8>,
    sprite_corners: [InstanceBuffer<[f32; 3]>; 4],
    sprite_colours: InstanceBuffer<[f32; 4]>,
    sprite_figures: InstanceBuffer<f32>,
}

/// What all the draws into one target share.
#[derive(Clone, Copy)]
struct Pass<'a> {
    picture: &'a Picture,
    viewport: Viewport,
    to_clip: Mat4,
}

impl Renderer {
    pub(crate) fn new(context: &Context, fine: bool) -> Result<Self, CoreError> {
        let (side, clamp) = (if fine { 4096 } else { 1024 }, Wrapping::ClampToEdge);
        Ok(Self {
            context: context.clone(),
            programs: Programs::new(context)?,
            meshes: Meshes::default(),
            fine,
            smoothing: None,
            shadows: DepthTexture2D::new::<f32>(context, side, side, clamp, clamp),
            white: meshes::texture(context, &Image { width: 1, height: 1, pixels: vec![[255; 4]] }),
            matrices: meshes::table::<[f32; 4]>(context, 3 * MATRICES_PER_ROW as u32, 1),
            matrix_rows: Vec::new(),
            corners: VertexBuffer::new_with_data(context, &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]),
            quad: ElementBuffer::new_with_data(context, &[0, 1, 2, 2, 1, 3]),
            sprite_corners: std::array::from_fn(|_| InstanceBuffer::new(context)),
            sprite_colours: InstanceBuffer::new(context),
            sprite_figures: InstanceBuffer::new(context),
        })
    }

    /// Draws to the window, and leaves it as the target.
    pub(crate) fn draw(&mut self, picture: &Picture, [width, height]: [u32; 2]) {
        self.upload(picture);
        let side = self.shadows.width();
        let sun = Pass { picture, viewport: Viewport::new_at_origo(side, side), to_clip: sun_matrix(picture, side) };
        let shadows = self.shadows.as_depth_target();
        let Ok(_) = shadows.clear(ClearState::depth(1.0)).write(|| self.cast_shadows(sun));

        let viewport = Viewport::new_at_origo(width, height);
        let pass = Pass { picture, viewport, to_clip: picture.eye.matrix(viewport.aspect()) };
        let screen = RenderTarget::screen(&self.context, width, height);
        screen.clear(ClearState::default());
        if !self.fine {
            let Ok(_) = screen.write(|| self.draw_world(pass, sun));
            return;
        }
        self.smoothing.take_if(|(target, _)| (target.width(), target.height()) != (width, height));
        let (target, texture) = self.smoothing.take().unwrap_or_else(|| {
            let context = &self.context;
            (RenderTargetMultisample::new(context, width, height, 4), meshes::table::<[u8; 4]>(context, width, height))
        });
        let Ok(_) = target.clear(ClearState::default()).write(|| self.draw_world(pass, sun));
        target.resolve_color_to(&texture.as_color_target(None));
        self.programs.copy.use_texture("image", &texture);
        let Ok(_) = screen.write(|| self.cover_screen(&self.programs.copy, viewport));
        self.smoothing = Some((target, texture));
    }

    fn upload(&mut self, picture: &Picture) {
        self.meshes.refresh(&self.context, picture.items.iter().map(|item| &item.mesh));
        let rows = picture.matrices.len().div_ceil(MATRICES_PER_ROW) as u32;
        if rows > self.matrices.height() {
            self.matrices = meshes::table::<[f32; 4]>(&self.context, self.matrices.width(), rows);
        }
        self.matrix_rows.clear();
        for matrix in picture.matrices.iter().map(|&matrix| Mat4::from(matrix).transpose()) {
            self.matrix_rows.extend([matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|row| row.to_array()));
        }
        self.matrix_rows.resize((self.matrices.width() * self.matrices.height()) as usize, [0.0; 4]);
        // `fill` takes the top row first, and the shader counts rows from the bottom.
        self.matrix_rows.as_chunks_mut::<{ 3 * MATRICES_PER_ROW }>().0.reverse();
        self.matrices.fill(&self.matrix_rows);

        let sprites = &picture.sprites;
        self.sprite_corners.iter_mut().zip(&sprites.corners).for_each(|(buffer, corners)| buffer.fill(corners));
        self.sprite_colours.fill(&sprites.colours);
        self.sprite_figures.fill(&sprites.figures);
    }

    fn cast_shadows(&self, sun: Pass) -> Result<(), Infallible> {
        let states = RenderStates { write_mask: WriteMask::DEPTH, cull: Cull::None, ..SOLID };
        self.draw_items(&self.programs.shadow, sun, states, |finish| {
            matches!(finish, Finish::Level { .. } | Finish::Figure { .. })
        });
        Ok(())
    }

    fn draw_world(&self, pass: Pass, sun: Pass) -> Result<(), Infallible> {
        let Programs { figure, outline, level, scenery, glass, .. } = &self.programs;
        let is_figure = |finish| matches!(finish, Finish::Figure { .. });
        self.light(figure, sun);
        self.draw_items(figure, pass, RenderStates { cull: Cull::None, ..SOLID }, is_figure);
        self.draw_items(outline, pass, RenderStates { cull: Cull::Front, ..SOLID }, is_figure);
        // Both sides of a level's triangles are solid, so both are drawn.
        for (program, wanted, cull) in [(level, SOLID_LEVEL, Cull::None), (scenery, Finish::Scenery, Cull::Back)] {
            self.light(program, sun);
            self.draw_items(program, pass, RenderStates { cull, ..SOLID }, |finish| finish == wanted);
        }
        self.draw_sky(pass, sun)?;
        self.draw_sprites(pass);
        self.light(level, sun);
        let is_faded = |finish| matches!(finish, Finish::Level { .. }) && finish != SOLID_LEVEL;
        self.draw_items(level, pass, RenderStates { cull: Cull::Back, ..SEE_THROUGH }, is_faded);
        self.light(glass, sun);
        let over_all = RenderStates { depth_test: DepthTest::Always, cull: Cull::Back, ..SEE_THROUGH };
        self.draw_items(glass, pass, over_all, |finish| matches!(finish, Finish::Glass { .. }));
        Ok(())
    }

    /// Gives `program` the sky, the eye and the shadows.
    fn light(&self, program: &Program, sun: Pass) {
        let Picture { sky, eye, .. } = sun.picture;
        let vectors =
            [("zenith", sky.zenith), ("horizon", sky.horizon), ("sun", sky.sun), ("towardSun", sky.toward_sun)];
        vectors.into_iter().for_each(|(name, value)| set_vector(program, name, value));
        set_vector(program, "eye", eye.position);
        if program.requires_uniform("shadows") {
            program.use_depth_texture("shadows", &self.shadows);
            program.use_uniform("shadowTexel", 2.0 * SHADOW_REACH_M / self.shadows.width() as f32);
            set_matrix(program, "toShadow", sun.to_clip);
        }
    }

    fn draw_items(&self, program: &Program, pass: Pass, states: RenderStates, wanted: impl Fn(Finish) -> bool) {
        program.use_texture("matrices", &self.matrices);
        set_matrix(program, "toClip", pass.to_clip);
        for item in pass.picture.items.iter().filter(|item| wanted(item.finish)) {
            program.use_uniform("firstMatrix", item.first_matrix as i32);
            set_vector(program, "tint", item.tint);
            match item.finish {
                Finish::Figure { flash } => {
                    program.use_uniform_if_required("flash", three_d::Vec4::from(flash.to_array()))
                }
                Finish::Glass { opacity } | Finish::Level { opacity } => {
                    program.use_uniform_if_required("opacity", opacity)
                }
                Finish::Scenery => {}
            }
            self.draw_parts(program, item, states, pass.viewport);
        }
    }

    fn draw_parts(&self, program: &Program, item: &Item, states: RenderStates, viewport: Viewport) {
        let uploaded = self.meshes.get(&item.mesh);
        for part in &item.mesh.parts {
            if program.requires_uniform("image") {
                program
                    .use_texture("image", part.texture.map_or(&self.white, |texture| &uploaded.images[texture.image]));
                program.use_uniform("cutoff", part.texture.map_or(0.0, |texture| texture.cutoff));
            }
            uploaded.bind(program);
            // `three-d` hands its `first` to OpenGL as an offset in bytes.
            let (first, count) = (part.indices.start * size_of::<u32>() as u32, part.indices.len() as u32);
            program.draw_subset_of_elements(states, viewport, &uploaded.indices, first, count);
        }
    }

    fn draw_sky(&self, pass: Pass, sun: Pass) -> Result<(), Infallible> {
        let (sky, eye) = (&self.programs.sky, pass.picture.eye);
        let ((right, up), slope) = (eye.axes(), (eye.field_of_view_rad / 2.0).tan());
        let axes = glam::Mat3::from_cols(right * slope * pass.viewport.aspect(), up * slope, eye.forward());
        self.light(sky, sun);
        set_matrix(sky, "toRay", Mat4::from_mat3(axes));
        sky.use_uniform("seconds", pass.picture.seconds);
        self.cover_screen(sky, pass.viewport)
    }

    fn cover_screen(&self, program: &Program, viewport: Viewport) -> Result<(), Infallible> {
        program.use_vertex_attribute("corner", &self.corners);
        program.draw_arrays(SOLID, viewport, 3);
        Ok(())
    }

    fn draw_sprites(&self, pass: Pass) {
        let (program, count) = (&self.programs.sprite, pass.picture.sprites.colours.len() as u32);
        if count == 0 {
            return;
        }
        set_matrix(program, "toClip", pass.to_clip);
        program.use_vertex_attribute("corner", &self.corners);
        for (name, buffer) in ["corner0", "corner1", "corner2", "corner3"].into_iter().zip(&self.sprite_corners) {
            program.use_instance_attribute(name, buffer);
        }
        program.use_instance_attribute("colour", &self.sprite_colours);
        program.use_instance_attribute("figure", &self.sprite_figures);
        program.draw_elements_instanced(SEE_THROUGH, pass.viewport, &self.quad, count);
    }
}

/// How far from the focus shadows are drawn.
const SHADOW_REACH_M: f32 = 26.0;

/// What the sun sees. It moves by whole texels, so that shadows' edges do not crawl.
fn sun_matrix(picture: &Picture, side: u32) -> Mat4 {
    let toward_sun = picture.sky.toward_sun;
    let turn = view::look_to_mat4(Vec3::ZERO, -toward_sun, toward_sun.any_orthonormal_vector());
    let texel_m = 2.0 * SHADOW_REACH_M / side as f32;
    let centre = (turn.transform_point3(picture.eye.focus) / texel_m).round() * texel_m;
    let reach = SHADOW_REACH_M;
    proj::opengl::orthographic(-reach, reach, -reach, reach, -80.0, 80.0) * Mat4::from_translation(-centre) * turn
}
