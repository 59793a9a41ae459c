//! The menus' pages.

use super::App;
use super::hints::shortened;
use crate::controls::{Action, Layout};
use crate::game::seats_two;
use crate::hud::flow::is_practice;
use crate::sound::Sound;
use crate::ui::{Canvas, GOLD, INK, Nav, PALE, RED, Rows, WHITE};
use egui::{Align2, Color32, Rect, Ui, vec2};
use hitstop_pack::Entry;
use std::net::Ipv4Addr;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Page {
    Main,
    Host,
    Join,
    /// To this address.
    Connecting(String),
    /// A heading, and the cause.
    Failure(&'static str, String),
    Pause,
    Training,
    Settings,
    /// A layout, and the action that is waiting for its new button.
    Keys(Layout, Option<Action>),
}

impl Page {
    fn heading(&self) -> &'static str {
        match self {
            Self::Main => "Hitstop",
            Self::Host => "Host",
            Self::Join => "Join",
            Self::Connecting(_) => "Connecting",
            Self::Failure(heading, _) => heading,
            Self::Pause => "Menu",
            Self::Training => "Training",
            Self::Settings => "Settings",
            Self::Keys(..) => "Controls",
        }
    }
}

#[derive(Default)]
pub(crate) struct Menu {
    /// The open pages, each with its focused row. The last is shown.
    pub(super) pages: Vec<(Page, usize)>,
    invite: String,
    port: String,
    copied: bool,
    pub(super) bound_click: bool,
}

impl Menu {
    pub(crate) fn is_open(&self) -> bool {
        !self.pages.is_empty()
    }
}

impl App {
    pub(super) fn open(&mut self, page: Page) {
        if self.options.verbose {
            let whither = if let Page::Connecting(address) = &page { format!(" to {address}") } else { String::new() };
            self.lines.push(format!("menu: {}{whither}", page.heading()));
        }
        self.menu.copied = false;
        self.menu.pages.push((page, 0));
    }

    pub(super) fn close(&mut self) {
        self.menu.pages.pop();
        self.joining = None;
        self.save_settings();
        if !self.playing && !self.menu.is_open() {
            self.menu.pages.push((Page::Main, 0));
        }
    }

    pub(super) fn run_menu(&mut self, ui: &mut Ui, canvas: &Canvas, nav: Nav) {
        let Some((page, focus)) = self.menu.pages.last().cloned() else { return };
        let depth = self.menu.pages.len();
        let nav = if matches!(page, Page::Keys(_, Some(_))) { Nav::default() } else { nav };
        let next = self.draw_heading(canvas, &page);
        let rows = &mut Rows { ui, canvas, nav, focus, next, count: 0 };
        let done = match &page {
            Page::Main => self.main_page(rows),
            Page::Host => self.host_page(rows),
            Page::Join => self.join_page(rows),
            Page::Connecting(address) => notice(rows, &format!("Asking {address} for a place."), "Cancel"),
            Page::Failure(_, cause) => notice(rows, &shortened(cause), "Back"),
            Page::Pause => self.pause_page(rows),
            Page::Training => {
                self.game.training.as_mut().is_none_or(|training| training.menu(rows, &mut self.game.session))
            }
            Page::Settings => self.settings_page(rows),
            &Page::Keys(layout, waiting) => self.keys_page(rows, layout, waiting),
        };
        if rows.finish() != focus || nav.accept || nav.right != 0 {
            self.sounds.announce(Sound::Click);
        }
        if let Some((_, focus)) = self.menu.pages.get_mut(depth - 1).filter(|(now, _)| now.heading() == page.heading())
        {
            *focus = rows.finish();
        }
        if done || (nav.back && page != Page::Main) {
            self.close();
        }
    }

    /// Returns the place of the first row.
    fn draw_heading(&self, canvas: &Canvas, page: &Page) -> Rect {
        let (screen, shade) = (canvas.screen, INK.gamma_multiply(0.78));
        canvas.wash(screen.with_max_x(screen.left() + 720.0), [shade, Color32::TRANSPARENT]);
        let corner = screen.left_center() + vec2(60.0, -360.0);
        let row = |top: f32, height: f32| Rect::from_min_size(corner + vec2(0.0, top), vec2(410.0, height));
        match page {
            Page::Main => {
                let hit = canvas.title(corner + vec2(0.0, 44.0), Align2::LEFT_TOP, "Hit", 84.0, RED);
                canvas.title(hit.right_top(), Align2::LEFT_TOP, "stop", 84.0, GOLD);
                let title = Some(self.options.pack.title()).filter(|title| !title.eq_ignore_ascii_case("hitstop"));
                canvas.title_within(
                    corner + vec2(2.0, 146.0),
                    Align2::LEFT_TOP,
                    title.unwrap_or_default(),
                    vec2(400.0, 15.0),
                    WHITE,
                );
                row(182.0, 40.0)
            }
            Page::Keys(..) => {
                canvas.title(corner + vec2(0.0, 24.0), Align2::LEFT_TOP, page.heading(), 32.0, GOLD);
                row(68.0, 26.0)
            }
            _ => {
                canvas.title(corner + vec2(0.0, 70.0), Align2::LEFT_TOP, page.heading(), 48.0, GOLD);
                row(146.0, 40.0)
            }
        }
    }

    /// Each page says whether it is done, and should close.
    fn main_page(&mut self, rows: &mut Rows) -> bool {
        let play = rows.button("Play");
        rows.gap(8.0);
        let about = self.choose_match(rows);
        self.choose_opponents(rows);
        rows.gap(8.0);
        if rows.button("Host online") {
            self.menu.port = self.options.setup.listen.port().to_string();
            self.open(Page::Host);
        }
        if rows.button("Join online") {
            self.open(Page::Join);
        }
        if rows.button("Settings") {
            self.open(Page::Settings);
        }
        self.quit |= rows.button("Quit");
        if let Some(about) = about.filter(|about| !about.is_empty()) {
            rows.canvas.note(
                rows.canvas.screen.right_bottom() - vec2(48.0, 40.0),
                Align2::RIGHT_BOTTOM,
                &shortened(&about),
                520.0,
                WHITE,
            );
        }
        if play && let Err(error) = self.play_alone() {
            self.fail("Cannot play that", error);
        }
        false
    }

    /// Returns the description of what has the focus.
    fn choose_match(&mut self, rows: &mut Rows) -> Option<String> {
        let (pack, setup, mut about) = (&self.options.pack, &mut self.options.setup, None);
        let was = setup.clone();
        let mode = setup.mode_in(pack).to_owned();
        if let Some(mode) = choose(rows, "Mode", &pack.modes(), Some(&mode), &mut about) {
            (setup.mode, setup.arena, setup.bots, setup.two_players) = (Some(mode), None, None, false);
        }
        let mode = setup.mode_in(pack).to_owned();
        let character = choose(rows, "Character", &pack.characters(&mode), setup.character.as_deref(), &mut about);
        let arena = choose(rows, "Arena", &pack.arenas(&mode), setup.arena.as_deref(), &mut about);
        setup.character = character.or(setup.character.take());
        setup.arena = arena.or(setup.arena.take());
        if *setup != was {
            self.refresh_backdrop();
        }
        about
    }

    fn choose_opponents(&mut self, rows: &mut Rows) {
        let (rules, setup) = (self.game.rules(), &mut self.options.setup);
        if seats_two(rules) && rows.either("Players", &mut setup.two_players, ["One", "Two"]) {
            setup.bots = None;
        }
        let mut bots = setup.bot_count(rules);
        if rows.number(if is_practice(rules) { "Dummies" } else { "Bots" }, &mut bots, setup.bot_range(rules)) {
            setup.bots = Some(bots);
        }
        let mut level = setup.bot_level.into();
        rows.number("Bot level", &mut level, 1..=9);
        setup.bot_level = level as u8;
    }

    fn host_page(&mut self, rows: &mut Rows) -> bool {
        let start = rows.button("Start the server");
        rows.gap(8.0);
        let setup = &mut self.options.setup;
        let (mut bots, mut is_open) = (setup.bots.unwrap_or(0), !setup.listen.ip().is_loopback());
        if rows.number("Bots", &mut bots, 0..=*setup.bot_range(self.game.rules()).end()) {
            setup.bots = Some(bots);
        }
        if rows.either("Open to", &mut is_open, ["This computer", "The network"]) {
            setup.listen.set_ip(if is_open { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST }.into());
        }
        let start = start | rows.text("Port", &mut self.menu.port, "7777", 5) | self.name_row(rows);
        rows.gap(8.0);
        let back = rows.button("Back");
        let port = self.menu.port.trim().parse::<u16>();
        match port {
            Ok(_) if is_open => rows.words("Only those with your invite can join. Bots give way to them.", PALE),
            Ok(_) => rows.words("Only other windows on this computer can join.", PALE),
            Err(_) => rows.words("A port is a number up to 65535.", GOLD),
        }
        if let (true, Ok(port)) = (start, port) {
            self.options.setup.listen.set_port(port);
            self.host().unwrap_or_else(|error| self.fail("Could not host", error));
        }
        back
    }

    fn join_page(&mut self, rows: &mut Rows) -> bool {
        let entered = rows.text("Invite", &mut self.menu.invite, "Paste it here", 4096) | self.name_row(rows);
        rows.gap(8.0);
        if rows.button("Join") | entered {
            match self.menu.invite.parse() {
                Ok(invite) => self.join(invite, None),
                Err(error) => self.fail("Could not join", anyhow::Error::new::<hitstop_client::InviteError>(error)),
            }
        }
        let back = rows.button("Back");
        rows.words("The host finds the invite in the menu of their match.", PALE);
        back
    }

    /// Says whether Enter was pressed in it.
    pub(super) fn name_row(&mut self, rows: &mut Rows) -> bool {
        let name = self.options.setup.name.get_or_insert_default();
        let was = name.clone();
        let entered = rows.text("Name", name, "Optional", hitstop_join::MAX_NAME_CHARS);
        if *name != was {
            self.settings.name.clone_from(name);
        }
        entered
    }

    fn pause_page(&mut self, rows: &mut Rows) -> bool {
        let resume = rows.button("Resume");
        if self.game.training.is_some() && rows.button("Training") {
            self.open(Page::Training);
        }
        let invite = self.game.server.as_ref().map(|server| server.invite().clone());
        if let Some(invite) =
            invite.as_ref().filter(|_| rows.button(if self.menu.copied { "Copied" } else { "Copy the invite" }))
        {
            self.egui.copy_text(invite.to_string());
            self.menu.copied = true;
        }
        let restart = self.game.is_offline() && rows.button("Restart");
        rows.gap(8.0);
        rows.toggle("Hitboxes", &mut self.game.show.volumes);
        rows.toggle("Network overlay", &mut self.shows_network);
        rows.gap(8.0);
        if rows.button("Settings") {
            self.open(Page::Settings);
        }
        let leave = rows.button(if invite.is_some() { "Stop the server" } else { "Leave the match" });
        self.quit |= rows.button("Quit");
        invite.iter().for_each(|invite| rows.words(&directions(invite), PALE));
        if leave {
            self.leave();
        } else if restart && let Err(error) = self.play_alone() {
            self.fail("Cannot play that", error);
        }
        resume
    }
}

/// How friends reach a hosted match.
fn directions(invite: &hitstop_client::Invite) -> String {
    let (host, port) = (&invite.host, invite.port);
    if invite.is_loopback() {
        return format!("Other windows on this computer join with {}.", invite.address());
    }
    format!(
        "Friends on your network or VPN paste the invite, which leads to {host}, port {port}.\n\nFor others, have your \
         router forward port {port}, both TCP and UDP, to {host}. They put your public address in the invite in its place."
    )
}

/// A row that steps through `entries`. Returns the name of a newly chosen one.
fn choose(
    rows: &mut Rows,
    label: &str,
    entries: &[&Entry],
    current: Option<&str>,
    about: &mut Option<String>,
) -> Option<String> {
    let mut index =
        entries.iter().position(|entry| current.is_some_and(|name| entry.name.eq_ignore_ascii_case(name))).unwrap_or(0);
    let changed = rows.choice(label, &mut index, entries.len(), |index| {
        entries.get(index).map(|entry| entry.title.clone()).unwrap_or_default()
    });
    let entry = entries.get(index)?;
    if rows.has_focus() || about.is_none() {
        *about = Some(entry.description.clone());
    }
    changed.then(|| entry.name.clone())
}

fn notice(rows: &mut Rows, words: &str, button: &str) -> bool {
    rows.words(words, WHITE);
    rows.button(button)
}
