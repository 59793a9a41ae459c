//! The open window.

use super::NoWindow;
use super::graphics::Graphics;
use crate::app::App;
use crate::controls::{Button, Device, Gamepads, Mouse};
use crate::mesh::Image;
use crate::render::Renderer;
use crate::{Options, Report};
use anyhow::{Result, anyhow};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::PhysicalKey;
use winit::window::{CursorGrabMode, Fullscreen, Window};

/// The screen in points, at least. A window of another shape is wider or higher.
const POINTS: [f32; 2] = [1280.0, 720.0];
/// How many frames are timed.
const TIMED_FRAMES: usize = 600;

pub(crate) struct Screen {
    pub app: App,
    pub next_frame_at: Instant,
    last_frame_at: Option<Instant>,
    frames: u64,
    frame_times_s: VecDeque<f32>,
    ticks: Option<u32>,
    screenshot: Option<PathBuf>,
    gamepads: Option<Gamepads>,
    clipboard: Option<arboard::Clipboard>,
    focused: bool,
    hidden: bool,
    /// Whether the mouse turns the camera.
    captured: bool,
    fullscreen: bool,
    input: egui_winit::State,
    painter: egui_glow::Painter,
    renderer: Renderer,
    /// Last, since the others are dropped while its context is current.
    graphics: Graphics,
}

impl Screen {
    pub(crate) fn open(event_loop: &ActiveEventLoop, options: Options) -> Result<Self> {
        let size: Size =
            options.size.map_or(LogicalSize::<f32>::from(POINTS).into(), |size| PhysicalSize::<u32>::from(size).into());
        let attributes = Window::default_attributes().with_title("Hitstop").with_inner_size(size);
        let no_opengl = |why: anyhow::Error| NoWindow(format!("there is no OpenGL ({why:#})"));
        let graphics = Graphics::open(event_loop, attributes).map_err(no_opengl)?;
        let fine = options.screenshot.is_some() || !graphics.is_software();
        let renderer =
            three_d::Context::from_gl_context(graphics.gl.clone()).and_then(|context| Renderer::new(&context, fine));
        let renderer = renderer.map_err(|why| no_opengl(why.into()))?;
        let (ticks, screenshot) = (options.ticks, options.screenshot.clone());
        let app = App::new(options)?;
        let painter =
            egui_glow::Painter::new(graphics.gl.clone(), "", None, false).map_err(|why| no_opengl(anyhow!("{why}")))?;
        let (scale, largest) = (Some(graphics.window.scale_factor() as f32), Some(painter.max_texture_side()));
        Ok(Self {
            input: egui_winit::State::new(app.egui.clone(), egui::ViewportId::ROOT, event_loop, scale, None, largest),
            app,
            next_frame_at: Instant::now(),
            last_frame_at: None,
            frames: 0,
            frame_times_s: VecDeque::new(),
            ticks,
            gamepads: Gamepads::open(),
            clipboard: arboard::Clipboard::new().ok(),
            focused: screenshot.is_none(),
            screenshot,
            hidden: false,
            captured: false,
            fullscreen: false,
            painter,
            renderer,
            graphics,
        })
    }

    pub(crate) fn handle(&mut self, event: &WindowEvent) {
        let mut set = |button, down: bool| self.app.controls.set(Device::Desk, button, f32::from(down));
        match event {
            // A picture must not depend on where the mouse happens to be.
            _ if self.screenshot.is_some() && !matches!(event, WindowEvent::Resized(_)) => return,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    set(Button::Key(code), event.state.is_pressed());
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                Mouse::of(*button).into_iter().for_each(|button| set(Button::Mouse(button), state.is_pressed()));
            }
            &WindowEvent::Focused(focused) => {
                self.focused = focused;
                self.app.controls.release(Device::Desk);
            }
            &WindowEvent::Occluded(hidden) => self.hidden = hidden,
            WindowEvent::Resized(_) => self.graphics.resize(),
            // The keys that paste all start with a modifier.
            WindowEvent::ModifiersChanged(held)
                if !held.state().is_empty() && self.app.egui.egui_wants_keyboard_input() =>
            {
                let text = self.clipboard.as_mut().and_then(|clipboard| clipboard.get_text().ok());
                text.into_iter().for_each(|text| self.input.set_clipboard_text(text));
            }
            _ => {}
        }
        let _ = self.input.on_window_event(&self.graphics.window, event);
    }

    pub(crate) fn move_mouse(&mut self, counts: glam::Vec2) {
        if self.captured {
            self.app.controls.motion += counts;
        }
    }

    /// Says whether the window stays open.
    pub(crate) fn run_frame_if_due(&mut self) -> Result<bool> {
        let now = Instant::now();
        if now < self.next_frame_at {
            return Ok(true);
        }
        let seconds = self.last_frame_at.replace(now).map_or(0.0, |last| (now - last).as_secs_f32());
        let size: [u32; 2] = self.graphics.window.inner_size().into();
        let is_seen = !self.hidden && !size.contains(&0);
        // The display paces frames when it can. These are limits for when it does not.
        let most_per_s = if is_seen && !self.graphics.is_software() { 500 } else { 60 };
        self.next_frame_at = now + Duration::from_secs(1) / most_per_s;

        let hurries = self.screenshot.is_some() && self.app.is_offline();
        let (mut output, mut last) = self.play(if hurries { self.app.tick_s() } else { seconds }, size);
        while hurries && !last && self.app.is_offline() {
            let (later, is_last) = self.play(self.app.tick_s(), size);
            output.append(later);
            last = is_last;
        }
        self.follow_app(std::mem::take(&mut output.platform_output));
        let draws = is_seen && (last || self.screenshot.is_none());
        self.draw(output, draws.then_some(size));
        if draws {
            self.count_frame(now.elapsed());
            self.save_screenshot(size)?;
            self.graphics.present()?;
        }
        self.app.failure.take().map_or(Ok(!last), Err)
    }

    /// Runs the app for one frame, and says whether that was the last.
    fn play(&mut self, seconds: f32, [width, height]: [u32; 2]) -> (egui::FullOutput, bool) {
        let (window, egui) = (&self.graphics.window, self.app.egui.clone());
        let pixels_per_point = (width as f32 / POINTS[0]).min(height as f32 / POINTS[1]).max(0.25);
        egui.options_mut(|options| options.zoom_factor = pixels_per_point / window.scale_factor() as f32);
        self.gamepads.iter_mut().for_each(|gamepads| gamepads.poll(&mut self.app.controls));
        let output = self.app.frame(self.input.take_egui_input(window), seconds);
        (output, self.app.quit || self.ticks.is_some_and(|ticks| self.app.ticks_shown() >= ticks))
    }

    /// With no size, it only keeps the textures up to date.
    fn draw(&mut self, mut output: egui::FullOutput, size: Option<[u32; 2]>) {
        size.into_iter().for_each(|size| self.renderer.draw(&self.app.picture, size));
        let shapes = size.map_or_else(Vec::new, |_| self.app.egui.tessellate(output.shapes, output.pixels_per_point));
        self.painter.paint_and_update_textures(
            size.unwrap_or([1; 2]),
            output.pixels_per_point,
            &shapes,
            &mut output.textures_delta,
        );
    }

    fn follow_app(&mut self, output: egui::PlatformOutput) {
        let window = &self.graphics.window;
        for command in &output.commands {
            let egui::OutputCommand::CopyText(text) = command else { continue };
            if self.clipboard.as_mut().is_none_or(|clipboard| clipboard.set_text(text).is_err()) {
                self.app.warn("The clipboard cannot be used.".into());
            }
        }
        self.input.handle_platform_output(window, output);
        let wanted = self.focused && self.app.wants_mouse();
        if wanted != self.captured {
            let modes: &[_] =
                if wanted { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
            // A grab fails while the window is still being mapped or dragged, so it is tried again on the next frame.
            self.captured = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok()) && wanted;
            window.set_cursor_visible(!self.captured);
        }
        if self.screenshot.is_none() && self.fullscreen != self.app.settings.fullscreen {
            self.fullscreen = !self.fullscreen;
            window.set_fullscreen(self.fullscreen.then_some(Fullscreen::Borderless(None)));
        }
    }

    fn count_frame(&mut self, time: Duration) {
        self.frames += 1;
        self.frame_times_s.truncate(TIMED_FRAMES - 1);
        self.frame_times_s.push_front(time.as_secs_f32());
        self.app.frame_s += (time.as_secs_f32() - self.app.frame_s) * 0.1;
    }

    fn save_screenshot(&self, size @ [width, height]: [u32; 2]) -> Result<()> {
        let Some(path) = &self.screenshot else { return Ok(()) };
        let pixels = self.painter.read_screen_rgba(size).pixels().iter().map(egui::Color32::to_array).collect();
        crate::image::save(&Image { width, height, pixels }, path)
    }

    pub(crate) fn report(&mut self) -> Report {
        let times_s = self.frame_times_s.make_contiguous();
        times_s.sort_by(f32::total_cmp);
        Report {
            frames: self.frames,
            frame_ms: times_s.get(times_s.len() / 2).map_or(0.0, |median_s| median_s * 1000.0),
            renderer: self.graphics.renderer.clone(),
            ticks: self.app.ticks_shown(),
            characters: self.app.characters(),
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}
