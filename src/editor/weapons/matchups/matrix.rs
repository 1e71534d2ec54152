//! The Matchups pane: every gun against every other. The edited gun's row is played first.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Popup, Ui};
use hitlab_lab::harness::Estimate;
use hitlab_lab::matchup::{FightBook, MatchupRecord, Matrix, MatrixPlan};
use hitlab_sim::assets::weapon::Weapon;

use super::cast::Cast;
use super::refining::Refining;
use super::settings::{MatchupSettings, more_toggle, playable_m};
use super::tiles::{self, MatrixPicture};
use crate::editor::documents::Libraries;
use crate::editor::ui::{self, Button, Icon};
use crate::editor::workspace::{Context, Progress};

/// Each pass is played in pieces of about this many fights, between which other panes get their turn.
const PIECE: usize = 300;
const REDRAW_EVERY: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatrixRequest {
    Watch,
    /// As the row's gun, 0, or the column's.
    Play(usize),
    Plot,
    Solve,
}

#[derive(Clone)]
struct MatrixQuestion {
    cast: Arc<Cast>,
    /// Played first. A change of this alone is no new question.
    shown_m: f32,
    /// The cast's player, in words.
    player: String,
    book: FightBook,
}

impl PartialEq for MatrixQuestion {
    fn eq(&self, other: &Self) -> bool {
        self.cast == other.cast
    }
}

#[derive(Default)]
pub struct MatrixPane {
    results: Refining<MatrixQuestion, Result<MatrixPicture, String>>,
    shows_settings: bool,
}

impl MatrixPane {
    /// Returns what was asked of a cell, with its row and column.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cast: &Arc<Cast>,
        settings: &mut MatchupSettings,
        libraries: &mut Libraries,
        book: &FightBook,
        cx: &mut Context,
    ) -> Option<([usize; 2], MatrixRequest)> {
        ui::toolbar(ui, |ui| self.controls(ui, settings));
        if self.shows_settings {
            ui::scrolled(ui, |ui| {
                settings.distance_row(ui);
                settings.term_rows(ui);
                settings.player_rows(ui, libraries, false);
            });
            return None;
        } else if !settings.is_measuring {
            let explanation = format!(
                "Two equal players fight with each pair of these {} weapons. The row of the one that you edit then \
                 follows each change.",
                cast.guns.len()
            );
            settings.is_measuring =
                ui::empty_state(ui, Icon::Swords, "Which gun wins?", &explanation, Some("Play the matchups"));
            return None;
        }
        let question = MatrixQuestion {
            cast: Arc::clone(cast),
            shown_m: settings.distance_m(),
            player: settings.player.words(),
            book: book.clone(),
        };
        self.results.follow(cx, "Playing the matchups", &question, measure);
        let is_of_these = |asked: &Cast| asked.guns.iter().map(|gun| gun.id).eq(cast.guns.iter().map(|gun| gun.id));
        let (asked, picture) = match self.results.latest().filter(|(asked, _)| is_of_these(&asked.cast)) {
            Some((asked, Ok(picture))) => (&asked.cast, picture),
            Some((_, Err(refusal))) => {
                ui::padded(ui, |ui| ui::inline_error(ui, refusal));
                return None;
            }
            None => {
                ui::empty_state(ui, Icon::Swords, "Playing the first fights…", "", None);
                return None;
            }
        };
        let at = picture.matrix.distances_m.iter().position(|distance_m| *distance_m == question.shown_m);
        let at = at.unwrap_or(settings.shown.min(picture.matrix.distances_m.len() - 1));
        let is_stale = |gun: usize| asked.guns[gun].weapon != cast.guns[gun].weapon;
        let shown = tiles::show(ui, picture, at, cast.selected, &is_stale);
        shown.picked.into_iter().for_each(|gun| libraries.weapons.select(cast.guns[gun].id));
        let mut request = None;
        for (pair, response) in shown.cells {
            let record = picture.matrix.cell(pair[0], pair[1], at);
            let names = pair.map(|gun| cast.name(gun));
            let describe = |ui: &mut Ui| {
                describe(ui, names, picture.matrix.distances_m[at], record.as_ref(), picture.was(pair, at));
            };
            let menu = Popup::menu(&response).accessible_name("Matchup").show(|ui| {
                describe(ui);
                ui.separator();
                request = offer(ui, names).map(|asked| (pair, asked));
            });
            if menu.is_none() {
                response.on_hover_ui(describe);
            }
        }
        request
    }

    fn controls(&mut self, ui: &mut Ui, settings: &mut MatchupSettings) {
        let labels = settings.distances_m.map(|distance_m| ui::quantity(playable_m(distance_m).into(), "m"));
        let distances: Vec<(usize, &str)> = labels.iter().map(String::as_str).enumerate().collect();
        ui::segmented(ui, "Distance shown", &mut settings.shown, &distances);
        settings.player.hand_control(ui, "Both players' hand");
        settings.player.skill_control(ui);
        more_toggle(ui, "Distances, players and terms", &mut self.shows_settings);
        if self.results.was_stopped() && ui.add(Button::new("Resume").icon(Icon::Play)).clicked() {
            self.results.resume();
        }
    }
}

fn describe(ui: &mut Ui, [a, b]: [&str; 2], distance_m: f32, record: Option<&MatchupRecord>, was: Option<Estimate>) {
    ui.set_width(250.0);
    ui.label(ui::strong(format!("{a} against {b} at {distance_m} m")));
    let Some(record) = record else { return drop(ui::hint(ui, "No fight yet.")) };
    let percent = |share: f64| format!("{:.0}%", share * 100.0);
    let both = |figures: [Option<String>; 2]| figures.map(|figure| figure.unwrap_or("–".to_owned())).join(" / ");
    ui::fact(ui, &format!("Wins of {} fights", record.fights), &record.win_rate.in_percent());
    if let Some(was) = was {
        ui::fact(ui, "In the baseline", &was.in_percent());
    }
    ui::fact(ui, "Trades / draws", &both([record.trade_rate, record.draw_rate].map(|share| Some(percent(share)))));
    ui::fact(ui, "Time to kill", &format!("{} ms", both(record.ttk_ms.map(|ms| ms.map(|ms| format!("{ms:.0}"))))));
    ui::fact(ui, "Accuracy", &both(record.accuracy.map(|share| share.map(percent))));
    ui::fact(ui, "Fights in ADS", &both(record.ads_rate.map(|share| Some(percent(share)))));
    ui::fact(ui, "Stops to fire", &both(record.stop_rate.map(|share| Some(percent(share)))));
}

fn offer(ui: &mut Ui, [a, b]: [&str; 2]) -> Option<MatrixRequest> {
    let items = [
        (MatrixRequest::Watch, Icon::Eye, "Watch a fight".to_owned()),
        (MatrixRequest::Play(0), Icon::MousePointerClick, format!("Play with {a}")),
        (MatrixRequest::Play(1), Icon::MousePointerClick, format!("Play with {b}")),
        (MatrixRequest::Plot, Icon::ChartLine, "Plot by distance".to_owned()),
        (MatrixRequest::Solve, Icon::Scale, format!("Make {a} even…")),
    ];
    let clicked =
        items.map(|(request, icon, label)| ui::menu_item(ui, Some(icon), &label, "").clicked().then_some(request));
    clicked.into_iter().flatten().next()
}

/// The edited gun's row at the shown distance comes first, and the rest of the matrix sharpens a step behind that row.
/// The baseline's guns come last.
fn measure(question: &MatrixQuestion, progress: &Progress, answer: &dyn Fn(Result<MatrixPicture, String>)) -> bool {
    let (MatrixQuestion { cast, shown_m, player, book }, plan) = (question, &question.cast.plan);
    let weapons: Vec<Weapon> = cast.guns.iter().map(|gun| Weapon::clone(&gun.weapon)).collect();
    if let Some(refusal) = plan.refusal(&weapons) {
        answer(Err(format!("These cannot be played: {refusal}.")));
        return true;
    }
    let mut guns = cast.contenders.clone();
    guns[..=cast.selected].rotate_right(1);
    let mut row = plan.matchups(&guns);
    let mut rest = row.split_off((guns.len() - 1) * plan.distances_m.len());
    let mut past = cast.baseline.as_ref().map_or_else(Vec::new, |guns| plan.matchups(guns));
    [&mut row, &mut rest, &mut past]
        .into_iter()
        .for_each(|part| part.sort_by_key(|matchup| matchup.distance_m != *shown_m));
    let ([first, second], finest) = (MatrixPlan::COARSE_FIGHTS.map(|fights| fights.min(plan.fights)), plan.fights);
    let passes = [
        (&row[..guns.len() - 1], first),
        (&row[..], first),
        (&rest[..], first),
        (&row[..], second),
        (&row[..], finest),
        (&rest[..], second),
        (&rest[..], finest),
        (&past[..], finest),
    ];

    // Other panes write into the book too, so its own count is no measure of this work.
    let (lacking, mut played) = ([&row, &rest, &past].map(|part| book.lacking(part, finest)).iter().sum::<usize>(), 0);
    let draw = || {
        let mut matrix = Matrix::known(plan, &cast.contenders, book);
        matrix.names = cast.guns.iter().map(|gun| gun.name.clone()).collect();
        // A coarse row is not compared, and must not wait for this.
        let baseline = cast.baseline.as_ref().filter(|_| book.lacking(&row, finest) == 0);
        let before = baseline.map(|guns| Matrix::known(plan, guns, book));
        answer(Ok(MatrixPicture::of(matrix, before, player, finest)));
    };
    let mut drawn = Instant::now();
    for (pass, (matchups, fights)) in passes.into_iter().enumerate() {
        for piece in matchups.chunks(PIECE.div_ceil(fights)) {
            played += book.lacking(piece, fights);
            if !book.play(piece, fights, progress.cancel_flag(), &|_| ()) {
                draw();
                return false;
            }
            progress.set((played as f32 / lacking.max(1) as f32).min(1.0));
            if pass == 0 || drawn.elapsed() >= REDRAW_EVERY {
                draw();
                drawn = Instant::now();
            }
        }
    }
    draw();
    true
}
