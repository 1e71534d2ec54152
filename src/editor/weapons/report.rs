//! The balance report: asks where it goes, plays its fights off the frame loop, and writes it.

use std::path::{Path, PathBuf};

use hitlab_lab::matchup::FightBook;
use hitlab_lab::review::{self, BalancePass};
use hitlab_sim::assets::weapon::Weapon;

use crate::editor::documents::{Library, PathPrompt, Picked};
use crate::editor::ui::Tone;
use crate::editor::workspace::{Context, Job};
use crate::platform::disk::{DiskDoor, DiskError, OutputKind};

/// The file and what it says, or nothing if the work was cancelled.
type WrittenReport = Result<Option<(PathBuf, String)>, DiskError>;

#[derive(Default)]
pub struct ReportWriter {
    asking: Option<(PathPrompt, BalancePass, FightBook)>,
    job: Option<Job<WrittenReport>>,
}

impl ReportWriter {
    /// The error is for users.
    pub fn begin(&mut self, pass: BalancePass, book: FightBook, library: &Library<Weapon>) -> Result<(), String> {
        pass.refusal().map_or(Ok(()), Err)?;
        let suggestion = library.project().unwrap_or(Path::new("")).join("balance-report.html");
        self.asking = Some((PathPrompt::save("Export the balance report", &suggestion), pass, book));
        Ok(())
    }

    pub fn update(&mut self, library: &Library<Weapon>, cx: &mut Context) {
        match Job::finish(&mut self.job) {
            Some(Ok(Ok(Some((path, summary))))) => {
                cx.notify(Tone::Success, format!("Exported {}. {summary}", path.display()))
            }
            Some(Ok(Err(error))) => cx.notify(Tone::Error, error),
            Some(Err(panic)) => cx.notify(Tone::Error, panic),
            Some(Ok(Ok(None))) | None => {}
        }
        let Some((prompt, ..)) = &mut self.asking else { return };
        let path = match prompt.show(cx.egui) {
            None => return,
            Some(Picked::Cancelled) => return self.asking = None,
            Some(Picked::Path(path)) => path,
        };
        let claim = match DiskDoor::of_editor(library.files()).claim(&path, OutputKind::Report) {
            Ok(claim) => claim,
            Err(error) => return prompt.refuse(error),
        };
        self.job = self.asking.take().map(|(_, pass, book)| {
            cx.spawn("Playing the report's fights", move |progress| {
                let review = pass.review(&book, progress.cancel_flag(), &|share| progress.set(share));
                review.map(|review| claim.save(review::html(&review)).map(|()| (path, review.summary()))).transpose()
            })
        });
    }
}
