//! The shaders.

use three_d::{Context, CoreError, Program};

pub(crate) struct Programs {
    pub shadow: Program,
    pub outline: Program,
    pub level: Program,
    pub scenery: Program,
    pub figure: Program,
    pub glass: Program,
    pub sky: Program,
    pub sprite: Program,
    pub copy: Program,
}

impl Programs {
    pub(crate) fn new(context: &Context) -> Result<Self, CoreError> {
        const SURFACE: &str = concat!(include_str!("air.glsl"), include_str!("surface.frag"));
        const SKY: &str = concat!(include_str!("air.glsl"), include_str!("sky.frag"));
        let skinned = |name: &str, fragment: &str| {
            let with = |source: &str| format!("#define {name}\nprecision highp sampler2D;\n{source}");
            Program::from_source(context, &with(include_str!("skin.vert")), &with(fragment))
        };
        Ok(Self {
            shadow: skinned("SHADOW", "void main() {}")?,
            outline: skinned("OUTLINE", include_str!("flat.frag"))?,
            level: skinned("LEVEL", SURFACE)?,
            scenery: skinned("SCENERY", SURFACE)?,
            figure: skinned("FIGURE", SURFACE)?,
            glass: skinned("GLASS", SURFACE)?,
            sky: Program::from_source(context, include_str!("screen.vert"), SKY)?,
            sprite: Program::from_source(context, include_str!("sprite.vert"), include_str!("sprite.frag"))?,
            copy: Program::from_source(context, include_str!("screen.vert"), include_str!("copy.frag"))?,
        })
    }
}

pub(crate) fn set_vector(program: &Program, name: &str, value: glam::Vec3) {
    program.use_uniform_if_required(name, three_d::Vec3::from(value.to_array()));
}

pub(crate) fn set_matrix(program: &Program, name: &str, value: glam::Mat4) {
    program.use_uniform_if_required(name, three_d::Mat4::from(value.to_cols_array_2d()));
}
