//! The event loop: it feeds the app with input and time, and draws what the app makes of them.

mod graphics;
mod screen;

use crate::app::App;
use crate::{Options, Report};
use anyhow::{Result, anyhow};
use screen::Screen;
use std::fmt;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

/// There is no display, or no OpenGL 3.3. [`run`]'s error can be downcast to this.
#[derive(Debug)]
pub struct NoWindow(String);

impl fmt::Display for NoWindow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cannot open a window: {}", self.0)
    }
}

impl std::error::Error for NoWindow {}

/// Opens the window, and returns when it closes. `log` gets lines for the terminal, such as a hosted match's invite.
///
/// Call it from the main thread, and once in a process.
///
/// # Errors
/// [`NoWindow`]; or if the options name what the pack lacks, or the match that they ask for cannot be started.
pub fn run(options: Options, log: &mut dyn FnMut(&str)) -> Result<Report> {
    App::check(&options)?;
    let event_loop = connect()?;
    let mut handler = Handler { options: Some(options), screen: None, log, outcome: None };
    event_loop.run_app(&mut handler)?;
    handler.outcome.unwrap_or_else(|| Err(anyhow!("the display closed")))
}

fn connect() -> Result<EventLoop<()>, NoWindow> {
    // `winit` panics when X11's keyboard library is missing.
    match std::panic::catch_unwind(EventLoop::new) {
        Ok(Ok(event_loop)) => Ok(event_loop),
        Ok(Err(error)) => {
            // Its errors start with a place in its own source.
            let words = error.to_string();
            let cause =
                words.split_once(": ").filter(|(place, _)| place.contains(".rs")).map_or(&*words, |(_, cause)| cause);
            Err(NoWindow(format!("there is no display ({})", cause.trim_end_matches('.'))))
        }
        Err(_) => Err(NoWindow("a library that the display needs is missing".into())),
    }
}

struct Handler<'a> {
    options: Option<Options>,
    screen: Option<Screen>,
    log: &'a mut dyn FnMut(&str),
    outcome: Option<Result<Report>>,
}

impl Handler<'_> {
    fn finish(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        let report = self.screen.take().map(|mut screen| screen.report()).unwrap_or_default();
        self.outcome = Some(outcome.map(|()| report));
        event_loop.exit();
    }
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.options.take().map(|options| Screen::open(event_loop, options)) {
            Some(Ok(screen)) => self.screen = Some(screen),
            Some(Err(error)) => self.finish(event_loop, Err(error)),
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match &mut self.screen {
            Some(_) if matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed) => {
                self.finish(event_loop, Ok(()))
            }
            Some(screen) => screen.handle(&event),
            None => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(screen), DeviceEvent::MouseMotion { delta: (x, y) }) = (&mut self.screen, event) {
            screen.move_mouse(glam::Vec2::new(x as f32, y as f32));
        }
    }

    // Frames run from here, after all waiting input. A hidden window gets no redraws, and its match must go on.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(screen) = &mut self.screen else { return };
        let open = screen.run_frame_if_due();
        screen.app.lines.drain(..).for_each(|line| (self.log)(&line));
        match open {
            Ok(true) => event_loop.set_control_flow(ControlFlow::WaitUntil(screen.next_frame_at)),
            closed => self.finish(event_loop, closed.map(drop)),
        }
    }
}
