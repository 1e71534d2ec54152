//! The Solve pane: a goal for the selected gun, the edit that is proposed for it, and Apply.

use eframe::egui::{Align, Layout, Ui, vec2};
use hitlab_lab::matchup::{
    BalanceGoal, BalanceProposal, FightBook, MatchupRecord, MatrixPlan, SolveError, adjustable_fields,
};
use hitlab_sim::assets::weapon::Weapon;

use super::cast::Cast;
use super::settings::{MatchupSettings, distance_field, playable_m};
use crate::editor::documents::{DocumentId, Library};
use crate::editor::ui::{self, Button, Icon, NumberField, Property, Stat, Tone, color, font, space};
use crate::editor::weapons::changes;
use crate::editor::weapons::memo::Memo;
use crate::editor::workspace::{Context, Job};

/// A goal that was searched for, and what came of it.
struct Solved {
    document: DocumentId,
    goal: BalanceGoal,
    /// The goal and the players, in words.
    words: String,
    outcome: Result<BalanceProposal, SolveError>,
}

#[derive(Default)]
pub struct SolvePane {
    /// The selected gun's fields, as paths and labels.
    fields: Memo<Weapon, Vec<(String, String)>>,
    job: Option<Job<Solved>>,
    solved: Option<Solved>,
}

impl SolvePane {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cast: &Cast,
        settings: &mut MatchupSettings,
        library: &mut Library<Weapon>,
        book: &FightBook,
        cx: &mut Context,
    ) {
        match Job::finish(&mut self.job) {
            Some(Ok(Solved { outcome: Err(SolveError::Cancelled), .. })) | None => {}
            Some(Ok(solved)) => self.solved = Some(solved),
            Some(Err(panic)) => cx.notify(Tone::Error, panic),
        }
        ui::scrolled(ui, |ui| {
            let fields = self.goal_rows(ui, cast, settings);
            ui.add_space(space::TIGHT);
            if let Some(job) = &self.job {
                if ui::progress(ui, "Searching", job.share()) {
                    job.cancel();
                }
            } else {
                let button = Button::new("Solve").icon(Icon::Scale).wide();
                let button = if self.solved.is_some() { button } else { button.primary() };
                if ui.add_enabled(!fields.is_empty(), button).accessible_name("Solve for the goal").clicked() {
                    self.start(cast, settings, fields, book, cx);
                }
            }
            ui.add_space(space::GAP);
            match self.solved.as_ref().filter(|solved| cast.guns.iter().any(|gun| gun.id == solved.document)) {
                Some(solved) if solved.document == library.selected().id() => show_outcome(ui, solved, library),
                Some(solved) => {
                    let message = format!("The last search was for {}.", solved.goal.weapon.name);
                    if ui::banner(ui, Tone::Info, &message, &["Show its result"]).is_some() {
                        library.select(solved.document);
                    }
                }
                None => drop(ui::hint(
                    ui,
                    "Searches for an edit that meets the goal, and checks it on new fights. Nothing changes until you apply it.",
                )),
            }
        });
    }

    /// Returns the paths of the fields that may change.
    fn goal_rows(&mut self, ui: &mut Ui, cast: &Cast, settings: &mut MatchupSettings) -> Vec<String> {
        let weapon = &*cast.guns[cast.selected].weapon;
        ui::heading(ui, &format!("Goal for {}", weapon.name));
        let (least, most) = BalanceGoal::WIN_RATES.into_inner();
        let percent = NumberField::new("Win rate", &mut settings.goal_percent, least * 100.0..=most * 100.0);
        Property::new("Win rate").help("50% is even").show(ui, |ui| ui.add(percent.whole(true).unit("%")));
        Property::new("Against").show(ui, |ui| cast.choose_opponent(ui, "Opponent", &mut settings.against));
        Property::new("At").show(ui, |ui| ui.add(distance_field("Goal's distance", &mut settings.goal_distance_m)));

        let offered = self.fields.get(weapon.clone(), || adjustable_fields(weapon));
        let mut chosen = settings.goal_fields.clone().unwrap_or_else(|| BalanceGoal::usual_fields(weapon));
        chosen.retain(|path| offered.iter().any(|(known, _)| known == path));
        let mut toggled = None;
        Property::new("By changing").help("Falloff follows base damage").show(ui, |ui| {
            ui::dropdown(ui, "Add a field to change", "Add a field", |ui| {
                for (path, label) in offered.iter().filter(|(path, _)| !chosen.contains(path)) {
                    toggled = ui::menu_item(ui, None, label, "").clicked().then_some(path).or(toggled);
                }
            })
        });
        for (path, label) in offered.iter().filter(|(path, _)| chosen.contains(path)) {
            let size = vec2(ui.available_width(), space::CONTROL - space::TIGHT);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                toggled =
                    ui::icon_button(ui, Icon::X, &format!("Leave {label} alone")).clicked().then_some(path).or(toggled);
                let rest = ui.available_rect_before_wrap();
                ui::paint_text(ui.painter(), rest, Align::Max, label, font::body(), color::TEXT);
            });
        }
        if let Some(path) = toggled {
            if chosen.contains(path) {
                chosen.retain(|other| other != path)
            } else {
                chosen.push(path.clone())
            }
            settings.goal_fields = Some(chosen.clone());
        }
        chosen
    }

    fn start(
        &mut self,
        cast: &Cast,
        settings: &MatchupSettings,
        fields: Vec<String>,
        book: &FightBook,
        cx: &mut Context,
    ) {
        let (gun, (least, most)) = (&cast.guns[cast.selected], BalanceGoal::WIN_RATES.into_inner());
        let goal = BalanceGoal {
            weapon: Weapon::clone(&gun.weapon),
            matchup: cast.against(cast.opponent(&settings.against), playable_m(settings.goal_distance_m)),
            win_rate: (settings.goal_percent / 100.0).clamp(least, most),
            fields,
            fights: (cast.plan.fights * BalanceGoal::FIGHTS)
                .div_ceil(MatrixPlan::FIGHTS)
                .max(BalanceGoal::FEWEST_FIGHTS),
        };
        let (document, book, words) =
            (gun.id, book.clone(), format!("Goal: {}, {}.", goal.words(), settings.players_in_words()));
        self.solved = None;
        self.job = Some(cx.spawn("Solving for the goal", move |progress| {
            let outcome = goal.solve(&book, progress.cancel_flag(), &|share| progress.set(share));
            Solved { document, goal, words, outcome }
        }));
    }
}

fn show_outcome(ui: &mut Ui, Solved { goal, words, outcome, .. }: &Solved, library: &mut Library<Weapon>) {
    let proposal = match outcome {
        Ok(proposal) => proposal,
        Err(error) => return ui::inline_error(ui, &error.to_string()),
    };
    let tone = if proposal.verdict.is_met() { Tone::Success } else { Tone::Warning };
    ui::banner(ui, tone, proposal.verdict.words(), &[]);
    let stat = |label, record: &MatchupRecord| {
        let interval = record.win_rate.ci95.map(|ends| ends.map(|share| format!("{:.0}", share * 100.0)).join(" to "));
        let stat = Stat::new(label, format!("{:.0}", record.win_rate.value * 100.0), "%").help("With its 95% interval");
        interval.into_iter().fold(stat, |stat, interval| stat.note(interval, color::TEXT_WEAK))
    };
    Stat::row(ui, &[stat("Wins before", &proposal.before), stat("Wins after", &proposal.after)]);
    if proposal.change.is_some() {
        if **library.value() == proposal.weapon {
            ui::banner(ui, Tone::Info, "Applied. Undo takes it back.", &[]);
        } else if **library.value() != goal.weapon {
            ui::banner(ui, Tone::Warning, "The gun has changed since. Solve again.", &[]);
        } else if ui.add(Button::new("Apply").icon(Icon::Check).primary().wide()).clicked() {
            library.end_step();
            library.edit(|weapon| weapon.clone_from(&proposal.weapon));
            library.end_step();
        }
    }
    ui::hint(ui, format!("{words} Checked on {} fights that the search never saw.", proposal.after.fights));
    if !proposal.idle_fields.is_empty() {
        ui::hint(ui, format!("No clear effect, so left alone: {}.", proposal.idle_fields.join(", ")));
    }
    if let Some(change) = &proposal.change {
        ui::heading(ui, "The edit, and the breakpoints that move");
        ui.scope(|ui| changes::changed(ui, change));
        ui::hint(ui, format!("Breakpoints are for {}.", proposal.victim));
    }
}
