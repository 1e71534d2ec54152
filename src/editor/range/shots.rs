//! The list of recent shots, newest first, with how many of the hits on screen registered.

use std::sync::Arc;

use eframe::egui::{RichText, Ui};
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::judge::{Cause, Finding};
use hitlab_sim::replay::fired_at;
use hitlab_sim::time::{Span, ms};

use crate::editor::live_game::LiveGame;
use crate::editor::replay::VerdictStyle;
use crate::editor::ui;
use crate::editor::ui::{Icon, ListColumn, Table, TableCell, color, font};
use crate::editor::viewport::player_color;
use crate::editor::workspace::{Command, Context};

/// A shot with no verdict is listed once it is this old. Until then it is taken to be on its way.
const OVERDUE: Span = ms(2000);

#[derive(Clone, Copy, Default, PartialEq)]
enum LiveShotFilter {
    #[default]
    All,
    Hits,
    /// The screen and the server disagree.
    Disputed,
}

#[derive(Default)]
pub struct LiveShotList {
    filter: LiveShotFilter,
    /// As last listed. They hold still under the pointer, so that a row can be clicked.
    rows: Vec<Arc<ShotRecord>>,
}

impl LiveShotFilter {
    fn passes(self, shot: &ShotRecord) -> bool {
        match self {
            Self::All => true,
            Self::Hits => shot.verdict().is_some(),
            // The cause of a plain miss takes long to find.
            Self::Disputed if shot.seen_zone().or(shot.verdict()).is_none() => false,
            Self::Disputed => matches!(shot.finding(), Finding::Lost(_) | Finding::Phantom(_)),
        }
    }
}

fn settled(game: &LiveGame) -> impl Iterator<Item = &Arc<ShotRecord>> {
    let now = game.now();
    let has_verdict = |shot: &ShotRecord| shot.judged.is_some() || shot.answer.is_some();
    game.events().shots.iter().rev().filter(move |shot| has_verdict(shot) || now - fired_at(shot) > OVERDUE)
}

impl LiveShotList {
    pub fn controls(&mut self, ui: &mut Ui) {
        let options =
            [(LiveShotFilter::All, "All"), (LiveShotFilter::Hits, "Hits"), (LiveShotFilter::Disputed, "Disputed")];
        ui::segmented(ui, "Shots to list", &mut self.filter, &options);
    }

    pub fn show(&mut self, ui: &mut Ui, game: &mut LiveGame, cx: &mut Context) {
        if self.rows.is_empty() || !ui.rect_contains_pointer(ui.max_rect()) {
            self.rows = settled(game).filter(|shot| self.filter.passes(shot)).cloned().collect();
            self.rows.sort_by_cached_key(|shot| std::cmp::Reverse(fired_at(shot)));
        }
        tally(ui, game);
        if self.rows.is_empty() {
            return self.show_empty(ui, game, cx);
        }
        let columns = [
            ListColumn::number("Time").help("When the shot was fired, on the server's clock"),
            ListColumn::text("By"),
            ListColumn::text("Verdict"),
            ListColumn::number("Rewind").help("How far back lag compensation needed to look"),
        ];
        let inspected = game.inspected().map(|evidence| evidence.shot.id);
        // A narrow list has room for it only beside names as short as Blue and Red.
        let has_rewind = ui.available_width() >= 340.0 || game.names().iter().all(|(_, name)| name.len() <= 4);
        let columns = &columns[..columns.len() - usize::from(!has_rewind)];
        let table = Table::new("Shots", columns).selected(self.rows.iter().position(|shot| Some(shot.id) == inspected));
        let shown = table.show(ui, self.rows.len(), |row, column| cell(&self.rows[row], column, game));
        if let Some(row) = shown.clicked {
            game.pin_shot(Some(&self.rows[row]));
        }
        if shown.double_clicked.is_some() {
            open_inspected_in_replay(game, cx);
        }
    }

    fn show_empty(&self, ui: &mut Ui, game: &LiveGame, cx: &mut Context) {
        let (title, purpose) = match self.filter {
            LiveShotFilter::Disputed => {
                ("No disputed shots", "Raise the ping past the cap, or pick another rewind policy, to lose some.")
            }
            LiveShotFilter::All | LiveShotFilter::Hits if game.is_online() => {
                ("No shots of yours yet", "Online, a machine has only its own shots. Record a playtest for everyone's.")
            }
            LiveShotFilter::All | LiveShotFilter::Hits => {
                ("No shots yet", "Each shot is listed here with the server's verdict.")
            }
        };
        if ui::empty_state(ui, Icon::Crosshair, title, purpose, game.is_paused().then_some("Resume")) {
            cx.emit(Command::TogglePause);
        }
    }
}

fn is_after_a_death(shot: &ShotRecord) -> bool {
    shot.verdict().is_none() && matches!(shot.finding(), Finding::Lost(Cause::TargetDead | Cause::ShooterDead))
}

fn tally(ui: &mut Ui, game: &LiveGame) {
    let seen = || settled(game).filter(|shot| shot.seen_zone().is_some());
    let (hits, confirmed) = (seen().count(), seen().filter(|shot| shot.verdict().is_some()).count());
    let too_late = seen().filter(|shot| is_after_a_death(shot)).count();
    let ink = if confirmed + too_late == hits { color::GOOD } else { color::BAD };
    let text = if too_late == 0 {
        "hits on screen registered, last minute".to_owned()
    } else {
        format!("hits registered, {too_late} came after a death")
    };
    let help = "Of the last minute's hits on a player's own screen. One fired by or at a player who was already dead on the \
                server is not counted against the rewind.";
    ui::toolbar(ui, |ui| {
        ui.add_space(2.0);
        ui.label(ui::figure(format!("{confirmed}/{hits}")).color(ink));
        ui.label(RichText::new(text).font(font::small()).color(color::TEXT_WEAK)).on_hover_text(help);
    });
}

fn cell(shot: &ShotRecord, column: usize, game: &LiveGame) -> TableCell {
    match (column, &shot.judged) {
        (0, _) => {
            TableCell::number(fired_at(shot).secs(), format!("{:.2} s", fired_at(shot).secs())).color(color::TEXT_WEAK)
        }
        (1, _) => {
            let player = shot.id.player;
            let team = game.view(game.seat()).and_then(|view| view.team(player));
            TableCell::text(game.player_name(player)).color(
                player_color(team.map_or(player, |team| PlayerId(team as u8))).lerp_to_gamma(color::TEXT_STRONG, 0.35),
            )
        }
        (2, _) => {
            let verdict = VerdictStyle::of(shot);
            TableCell::text(verdict.label).color(verdict.color)
        }
        (_, Some(judged)) => {
            let needed_ms = judged.needed.ms();
            TableCell::number(needed_ms, format!("{needed_ms:.0} ms")).color(if judged.capped {
                color::WARN
            } else {
                color::TEXT
            })
        }
        (_, None) => TableCell::text("–"),
    }
}

/// With all three screens around it while they are still recorded, and alone after that.
pub fn open_inspected_in_replay(game: &LiveGame, cx: &mut Context) {
    let Some(evidence) = game.inspected().cloned() else { return };
    let clip = game.clip_recent().filter(|clip| clip.events.shot(evidence.shot.id).is_some());
    cx.emit(match clip {
        Some(clip) => Command::OpenClip(Arc::new(clip.focused_on(&evidence.shot))),
        None => Command::InspectShot(evidence),
    });
}
