//! A window with an OpenGL context.
#![allow(unsafe_code, reason = "OpenGL is a C interface")]

use anyhow::{Context as _, Result, anyhow, ensure};
use egui_glow::glow::{self, HasContext};
use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use std::num::NonZeroU32;
use std::sync::Arc;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes};

/// The fields are dropped in this order, the window last.
pub(crate) struct Graphics {
    pub gl: Arc<glow::Context>,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    pub window: Window,
    /// What OpenGL says that it draws with.
    pub renderer: String,
}

impl Graphics {
    pub(crate) fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let template = ConfigTemplateBuilder::new().with_depth_size(24).with_alpha_size(0);
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let (window, config) = builder.build(event_loop, template, plainest).map_err(|why| anyhow!("{why}"))?;
        let window = window.context("no window was made")?;
        let (display, handle) = (config.display(), window.window_handle()?.as_raw());
        let attempt = |api| {
            let attributes = ContextAttributesBuilder::new().with_profile(GlProfile::Core).with_context_api(api);
            // SAFETY: the window outlives the context.
            unsafe { display.create_context(&config, &attributes.build(Some(handle))) }
        };
        let context = attempt(ContextApi::OpenGl(Some(Version::new(3, 3)))).context("OpenGL 3.3 is needed")?;
        // SAFETY: the window outlives the surface.
        let surface =
            unsafe { display.create_window_surface(&config, &window.build_surface_attributes(<_>::default())?)? };
        let context = context.make_current(&surface)?;
        // Where the driver cannot wait for the display, the event loop's own limit paces the frames.
        let _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        // SAFETY: the context is current, and stays so on this thread.
        let (gl, renderer) = unsafe {
            let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            let renderer = gl.get_parameter_string(glow::RENDERER);
            (Arc::new(gl), renderer)
        };
        ensure!((gl.version().major, gl.version().minor) >= (3, 3), "OpenGL 3.3 is needed");
        Ok(Self { gl, surface, context, window, renderer })
    }

    pub(crate) fn is_software(&self) -> bool {
        ["llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"]
            .iter()
            .any(|name| self.renderer.contains(name))
    }

    pub(crate) fn resize(&self) {
        self.window.resize_surface(&self.surface, &self.context);
    }

    /// Shows the frame, and waits until it is shown. Otherwise drivers queue frames, and each adds to the input's lag.
    pub(crate) fn present(&self) -> Result<()> {
        self.window.pre_present_notify();
        self.surface.swap_buffers(&self.context)?;
        // SAFETY: the context is current.
        unsafe { self.gl.finish() };
        Ok(())
    }
}

/// Edges are smoothed in a target of the renderer's own, so the window needs no samples.
fn plainest(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let cost = |config: &Config| (!config.hardware_accelerated(), config.num_samples(), config.alpha_size());
    configs.min_by_key(cost).expect("finding no configuration is an error before this")
}
