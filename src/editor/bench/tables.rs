//! The Results pane, and the Compare pane with what differed and whether it is real.

use eframe::egui::{Label, RichText, Ui};
use hitlab_lab::harness::report::{ResultCell, ResultTable};
use hitlab_lab::harness::{CompareError, Comparison, Run, Verdict};

use super::PaneRequest;
use super::library::{RunId, RunLibrary, letter};
use crate::editor::ui;
use crate::editor::ui::{Icon, ListColumn, Table, TableCell, Tone, color, space};
use crate::editor::workspace::{Context, Job};

/// Settings beyond this many are in a table of their own.
const MOST_CHIPS: usize = 4;

#[derive(Default)]
pub struct Results {
    /// With the library's revision.
    sheet: Option<(u64, ResultTable)>,
}

impl Results {
    pub fn show(&mut self, ui: &mut Ui, library: &RunLibrary) -> Option<PaneRequest> {
        let Some(current) = library.current() else {
            ui::empty_state(ui, Icon::Table, "No results", "Each cell of a sweep becomes a row here.", None);
            return None;
        };
        self.sheet.take_if(|(revision, _)| *revision != library.revision());
        let (_, sheet) =
            self.sheet.get_or_insert_with(|| (library.revision(), ResultTable::of_run(&current.run, true)));
        let picked = library.picked.filter(|(id, _)| *id == current.id).map(|(_, row)| (row, None));
        let selected = picked.and_then(|picked| current.run.lines().position(|line| line == picked));
        let (row, _) = current.run.lines().nth(table(ui, "Results", sheet, selected)?)?;
        Some(PaneRequest::Pick(current.id, row))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Listing {
    #[default]
    Real,
    All,
    Settings,
}

#[derive(Default)]
pub struct Differences {
    listing: Listing,
    /// Which of several pinned runs is compared with the selected one.
    baseline: Option<RunId>,
    /// The runs and the library's revision that were last sent to be compared.
    asked: Option<([RunId; 2], u64)>,
    job: Option<Job<Result<Compared, CompareError>>>,
    found: Option<Result<Compared, CompareError>>,
}

struct Compared {
    comparison: Comparison,
    /// By [`Listing`].
    sheets: [ResultTable; 3],
}

impl Compared {
    fn of(a: &Run, b: &Run) -> Result<Self, CompareError> {
        let mut comparison = Comparison::of(a, b)?;
        comparison.changes.sort_by_key(|change| (change.verdict, Some(&change.metric) != a.about().lead_metric()));
        let real = comparison.changes.iter().filter(|change| change.verdict.is_real());
        let sheets = [
            ResultTable::of_changes(a, &comparison, real),
            ResultTable::of_changes(a, &comparison, comparison.changes.iter()),
            ResultTable::of_settings(&comparison),
        ];
        Ok(Self { comparison, sheets })
    }
}

impl Differences {
    pub fn show(&mut self, ui: &mut Ui, library: &mut RunLibrary, cx: &mut Context) -> Option<PaneRequest> {
        let shown = library.shown();
        let [pinned @ .., b] = shown.as_slice() else { return offer_earlier_run(ui, library) };
        let Some(a) = pinned.iter().find(|kept| Some(kept.id) == self.baseline).or(pinned.first()) else {
            return offer_earlier_run(ui, library);
        };
        self.refresh([a.id, b.id], library, cx);
        let compared = match &self.found {
            Some(Ok(compared)) => compared,
            None | Some(Err(CompareError::Empty)) => {
                let explanation = "The differences are listed as soon as both runs have a result.";
                ui::empty_state(ui, Icon::GitCompareArrows, "A against B", explanation, None);
                return None;
            }
            Some(Err(error)) => {
                ui::padded(ui, |ui| ui::banner(ui, Tone::Warning, &ui::sentence(error), &[]));
                return None;
            }
        };
        let (comparison, is_measuring) = (&compared.comparison, a.is_measuring() || b.is_measuring());
        ui::toolbar(ui, |ui| {
            let listings = [(Listing::Real, "Real changes"), (Listing::All, "All"), (Listing::Settings, "Settings")];
            ui::segmented(ui, "List", &mut self.listing, &listings);
            if pinned.len() > 1 {
                let names: Vec<String> =
                    (0..pinned.len()).map(|at| format!("{} against {}", letter(at), letter(pinned.len()))).collect();
                let options: Vec<(RunId, &str)> =
                    pinned.iter().zip(&names).map(|(kept, name)| (kept.id, &**name)).collect();
                ui::select(ui, "Compared with", self.baseline.insert(a.id), &options);
            }
            ui.add_space(space::GAP);
            headline(ui, comparison, is_measuring);
        });
        // A run that is still being measured is short of rows, and that is no news.
        let gaps = comparison.gaps();
        if !gaps.is_empty() && !is_measuring {
            ui::padded(ui, |ui| ui::banner(ui, Tone::Error, &gaps.join(" "), &[]));
        }
        let sheet = &compared.sheets[self.listing as usize];
        if sheet.rows.is_empty() {
            let explanation =
                if self.listing == Listing::Settings { "No setting differs." } else { &comparison.method() };
            ui::empty_state(ui, Icon::Equal, "Nothing to list", explanation, None);
            return None;
        }
        let clicked = table(ui, ["Real changes", "All changes", "Settings"][self.listing as usize], sheet, None);
        clicked
            .filter(|_| self.listing != Listing::Settings)
            .map(|row| PaneRequest::Pick(b.id, comparison.changes[row].rows[1]))
    }

    /// Large runs take a while to compare, so the last answer stays up until the next is ready.
    fn refresh(&mut self, ids: [RunId; 2], library: &RunLibrary, cx: &mut Context) {
        if self.asked.is_some_and(|(asked, _)| asked != ids) {
            (self.job, self.found) = (None, None);
        }
        if let Some(found) = Job::finish(&mut self.job) {
            self.found = found.inspect_err(|panic| cx.notify(Tone::Error, panic)).ok();
        }
        let wanted = Some((ids, library.revision()));
        if self.job.is_none()
            && self.asked != wanted
            && let [Some(a), Some(b)] = ids.map(|id| library.get(id).cloned())
        {
            (self.asked, self.job) = (wanted, Some(cx.spawn("Comparing runs", move |_| Compared::of(&a, &b))));
        }
    }
}

fn headline(ui: &mut Ui, comparison: &Comparison, is_measuring: bool) {
    let worst = comparison.changes.first().map(|change| change.verdict).filter(|verdict| verdict.is_real());
    let summary = RichText::new(comparison.summary()).color(worst.map_or(color::TEXT, tone));
    if !is_measuring {
        let (word, ink) =
            if comparison.fails_gate() { ("Gate fails", color::BAD) } else { ("Gate passes", color::GOOD) };
        ui::chip(ui, word, ink).on_hover_text("What the same comparison would decide as a check in CI");
    }
    ui.add(Label::new(summary).extend()).on_hover_text(comparison.method());
    for setting in comparison.settings.iter().take(MOST_CHIPS) {
        let text = format!("{} {} → {} {}", setting.label, setting.a, setting.b, setting.unit);
        ui::chip(ui, text.trim_end(), color::ACCENT_LIGHT);
    }
    if comparison.settings.len() > MOST_CHIPS {
        ui::chip(ui, &format!("and {} more", comparison.settings.len() - MOST_CHIPS), color::TEXT_WEAK);
    }
}

fn offer_earlier_run(ui: &mut Ui, library: &mut RunLibrary) -> Option<PaneRequest> {
    let other = library.current().and_then(|current| {
        let alike = library.kept().iter().filter(|kept| kept.run.about().name == current.run.about().name);
        alike.map(|kept| kept.id).rfind(|id| *id != current.id)
    });
    let explanation = "Pin a run in the list, then select or run another of the same benchmark.";
    let action = other.map(|_| "Compare with the last run");
    let clicked = ui::empty_state(ui, Icon::GitCompareArrows, "A against B", explanation, action);
    library.toggle_pin(other.filter(|_| clicked)?);
    Some(PaneRequest::Compared)
}

fn tone(verdict: Verdict) -> eframe::egui::Color32 {
    match verdict {
        Verdict::Worse => color::BAD,
        Verdict::Better => color::GOOD,
        Verdict::Changed => color::ACCENT_LIGHT,
        Verdict::Noise | Verdict::Untested | Verdict::Same => color::TEXT_WEAK,
    }
}

/// Takes the rest of the pane. Returns the row that was clicked.
pub fn table(ui: &mut Ui, name: &str, sheet: &ResultTable, selected: Option<usize>) -> Option<usize> {
    let column = |(index, title): (usize, &String)| {
        let column = if sheet.is_numeric(index) { ListColumn::number(title) } else { ListColumn::text(title) };
        // The first names the row.
        if index == 0 { column.whole() } else { column }
    };
    let columns: Vec<ListColumn> = sheet.header.iter().enumerate().map(column).collect();
    let cell = |row: usize, column: usize| {
        let ResultCell { text, value, verdict, aside } = &sheet.rows[row][column];
        let ink = verdict.map_or(if *aside { color::TEXT_WEAK } else { color::TEXT }, tone);
        value.map_or_else(|| TableCell::text(text), |value| TableCell::number(value, text)).color(ink)
    };
    Table::new(name, &columns).revealing().selected(selected).show(ui, sheet.rows.len(), cell).clicked
}
