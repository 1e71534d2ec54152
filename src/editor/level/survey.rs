//! A long measurement of the map. Once asked for, it follows the settings, and never shows a result of older ones.

use eframe::egui::Ui;
use hitlab_sim::assets::setup::Setup;

use crate::editor::live_game::LiveGame;
use crate::editor::ui;
use crate::editor::workspace::{Context, Job, Progress};

/// `None` if it was cancelled.
pub type SurveyOutcome<T> = Option<Result<T, String>>;

pub struct MapSurvey<T> {
    pub is_wanted: bool,
    /// Changes whenever the result does.
    pub revision: u64,
    /// All of the setup that matters, and the revision of the setup that it was last taken from.
    settings: Option<(Setup, u64)>,
    job: Option<Job<SurveyOutcome<T>>>,
    outcome: SurveyOutcome<T>,
}

impl<T> Default for MapSurvey<T> {
    fn default() -> Self {
        Self { is_wanted: false, revision: 0, settings: None, job: None, outcome: None }
    }
}

impl<T: Send + 'static> MapSurvey<T> {
    pub fn result(&self) -> Option<&T> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    /// Takes in a result, and drops one that an edit has outdated. `ignore` clears what does not matter to it.
    pub fn follow(&mut self, game: &LiveGame, ignore: fn(&mut Setup)) {
        if let Some(finished) = Job::finish(&mut self.job) {
            self.outcome = finished.unwrap_or_else(|panic| Some(Err(panic.to_string())));
            (self.is_wanted, self.revision) = (self.outcome.is_some(), self.revision + 1);
        }
        if self.settings.as_ref().is_some_and(|(_, revision)| *revision == game.setup_revision()) {
            return;
        }
        let mut settings = game.setup().clone();
        (settings.map.name, settings.map.spots, settings.scenario.map, settings.scenario.spot) = Default::default();
        ignore(&mut settings);
        if self.settings.as_ref().is_none_or(|(known, _)| *known != settings) {
            (self.job, self.outcome, self.revision) = (None, None, self.revision + 1);
        }
        self.settings = Some((settings, game.setup_revision()));
    }

    /// Does nothing unless a result is wanted and missing.
    pub fn start(
        &mut self,
        cx: &mut Context,
        label: &str,
        setup: &Setup,
        work: fn(&Setup, &Progress) -> SurveyOutcome<T>,
    ) {
        if self.is_wanted && self.job.is_none() && self.outcome.is_none() {
            let setup = setup.clone();
            self.job = Some(cx.spawn(label, move |progress| work(&setup, progress)));
        }
    }

    /// Shows the progress or the error, and returns false if there is neither.
    pub fn show_state(&mut self, ui: &mut Ui, label: &str) -> bool {
        if let Some(Err(error)) = &self.outcome {
            ui::padded(ui, |ui| ui::inline_error(ui, error));
            return true;
        }
        if self.is_wanted && ui::padded(ui, |ui| ui::progress(ui, label, self.job.as_ref().and_then(Job::share))) {
            (self.is_wanted, self.job) = (false, None);
        }
        self.is_wanted
    }
}
