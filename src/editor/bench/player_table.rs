//! Importing a table of players' pings: the file, whatever it leaves open, and its groups before they are used.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Layout, Ui};
use hitlab_import::pings::RecordingQuestion;
use hitlab_import::pings::population::{LossUnit, PopulationError, PopulationImport, PopulationOptions};
use hitlab_sim::assets::population::{MAX_GROUPS, Population};

use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{self, Button, ListColumn, NumberField, Property, Table, TableCell, Tone, space};
use crate::editor::workspace::{Context, Job};
use crate::platform::populations;

/// A dialog. Keep it in an `Option` and call [`PlayerTableImport::finish`] on that each frame.
#[derive(Default)]
pub struct PlayerTableImport {
    prompt: Option<PathPrompt>,
    path: PathBuf,
    options: PopulationOptions,
    /// What the file has proved to leave open.
    questions: Vec<TableQuestion>,
    /// Of the last reading that succeeded.
    columns: Vec<String>,
    reading: Option<Job<TableReading>>,
    read: Option<(PopulationOptions, TableReading)>,
}

/// One about the pings, or `None` for the sheet, with the answers to offer.
type TableQuestion = (Option<RecordingQuestion>, Vec<String>);
type TableReading = Result<PopulationImport, (String, Option<TableQuestion>)>;

impl PlayerTableImport {
    pub fn browse(folder: &Path) -> Self {
        Self { prompt: Some(PathPrompt::open("Import a table of players' pings", folder, &[])), ..Self::default() }
    }

    pub fn preview(path: PathBuf) -> Self {
        Self { path, ..Self::default() }
    }

    /// Shows the dialog in `slot`, if there is one, and empties the slot once it is answered or cancelled.
    pub fn finish(slot: &mut Option<Self>, cx: &mut Context) -> Option<Population> {
        let import = slot.as_mut()?;
        if let Some(prompt) = &mut import.prompt {
            *slot = match prompt.show(cx.egui)? {
                Picked::Path(path) => Some(Self::preview(path)),
                Picked::Cancelled => None,
            };
            cx.egui.request_repaint();
            return None;
        }
        import.keep_read(cx);
        let (accepted, dismissed) = ui::dialog(cx.egui, "Players' pings", 560.0, |ui| import.contents(ui));
        let ended = slot.take_if(|_| dismissed || accepted.is_some())?;
        Some(ended.read.filter(|_| accepted == Some(true))?.1.ok()?.population)
    }

    /// The last reading stays up while the next is on its way.
    fn keep_read(&mut self, cx: &mut Context) {
        if let (Some(ended), Some((_, read))) = (Job::finish(&mut self.reading), &mut self.read) {
            *read = ended.unwrap_or_else(|panic| Err((panic.to_string(), None)));
            match read {
                Ok(import) => self.columns.clone_from(&import.columns),
                Err((_, Some(asked))) => {
                    self.questions.retain(|(question, _)| *question != asked.0);
                    self.questions.push(asked.clone());
                }
                Err((_, None)) => {}
            }
        }
        if self.reading.is_none() && self.read.as_ref().is_none_or(|(options, _)| *options != self.options) {
            let (path, options) = (self.path.clone(), self.options.clone());
            let last = self.read.take().map_or_else(|| Err((String::new(), None)), |(_, last)| last);
            self.read = Some((options.clone(), last));
            self.reading = Some(cx.spawn("Reading a table of pings", move |_| read(&path, &options)));
        }
    }

    /// Returns whether the groups are wanted, once that is decided.
    fn contents(&mut self, ui: &mut Ui) -> Option<bool> {
        self.choices(ui);
        ui.add_space(space::GAP);
        match self.read.as_ref().map(|(_, read)| read) {
            Some(Ok(import)) => groups(ui, import),
            Some(Err((message, asked))) if self.reading.is_none() => {
                ui::banner(ui, if asked.is_some() { Tone::Info } else { Tone::Error }, message, &[]);
            }
            _ => drop(ui::hint(ui, "Reading…")),
        }
        ui.add_space(space::GAP);
        let is_ready =
            self.reading.is_none() && matches!(&self.read, Some((options, Ok(_))) if *options == self.options);
        let buttons = |ui: &mut Ui| {
            let used = ui.add_enabled(is_ready, Button::new("Use these groups").primary()).clicked();
            let cancelled = ui.add(Button::new("Cancel").quiet()).clicked();
            (used || cancelled).then_some(used)
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
    }

    fn choices(&mut self, ui: &mut Ui) {
        let PopulationOptions { answers, sheet, weight, group_by, loss_unit, most_groups } = &mut self.options;
        for (question, offered) in &self.questions {
            let Some(question) = *question else {
                choose(ui, ["Sheet", "Pick one"], sheet, offered);
                continue;
            };
            let mut answer = answers.get(question).map(str::to_owned);
            choose(ui, [question.label(), "Pick one"], &mut answer, offered);
            answer.inspect(|answer| *answers = std::mem::take(answers).with(question, answer));
        }
        Property::new("Groups")
            .help("Players are split by ping until there are this many groups.")
            .show(ui, |ui| ui.add(NumberField::new("Groups", most_groups, 1.0..=MAX_GROUPS as f64)));
        choose(ui, ["Keep apart by", "Ping alone"], group_by, &self.columns);
        choose(ui, ["Players in a row", "As the headings say"], weight, &self.columns);
        let units =
            [(None, "As the table says"), (Some(LossUnit::Percent), "Percent"), (Some(LossUnit::Share), "0 to 1")];
        Property::new("Loss unit").show(ui, |ui| ui::select(ui, "Loss unit", loss_unit, &units));
    }
}

fn choose(ui: &mut Ui, [label, unset]: [&str; 2], value: &mut Option<String>, offered: &[String]) {
    let offered = offered.iter().map(|choice| (Some(choice.clone()), choice.as_str()));
    let options: Vec<_> = std::iter::once((None, unset)).chain(offered).collect();
    Property::new(label).show(ui, |ui| ui::select(ui, label, value, &options));
}

fn read(path: &Path, options: &PopulationOptions) -> TableReading {
    populations::import(path, options).map_err(|error| (error.to_string(), None))?.map_err(|error| {
        let asked = match &error {
            PopulationError::Table(error) => error.question().map(|(question, offered)| (Some(question), offered)),
            PopulationError::WhichSheet(names) => Some((None, names.clone())),
            _ => None,
        };
        (error.explained(path.file_name().unwrap_or_default().display(), |_| "the menu above".to_owned()), asked)
    })
}

fn groups(ui: &mut Ui, PopulationImport { population, rows, notes, .. }: &PopulationImport) {
    let numbers = ["Players (%)", "Ping (ms)", "Jitter (ms)", "Loss (%)"].map(ListColumn::number);
    let columns: Vec<ListColumn> = std::iter::once(ListColumn::text("Group")).chain(numbers).collect();
    Table::new("Groups", &columns).max_height(10.0 * space::ROW).show(ui, population.groups.len(), |row, column| {
        let group = &population.groups[row];
        let values = [Some(group.weight as f32), group.rtt_ms, group.jitter_ms, group.loss_percent];
        match column.checked_sub(1).map(|at| values[at]) {
            None => TableCell::text(&group.name),
            Some(None) => TableCell::text("-"),
            Some(Some(value)) => TableCell::number(value.into(), format!("{value:.1}")),
        }
    });
    ui::hint(ui, format!("Rows read: {rows}. {}", notes.join(" ")));
}
