//! Advice in the editor: the search off the frame loop, its result, and giving that to the scenario.

mod form;
mod page;

use std::path::PathBuf;

use eframe::egui::Ui;
use form::RequirementsForm;
use hitlab_lab::advice::{Advice, AdviceError, AdvicePage, AdviceRequest, NetcodeChoice, advise};
use hitlab_lab::harness::Runner;
use hitlab_sim::assets::population::Population;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;

use super::PaneRequest;
use crate::editor::documents::{Library, PathPrompt, Picked};
use crate::editor::ui::{self, Icon, Tone};
use crate::editor::workspace::{Context, Job, Progress};
use crate::platform::{disk, populations, stopwatch};

/// For each group, in a rough search.
const ROUGH_SHOTS: u64 = 40;

#[derive(Default)]
pub struct Adviser {
    pub form: RequirementsForm,
    searching: Option<Job<Result<Option<Advice>, String>>>,
    error: Option<String>,
    found: Option<FoundAdvice>,
    exporting: Option<PathPrompt>,
    /// The running search is a rough one, which the full one is to follow.
    is_rough: bool,
    /// The last page written.
    pub exported: Option<PathBuf>,
}

struct FoundAdvice {
    advice: Advice,
    page: AdvicePage,
    /// Which of the settings that were tried is picked among the alternatives.
    picked: usize,
    is_rough: bool,
}

impl Adviser {
    pub fn is_busy(&self) -> bool {
        self.searching.is_some()
    }

    pub fn has_advice(&self) -> bool {
        self.found.is_some()
    }

    pub fn recommended(&self) -> Option<NetcodeChoice> {
        Some(self.found.as_ref()?.advice.recommended()?.choice)
    }

    /// Does nothing while another search is running.
    pub fn start(&mut self, live: &Setup, library: &Library<Population>, cx: &mut Context) {
        self.search(false, live, library, cx);
    }

    /// Gives a first answer soon, from few shots at one tick rate, and goes on to the full search.
    pub fn start_roughly(&mut self, live: &Setup, library: &Library<Population>, cx: &mut Context) {
        self.search(true, live, library, cx);
    }

    fn search(&mut self, is_rough: bool, live: &Setup, library: &Library<Population>, cx: &mut Context) {
        let (document, form) = (library.selected(), self.form.clone());
        self.error = form.ticks_hz().err().or_else(|| {
            let fault = document.faults().first()?;
            Some(format!("{}, line {}: {}", document.name(), fault.line, fault.cause))
        });
        if self.is_busy() || self.error.is_some() {
            return;
        }
        let (setup, file, folder) =
            (live.clone(), Population::clone(library.value()), library.base_folder().to_owned());
        self.is_rough = is_rough;
        self.found.take_if(|_| is_rough);
        self.searching = Some(cx.spawn("Searching for advice", move |progress| {
            let population = populations::resolve(file, &folder).map_err(|error| error.to_string())?;
            let mut request = form.request(setup, population)?;
            if is_rough {
                let tick_hz = request.ticks_hz.first().copied().unwrap_or(request.setup.scenario.netcode.tick_hz);
                (request.ticks_hz, request.shots) = (vec![tick_hz], Some(ROUGH_SHOTS));
            }
            search(&request, progress)
        }));
    }

    pub fn cancel(&self) {
        self.searching.as_ref().inspect(|job| job.cancel());
    }

    pub fn export(&mut self, folder: &std::path::Path) {
        self.exporting =
            Some(PathPrompt::save("Export the advice", &disk::resolved(folder).join("netcode-advice.html")));
    }

    pub fn update(&mut self, live: &Setup, library: &Library<Population>, cx: &mut Context) {
        match Job::finish(&mut self.searching).map(|ended| ended.map_err(|panic| panic.to_string()).flatten()) {
            Some(Ok(Some(advice))) => {
                self.found =
                    Some(FoundAdvice { page: AdvicePage::of(&advice), advice, picked: 0, is_rough: self.is_rough });
                if self.is_rough {
                    self.start(live, library, cx);
                }
            }
            Some(Err(error)) => self.error = Some(error),
            Some(Ok(None)) | None => {}
        }
        let (Some(prompt), Some(found)) = (&mut self.exporting, &self.found) else { return };
        match prompt.show(cx.egui) {
            Some(Picked::Path(path)) => match disk::export(&path, &[], found.page.html()) {
                Ok(()) => {
                    cx.notify(Tone::Success, format!("Saved {}", path.display()));
                    self.exported = Some(path);
                }
                Err(error) => return prompt.refuse(error),
            },
            Some(Picked::Cancelled) => {}
            None => return,
        }
        self.exporting = None;
    }

    pub fn requirements(
        &mut self,
        ui: &mut Ui,
        live: &Setup,
        library: &mut Library<Population>,
    ) -> Option<PaneRequest> {
        let launch = ui::padded(ui, |ui| {
            let request = self.progress(ui).unwrap_or_else(|| form::launcher(ui));
            self.error.as_ref().inspect(|error| ui::inline_error(ui, error));
            request
        });
        ui.add_space(-ui::space::GAP);
        ui::scrolled(ui, |ui| self.form.show(ui, live, library)).or(launch)
    }

    pub fn page(&self, ui: &mut Ui, live: &Setup, population: &Population) -> Option<PaneRequest> {
        if let Some(found) = self.found.as_ref().filter(|found| found.is_rough) {
            let asked = ui::padded(ui, |ui| {
                let words = format!("A rough answer, from {ROUGH_SHOTS} shots for each group at one tick rate.");
                match self.progress(ui) {
                    Some(request) => {
                        ui::hint(ui, words + " The full search will replace it.");
                        request
                    }
                    None => ui::banner(ui, Tone::Warning, &words, &["Search in full"]).map(|_| PaneRequest::Advise),
                }
            });
            let in_play = NetcodeChoice::of(&live.scenario.netcode);
            return page::show(ui, &found.advice, &found.page, in_play, true).or(asked);
        }
        if self.is_busy() {
            return ui::padded(ui, |ui| {
                let request = self.progress(ui).flatten();
                ui::hint(ui, "Each group plays at each setting. The best is then played again on fresh seeds.");
                request
            });
        }
        let Some(found) = &self.found else {
            let usual = "Say who your players are and what must hold. Hitlab then finds the tick rate, interpolation and \
                         rewind cap to ship.";
            let explanation = self.error.as_deref().unwrap_or(usual);
            return ui::empty_state(ui, Icon::Lightbulb, "What should we ship?", explanation, Some("Advise"))
                .then_some(PaneRequest::Advise);
        };
        let AdviceRequest { setup, population: asked, .. } = &found.advice.request;
        // Applying the advice does not outdate it.
        let mut scenario: Scenario = live.scenario.clone();
        NetcodeChoice::of(&setup.scenario.netcode).apply(&mut scenario.netcode);
        let is_current =
            scenario == setup.scenario && asked.file == *population && self.form.asks_for(&found.advice.request);
        page::show(ui, &found.advice, &found.page, NetcodeChoice::of(&live.scenario.netcode), is_current)
    }

    pub fn alternatives(&mut self, ui: &mut Ui, live: &Setup) -> Option<PaneRequest> {
        let Some(FoundAdvice { advice, page, picked, .. }) = &mut self.found else {
            ui::empty_state(
                ui,
                Icon::Table,
                "No alternatives yet",
                "Advice lists the settings nearest to its own here.",
                None,
            );
            return None;
        };
        page::alternatives(ui, advice, page, picked, NetcodeChoice::of(&live.scenario.netcode))
    }

    /// `None` unless a search is running.
    fn progress(&self, ui: &mut Ui) -> Option<Option<PaneRequest>> {
        Some(ui::progress(ui, "Searching", self.searching.as_ref()?.share()).then_some(PaneRequest::CancelAdvice))
    }
}

/// `None` if it was cancelled.
fn search(request: &AdviceRequest, progress: &Progress) -> Result<Option<Advice>, String> {
    let runner =
        Runner { threads: None, keeps_shots: false, cancel: progress.cancel_flag(), stopwatch: &stopwatch::start() };
    match advise(request, &runner, &|share| progress.set(share)) {
        Err(AdviceError::Cancelled) => Ok(None),
        advice => advice.map(Some).map_err(|error| error.to_string()),
    }
}
