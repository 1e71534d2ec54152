//! The Live link pane: the port that games stream their shots to, and the edits that go back to them.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{self, Ui};
use hitlab_aim::settings::AimProfile;
use hitlab_lab::harness::{counted, grouped};
use hitlab_online::live_link::LinkToken;
use hitlab_sim::assets::weapon::Weapon;

use super::logs::{LIVE_SHOTS, Logs};
use super::source::LiveLog;
use crate::editor::documents::{DocumentId, Library};
use crate::editor::preferences::LinkChoice;
use crate::editor::ui::{self, Button, Icon, ListRow, Tone, color, space};
use crate::editor::workspace::{Context, Job};
use crate::platform::disk::{self, DiskDoor, OutputKind};
use crate::platform::live_link::{LinkJournal, LinkPort, LinkStatus, LiveLink, Tunable, token_in};

/// An earlier log that is longer would take too long to read again, and is set aside.
const LONGEST_RESUMED: u64 = 32 << 20;
const REPAINT_WITHIN: Duration = Duration::from_millis(100);
const NEWS_SHOWN: usize = 3;

#[derive(Default)]
pub struct LiveLinkPane {
    /// The address that the last job was given, or `None` to close the port.
    asked: Option<SocketAddr>,
    wants_new_log: bool,
    job: Option<Job<Option<Result<OpenLink, String>>>>,
    link: Option<Result<OpenLink, String>>,
    /// The address while it is being typed.
    typed: Option<String>,
}

struct OpenLink {
    link: LiveLink,
    log: LiveLog,
    token: Option<LinkToken>,
    /// Where the earlier log went.
    set_aside: Option<PathBuf>,
    status: LinkStatus,
    weapons: SentAssets<Weapon>,
    profiles: SentAssets<AimProfile>,
}

/// Each document's value as it was last looked at, and the one that was selected then.
#[derive(Default)]
struct SentAssets<A> {
    values: BTreeMap<DocumentId, Arc<A>>,
    selected: Option<DocumentId>,
}

impl<A: Tunable> SentAssets<A> {
    /// Sends the selected document, and any other that has changed or is unsaved.
    fn follow(&mut self, library: &Library<A>, link: &LiveLink) {
        let selected = library.selected().id();
        for (document, value) in library.documents().iter().filter_map(|document| Some((document, document.value()?))) {
            let before = self.values.insert(document.id(), Arc::clone(value));
            let is_news = before.map_or_else(|| document.is_unsaved(), |before| !Arc::ptr_eq(&before, value));
            if is_news || document.id() == selected && self.selected != Some(selected) {
                link.offer(document.name(), &**value);
            }
        }
        self.selected = Some(selected);
    }
}

impl OpenLink {
    fn start(
        address: SocketAddr,
        folder: &Path,
        wants_new_log: bool,
        window: egui::Context,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let (mut door, path) = (DiskDoor::of_editor([""; 0]), folder.join("live.jsonl"));
        let token =
            (!address.ip().is_loopback()).then(|| token_in(&folder.join("token.txt"), &mut door)).transpose()?;
        let port = LinkPort::open(address, token.clone())?;
        let length = path.metadata().map_or(0, |file| file.len());
        let is_done_with = length > if wants_new_log { 0 } else { LONGEST_RESUMED };
        // The door would let any file go, as if a dialog had asked.
        let is_foreign = !OutputKind::LiveLog.may_replace(&path);
        let set_aside = (is_done_with || is_foreign).then(|| disk::set_aside(&path, "jsonl")).transpose()?;
        let mut journal = LinkJournal::open(door.claim(&path, OutputKind::LiveLog)?)?;
        let log = LiveLog { recent: journal.keep_recent(LIVE_SHOTS)?, path };
        let link = port.serve(journal, move || window.request_repaint_after(REPAINT_WITHIN));
        let (status, weapons, profiles) = Default::default();
        Ok(Self { link, log, token, set_aside, status, weapons, profiles })
    }
}

impl LiveLinkPane {
    /// Opens or closes the port as `choice` says, sends edits, and has `logs` follow what arrives.
    pub fn update(
        &mut self,
        choice: LinkChoice,
        (weapons, profiles): (&Library<Weapon>, &Library<AimProfile>),
        logs: &mut Logs,
        cx: &mut Context,
    ) {
        if let Some(done) = Job::finish(&mut self.job) {
            self.link = done.unwrap_or_else(|panic| Some(Err(panic.to_string())));
            match &self.link {
                Some(Ok(open)) => {
                    logs.add_live(open.log.clone(), cx);
                    open.set_aside.iter().for_each(|path| {
                        cx.notify(Tone::Info, format!("The earlier live log is now {}", path.display()))
                    });
                }
                Some(Err(error)) if !cx.shown => cx.notify(Tone::Warning, format!("The live link is off: {error}")),
                _ => {}
            }
        }
        let wanted = choice.listens.then_some(choice.address);
        if self.job.is_none()
            && (wanted != self.asked || self.wants_new_log)
            && let Some(folder) = cx.data_folder.map(|folder| folder.join("live-link"))
        {
            let (old, wants_new_log, window) =
                (self.link.take(), std::mem::take(&mut self.wants_new_log), cx.egui.clone());
            let work = move |_: &_| {
                drop(old);
                wanted.map(|address| {
                    OpenLink::start(address, &folder, wants_new_log, window).map_err(|error| error.to_string())
                })
            };
            (self.asked, self.job) = (wanted, Some(cx.spawn("Setting up the live link", work)));
        }
        if let Some(Ok(open)) = &mut self.link {
            open.weapons.follow(weapons, &open.link);
            open.profiles.follow(profiles, &open.link);
            let before = std::mem::replace(&mut open.status, open.link.status());
            if open.status.lines != before.lines {
                logs.note_arrivals();
            }
            if let Some(failure) = open.status.failure.as_ref().filter(|_| before.failure.is_none()) {
                cx.notify(Tone::Error, failure);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, choice: &mut LinkChoice, logs: &mut Logs, cx: &mut Context) {
        ui::scrolled(ui, |ui| match &self.link {
            Some(Ok(open)) => {
                let (stops, starts_over) = listening(ui, open, logs, cx);
                (choice.listens, self.wants_new_log) = (choice.listens && !stops, self.wants_new_log || starts_over);
            }
            _ => self.closed(ui, choice),
        });
    }

    fn closed(&mut self, ui: &mut Ui, choice: &mut LinkChoice) {
        ui::hint(ui, "A running game streams its shots here, and gets each edit of a weapon or an aim profile.");
        let typed = self.typed.get_or_insert_with(|| choice.address.to_string());
        let help = "Only this machine can reach 127.0.0.1. For a console or another PC use 0.0.0.0, and give the game the token.";
        ui::text_field(ui, "Address to listen on", typed, "127.0.0.1:27415").on_hover_text(help);
        let address = typed.trim().replace("localhost", "127.0.0.1").parse::<SocketAddr>().ok();
        let button = Button::new("Listen").icon(Icon::Radio).primary().wide();
        if ui.add_enabled(address.is_some() && self.job.is_none(), button).clicked()
            && let Some(address) = address
        {
            (*choice, self.asked) = (LinkChoice { listens: true, address }, None);
        }
        match (&self.link, address) {
            (_, None) => ui::inline_error(ui, "Give an IP address and a port, such as 127.0.0.1:27415."),
            (Some(Err(error)), _) => {
                ui::inline_error(ui, error);
                choice.listens &= !ui.add(Button::new("Stop trying").quiet().wide()).clicked();
            }
            _ => {}
        }
    }
}

/// Returns whether the user asked to stop, and whether for a new log.
fn listening(ui: &mut Ui, open: &OpenLink, logs: &mut Logs, cx: &mut Context) -> (bool, bool) {
    let (status, address) = (&open.status, open.link.address().to_string());
    let state = if status.games.is_empty() { "Waiting for a game" } else { "Listening" };
    let ink = if status.games.is_empty() { color::TEXT_WEAK } else { color::GOOD };
    if ui
        .add(ListRow::new(&address).subtitle(state).icon(Icon::Radio, ink))
        .on_hover_text("Show the live log")
        .clicked()
    {
        logs.add_live(open.log.clone(), cx);
    }
    let clicked = ui.horizontal_wrapped(|ui| {
        let stops = ui::button(ui, "Stop").on_hover_text("Close the port").clicked();
        let starts_over = ui::button(ui, "New log")
            .on_hover_text("Keep these shots in a file of their own, and start afresh")
            .clicked();
        if let Some(token) = &open.token
            && ui::icon_button(ui, Icon::KeyRound, "Copy the token").clicked()
        {
            ui.ctx().copy_text(token.reveal().to_owned());
            cx.notify(Tone::Success, "Copied the token. A game sends it in its header.");
        }
        (stops, starts_over)
    });
    status.failure.iter().for_each(|failure| ui::inline_error(ui, failure));
    ui::fact(ui, "Shots received", &grouped(status.shots as f64));
    if status.bad_lines > 0 {
        ui::fact(ui, "Bad lines", &grouped(status.bad_lines as f64));
    }
    for (from, game) in &status.games {
        let title = game.title.clone().unwrap_or_else(|| from.to_string());
        let state =
            format!("{}{}", counted(game.lines as f64, "lines"), if game.wants_replies { ", takes edits" } else { "" });
        let row = ListRow::new(&title).subtitle(&state).icon(Icon::Gamepad2, color::GOOD);
        ui.push_id(from, |ui| ui.add(row).on_hover_text(from.to_string()));
    }
    ui.add_space(space::TIGHT);
    status.news.iter().rev().take(NEWS_SHOWN).for_each(|(_, words)| drop(ui::hint(ui, words)));
    clicked.inner
}
