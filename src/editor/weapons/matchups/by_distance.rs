//! The A against B pane: the selected gun's win rate against one other, by distance.

use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_lab::harness::{Estimate, typed};
use hitlab_lab::matchup::{Crossover, FightBook, Matchup, MatrixPlan, SolveError, crossovers};

use super::cast::Cast;
use super::refining::Refining;
use super::settings::{MatchupSettings, more_toggle};
use crate::editor::documents::Libraries;
use crate::editor::ui::{self, Button, Guide, Icon, Plot, PlotAxis, Series};
use crate::editor::workspace::{Context, Progress};

const DISTANCES_M: [f32; 9] = [2.0, 5.0, 10.0, 15.0, 20.0, 25.0, 30.0, 40.0, 55.0];

#[derive(Clone)]
struct PairQuestion {
    cast: Arc<Cast>,
    opponent: usize,
    book: FightBook,
}

impl PartialEq for PairQuestion {
    fn eq(&self, other: &Self) -> bool {
        (&self.cast, self.opponent) == (&other.cast, other.opponent)
    }
}

struct WinCurve {
    rates: Vec<(f64, Estimate)>,
    fights: usize,
}

#[derive(Default)]
pub struct ByDistancePane {
    results: Refining<PairQuestion, Result<WinCurve, String>>,
    shows_settings: bool,
}

impl ByDistancePane {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cast: &Arc<Cast>,
        settings: &mut MatchupSettings,
        libraries: &Libraries,
        book: &FightBook,
        cx: &mut Context,
    ) {
        ui::toolbar(ui, |ui| {
            ui.label("Against");
            cast.choose_opponent(ui, "Weapon B", &mut settings.against);
            if settings.rival.is_none() {
                settings.player.hand_control(ui, "Hand of A and B");
            }
            more_toggle(ui, "Each side's player, and terms", &mut self.shows_settings);
            if self.results.was_stopped() && ui.add(Button::new("Resume").icon(Icon::Play)).clicked() {
                self.results.resume();
            }
        });
        if self.shows_settings {
            return ui::scrolled(ui, |ui| {
                settings.player_rows(ui, libraries, true);
                settings.term_rows(ui);
            });
        }
        let question =
            PairQuestion { cast: Arc::clone(cast), opponent: cast.opponent(&settings.against), book: book.clone() };
        self.results.follow(cx, "Playing A against B", &question, measure);
        let players = settings.players_in_words();
        ui::padded(ui, |ui| match self.results.latest() {
            Some((asked, Ok(curve))) => plot(ui, asked, curve, &players),
            Some((_, Err(refusal))) => ui::inline_error(ui, refusal),
            None => _ = ui::empty_state(ui, Icon::Swords, "Playing the first fights…", "", None),
        });
    }
}

fn plot(ui: &mut Ui, PairQuestion { cast, opponent, .. }: &PairQuestion, curve: &WinCurve, players: &str) {
    let (names, found) = ([cast.selected, *opponent].map(|gun| cast.name(gun)), crossovers(&curve.rates));
    ui.label(ui::strong(finding(names, &curve.rates, &found)));
    let points = curve.rates.iter().map(|(distance_m, rate)| [*distance_m, rate.value * 100.0]);
    let band = curve
        .rates
        .iter()
        .filter_map(|(distance_m, rate)| rate.ci95.map(|[low, high]| [*distance_m, low * 100.0, high * 100.0]));
    let series = Series::line(format!("{} ({players})", names[0]), points).markers().band(band);
    let (x, y) = (PlotAxis::new("Distance", "m").include(0.0), PlotAxis::new("Win rate", "%").range(0.0, 100.0));
    let plot = Plot::new(format!("{} against {}, {players}", names[0], names[1]), x, y)
        .id("Win rate by distance")
        .series(series);
    let plot = plot
        .headline(format!("{} fights", curve.fights))
        .help("The first gun's win rate, in that many fights at each distance. A trade or a draw counts half. The band is the 95% interval.");
    let crossover = |it: &Crossover| Guide::at_x(it.distance_m, format!("crossover, {:.0} m", it.distance_m));
    found.iter().map(crossover).fold(plot.guide(Guide::at_y(50.0, "even")), Plot::guide).show(ui);
}

/// The plot in a sentence.
fn finding([a, b]: [&str; 2], rates: &[(f64, Estimate)], found: &[Crossover]) -> String {
    let gun = |is_a: bool| if is_a { a } else { b };
    let leads: Vec<(f64, bool)> = rates.iter().filter_map(|(at_m, rate)| Some((*at_m, rate.favors_a()?))).collect();
    match (found.last(), &leads[..]) {
        (Some(last), _) => {
            let stretches = found.iter().map(|it| format!("{} to {:.0} m", gun(it.a_wins_nearer), it.distance_m));
            format!("Ahead: {}, then {}", stretches.collect::<Vec<_>>().join(", "), gun(!last.a_wins_nearer))
        }
        (None, []) => "Neither is clearly ahead at any distance".to_owned(),
        (None, [(_, is_a), ..]) if leads.len() == rates.len() => format!("{} is ahead at every distance", gun(*is_a)),
        (None, [(_, is_a), ..]) => {
            format!("{} is ahead at {} of {} distances, and behind at none", gun(*is_a), leads.len(), rates.len())
        }
    }
}

fn measure(question: &PairQuestion, progress: &Progress, answer: &dyn Fn(Result<WinCurve, String>)) -> bool {
    let PairQuestion { cast, opponent, book } = question;
    let mut distances_m = [&DISTANCES_M[..], &cast.plan.distances_m].concat();
    distances_m.sort_by(f32::total_cmp);
    distances_m.dedup();
    let near = cast.against(*opponent, 0.0);
    let matchups: Vec<_> =
        distances_m.iter().map(|distance_m| Matchup { distance_m: *distance_m, ..near.clone() }).collect();
    if let Some(refusal) = matchups.iter().find_map(|matchup| matchup.refusal()) {
        answer(Err(format!("These cannot be played: {refusal}.")));
        return true;
    }
    let (finest, mut known) = (cast.plan.fights, 0);
    // What the book already has is not shown coarse again.
    let is_needed = |fights: &usize| *fights < finest && book.lacking(&matchups, *fights) > 0;
    for fights in MatrixPlan::COARSE_FIGHTS.into_iter().filter(is_needed).chain([finest]) {
        let share = |done: f32| progress.set((known as f32 + done * (fights - known) as f32) / finest as f32);
        if !book.play(&matchups, fights, progress.cancel_flag(), &share) {
            return false;
        }
        let rate = |matchup: &Matchup| Some((typed(matchup.distance_m), book.record(matchup, fights)?.win_rate));
        let rates: Vec<_> = matchups.iter().filter_map(rate).collect();
        answer(if rates.is_empty() { Err(SolveError::NoFight.to_string()) } else { Ok(WinCurve { rates, fights }) });
        known = fights;
    }
    true
}
