//! What a file is for, where only its contents can tell, and the question that is asked when they cannot.

use eframe::egui;
use hitlab_import::sorting::{DataKind, possible_kinds};
use hitlab_import::weapon_table::MAX_WORKBOOK_BYTES;
use hitlab_sim::assets::setup::Setup;

use crate::editor::bench::CalibratePane;
use crate::editor::ui::{self, Button, ListRow, color, space};
use crate::editor::workspace::{Command, ModelKind, Opened, OpenedKind, Tab};
use crate::platform::disk::{self, DiskError};

/// A file with all that it could be, which is at least one thing.
pub struct UnsortedFile {
    pub path: std::path::PathBuf,
    pub kinds: Vec<OpenedKind>,
}

impl UnsortedFile {
    /// A table, a text or a workbook. Anything else is [`OpenedKind::Other`].
    pub fn of_data(path: std::path::PathBuf, setup: &Setup) -> Result<Self, DiskError> {
        if CalibratePane::takes(&path, setup) {
            return Ok(Self { path, kinds: vec![OpenedKind::Measurements] });
        }
        let opened_as = |kind| match kind {
            DataKind::WeaponTable => OpenedKind::WeaponTable,
            DataKind::AimCurve => OpenedKind::AimCurve,
            DataKind::PlayerTable => OpenedKind::PlayerTable,
            DataKind::PingRecording => OpenedKind::PingRecording,
        };
        let found = possible_kinds(&disk::read_up_to(&path, MAX_WORKBOOK_BYTES)?);
        let kinds = if found.is_empty() { vec![OpenedKind::Other] } else { found.into_iter().map(opened_as).collect() };
        Ok(Self { path, kinds })
    }

    /// Its only kind, or the only one that the shown workspace is for.
    pub fn settled(&self, shown: Tab) -> Option<Opened> {
        let is_wanted = |kind: &&OpenedKind| self.kinds.len() == 1 || face(kind).2 == shown;
        match self.kinds.iter().filter(is_wanted).collect::<Vec<_>>()[..] {
            [kind] => Some(Opened { path: self.path.clone(), kind: kind.clone() }),
            _ => None,
        }
    }

    /// Asks each frame. Returns the command that opens the file, or `Some(None)` if it is to be left alone.
    pub fn ask(&self, context: &egui::Context) -> Option<Option<Command>> {
        let (answer, dismissed) = ui::dialog(context, "What is this file?", 440.0, |ui| {
            ui.label(format!("{} could be more than one thing.", disk::short_path(&self.path)));
            ui.add_space(space::GAP);
            let clicked = self.kinds.iter().filter(|kind| {
                let (title, outcome, tab) = face(kind);
                ui.add(ListRow::new(title).subtitle(outcome).icon(tab.icon(), color::ACCENT_LIGHT)).clicked()
            });
            let chosen = clicked.last().map(|kind| Opened { path: self.path.clone(), kind: kind.clone() });
            ui.add_space(space::GAP);
            let cancelled = ui.add(Button::new("Cancel").quiet()).clicked();
            (cancelled || chosen.is_some()).then(|| chosen.map(Command::OpenAs))
        });
        answer.or(dismissed.then_some(None))
    }
}

/// How a kind is offered, and the workspace that is for it.
fn face(kind: &OpenedKind) -> (&'static str, &'static str, Tab) {
    match kind {
        OpenedKind::WeaponTable => ("A table of weapons", "Each row becomes a weapon", Tab::Weapons),
        OpenedKind::AimCurve => ("An aim curve", "It goes into the selected aim profile", Tab::Aim),
        OpenedKind::PlayerTable => {
            ("A table of players' pings", "Benchmarks and advice play these players", Tab::Bench)
        }
        OpenedKind::PingRecording => ("One connection's pings over time", "The duel is played over it", Tab::Range),
        OpenedKind::GunModel => ("A gun", "It becomes the selected weapon's model", Tab::Weapons),
        OpenedKind::Model(ModelKind::Rigid) => ("A level", "Bots fight in it", Tab::Level),
        OpenedKind::Model(_) => ("A character", "Hitboxes are fitted to it", Tab::Character),
        other => unreachable!("{other:?} is never one of several kinds"),
    }
}
