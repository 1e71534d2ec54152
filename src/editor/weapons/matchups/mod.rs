//! Guns against each other: the matrix, one pair by distance, and Solve. The three panes share their settings, and one
//! book of fights.

mod by_distance;
mod cast;
mod matrix;
mod refining;
mod settings;
mod solve;
mod spectating;
mod tiles;

use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_lab::matchup::{FightBook, MatrixPlan};

use self::by_distance::ByDistancePane;
use self::cast::{Cast, CastSources};
use self::matrix::{MatrixPane, MatrixRequest};
use self::settings::MatchupSettings;
use self::solve::SolvePane;
use self::spectating::Spectator;
use super::baselines::BaselineChoice;
use super::memo::Memo;
use super::weapon_set::WeaponSet;
use crate::editor::documents::Libraries;
use crate::editor::live_game::LiveGame;
use crate::editor::ui::{self, Icon};
use crate::editor::workspace::Context;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatchupsPane {
    Matrix,
    ByDistance,
    Solve,
}

#[derive(Default)]
pub struct Matchups {
    pub settings: MatchupSettings,
    book: FightBook,
    cast: Memo<CastSources, Result<Arc<Cast>, String>>,
    matrix: MatrixPane,
    by_distance: ByDistancePane,
    solve: SolvePane,
    spectator: Spectator,
}

impl Matchups {
    /// Returns another of its panes to bring to the front.
    pub fn show(
        &mut self,
        pane: MatchupsPane,
        ui: &mut Ui,
        (set, baselines): (&WeaponSet, &BaselineChoice),
        libraries: &mut Libraries,
        game: &mut LiveGame,
        cx: &mut Context,
    ) -> Option<MatchupsPane> {
        let sources = CastSources::of(set, baselines, libraries, game, &self.settings);
        let cast = match self.cast.get(sources.clone(), || Cast::new(sources, game.setup()).map(Arc::new)) {
            Ok(cast) if cast.guns.len() > 1 => Arc::clone(cast),
            Ok(_) => {
                let explanation = "Matchups are between the weapons of the grid, and it has only this one.";
                ui::empty_state(ui, Icon::Swords, "Nobody to fight", explanation, None);
                return None;
            }
            Err(problem) => {
                ui::scrolled(ui, |ui| {
                    ui::inline_error(ui, problem);
                    self.settings.player_rows(ui, libraries, true);
                });
                return None;
            }
        };
        let (settings, book) = (&mut self.settings, &self.book);
        match pane {
            MatchupsPane::ByDistance => self.by_distance.show(ui, &cast, settings, libraries, book, cx),
            MatchupsPane::Solve => self.solve.show(ui, &cast, settings, &mut libraries.weapons, book, cx),
            MatchupsPane::Matrix => match self.matrix.show(ui, &cast, settings, libraries, book, cx)? {
                (pair, MatrixRequest::Watch) => self.spectator.watch(&cast, pair, settings.distance_m(), cx),
                (pair, MatrixRequest::Play(side)) => {
                    self.spectator.play(&cast, pair, settings.distance_m(), side, game, cx)
                }
                ([a, b], request @ (MatrixRequest::Plot | MatrixRequest::Solve)) => {
                    libraries.weapons.select(cast.guns[a].id);
                    (settings.against, settings.goal_distance_m) = (cast.guns[b].file.clone(), settings.distance_m());
                    return Some(if request == MatrixRequest::Solve {
                        MatchupsPane::Solve
                    } else {
                        MatchupsPane::ByDistance
                    });
                }
            },
        }
        None
    }

    /// The matrix's plan as it is set, and the fights that have been played so far. The error is for users.
    pub fn plan(
        &self,
        set: &WeaponSet,
        baselines: &BaselineChoice,
        libraries: &Libraries,
        game: &LiveGame,
    ) -> Result<(MatrixPlan, FightBook), String> {
        let cast = Cast::new(CastSources::of(set, baselines, libraries, game, &self.settings), game.setup())?;
        Ok((cast.plan, self.book.clone()))
    }

    /// How many fights it has played.
    #[cfg(test)]
    pub fn played(&self) -> u64 {
        self.book.played()
    }
}
