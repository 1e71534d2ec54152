//! "Bring your game": each part of a game, whether the project has it, and the one action that brings it in.

use std::path::Path;

use eframe::egui::{Align, Label, Layout, Popup, Rect, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use hitlab_sdk::{KITS, LoggerKit};

use super::holdings::{GamePart, Holding};
use crate::editor::documents::{Libraries, PathPrompt, Picked};
use crate::editor::shots::LoggerWriter;
use crate::editor::ui::{self, Button, Icon, color, font, space};
use crate::editor::workspace::{Command, Context, JobStep, Opened, StepControl};
use crate::platform::disk;

const WIDTH: f32 = 880.0;
const ROW_HEIGHT: f32 = 62.0;
const ACTION_WIDTH: f32 = 170.0;
const NAMES_SHOWN: usize = 3;

#[derive(Default)]
pub struct Checklist {
    /// In the order of [`GamePart::ALL`].
    holdings: [Holding; 6],
    /// What they were worked out from.
    looked_at: Option<([u64; 5], usize, Vec<String>)>,
    prompt: Option<(PathPrompt, GamePart)>,
    logger_writer: LoggerWriter,
    /// It stands for the engine until the game has logged its first shots.
    logger: Option<&'static LoggerKit>,
    /// The user has said that they have no more to bring.
    pub is_enough: bool,
}

impl Checklist {
    pub fn look(&mut self, libraries: &Libraries, mut logs: Vec<String>) {
        let awaited = self.logger.filter(|_| logs.is_empty());
        logs.extend(awaited.map(|kit| format!("the logger for {}. Drop its log here once you have played", kit.label)));
        let Libraries { characters, maps, weapons, profiles, populations, .. } = libraries;
        let revisions =
            [characters.revision(), maps.revision(), weapons.revision(), profiles.revision(), populations.revision()];
        let files = [characters.files(), maps.files(), weapons.files(), profiles.files(), populations.files()];
        let unsaved =
            [characters.unsaved(), maps.unsaved(), weapons.unsaved(), profiles.unsaved(), populations.unsaved()];
        let state = Some((revisions, files.iter().map(Vec::len).sum(), [unsaved.concat(), logs.clone()].concat()));
        if state != self.looked_at {
            (self.holdings, self.looked_at) = (GamePart::ALL.map(|part| Holding::of(part, libraries, &logs)), state);
        }
    }

    pub fn show_dialogs(&mut self, cx: &mut Context) {
        self.logger = self.logger_writer.update(cx).or(self.logger);
        let Some((prompt, part)) = &mut self.prompt else { return };
        let Some(picked) = prompt.show(cx.egui) else { return };
        if let Picked::Path(path) = picked {
            cx.emit(Command::OpenAs(Opened { path, kind: part.face().opened_as }));
        }
        self.prompt = None;
    }

    /// The step while the user is in another workspace, to which an import has led.
    pub fn step_away(&self) -> JobStep {
        match self.unsaved_part() {
            Some(part) => {
                let text = format!("Look over the {}, and save what you brought.", part.face().title.to_lowercase());
                JobStep::new(self.done(), StepControl::Save("Save it"), text)
            }
            None => self.step(StepControl::Checklist, "When you have looked around, go on with the next part."),
        }
    }

    pub fn unsaved_part(&self) -> Option<GamePart> {
        GamePart::ALL.into_iter().find(|part| !self.holdings[*part as usize].unsaved.is_empty())
    }

    pub fn step(&self, control: StepControl, text: &str) -> JobStep {
        match self.done() {
            [done, all] if done == all => {
                JobStep::new([all; 2], StepControl::Finished, "Every part of your game is in. Try any job on it.")
            }
            done if self.is_enough => JobStep::new(
                done,
                StepControl::Finished,
                "Hitlab's own stands in for the rest. Try any job on your game.",
            ),
            done => JobStep::new(done, control, text),
        }
    }

    fn done(&self) -> [usize; 2] {
        [self.holdings.iter().filter(|holding| holding.is_done()).count(), self.holdings.len()]
    }

    /// Returns whether the user asks to go back.
    pub fn show(&mut self, ui: &mut Ui, libraries: &mut Libraries, project: Option<&Path>, cx: &mut Context) -> bool {
        let whole = ui.available_rect_before_wrap();
        let margin = ((whole.width() - WIDTH) / 2.0).max(space::PAD);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(whole.shrink2(vec2(margin, 0.0))));
        ui::scrolled(ui, |ui| {
            ui.add_space(((whole.height() - 620.0) * 0.3).max(0.0));
            let goes_back = ui.add(Button::new("All jobs").icon(Icon::ArrowLeft).quiet()).clicked();
            ui.label(RichText::new("Bring your game").font(font::semibold(24.0)).color(color::TEXT_STRONG));
            project_line(ui, project, cx);
            ui.add_space(space::GAP);
            let missing = GamePart::ALL.into_iter().find(|part| !self.holdings[*part as usize].is_done());
            let next = self.unsaved_part().or(missing.filter(|_| !self.is_enough));
            for (index, part) in GamePart::ALL.into_iter().enumerate() {
                let place = row(ui, part, &self.holdings[index]);
                let mut actions = ui.new_child(UiBuilder::new().id_salt(index).max_rect(place));
                self.action(&mut actions, part, libraries);
                if next == Some(part) {
                    ui::next_step_ring(ui, place);
                }
                ui.add_space(space::TIGHT);
            }
            let may_end = self.unsaved_part().is_none() && missing.is_some() && self.done()[0] > 0 && !self.is_enough;
            self.is_enough |= may_end && ui.add(Button::new("That is all I have").icon(Icon::Check)).clicked();
            goes_back
        })
    }

    fn action(&mut self, ui: &mut Ui, part: GamePart, libraries: &mut Libraries) {
        let face = part.face();
        if !self.holdings[part as usize].unsaved.is_empty() {
            if ui.add(Button::new(&format!("Save the {}", face.title.to_lowercase())).icon(Icon::Save).wide()).clicked()
            {
                part.save(libraries);
            }
            return;
        }
        let button = ui.add(Button::new(face.action).wide());
        let mut browses = button.clicked();
        if part == GamePart::Engine {
            let menu = Popup::menu(&button).accessible_name("Engine").show(|ui| {
                for kit in KITS {
                    if ui::menu_item(ui, Some(Icon::Plug), &format!("Write the logger for {}…", kit.label), "")
                        .clicked()
                    {
                        self.logger_writer.begin(kit);
                    }
                }
                ui.separator();
                ui::menu_item(ui, Some(Icon::FileInput), "Open a shot log…", "").clicked()
            });
            browses = menu.is_some_and(|menu| menu.inner);
        }
        if browses {
            let folder = disk::resolved(libraries.weapons.project().unwrap_or(Path::new("")));
            let title = format!("{}: choose a file", face.title);
            self.prompt = Some((PathPrompt::open(&title, &folder, face.extensions), part));
        }
    }
}

fn project_line(ui: &mut Ui, project: Option<&Path>, cx: &mut Context) {
    let size = vec2(ui.available_width(), space::CONTROL);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        if project.is_none() && ui.add(Button::new("New project…").icon(Icon::FolderPlus)).clicked() {
            cx.emit(Command::NewProject);
        }
        let words = project.map_or_else(
            || "No project is open. Make one, so that what you bring stays together.".to_owned(),
            |project| format!("What the project in {} holds of your own.", project.display()),
        );
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(words).truncate()));
    });
}

/// Returns where its action goes.
fn row(ui: &mut Ui, part: GamePart, holding: &Holding) -> Rect {
    let face = part.face();
    let (tick, ink, state) = match (&holding.saved[..], &holding.unsaved[..]) {
        ([], []) => (Icon::CircleDashed, color::TEXT_FAINT, face.what.to_owned()),
        (saved, []) => (Icon::CircleCheck, color::GOOD, format!("Yours: {}", listed(saved))),
        (_, unsaved) => (Icon::CircleDot, color::WARN, format!("Not saved yet: {}", listed(unsaved))),
    };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{}. {state}", face.title)));
    let (painter, middle) = (ui.painter(), rect.center().y);
    painter.rect_filled(rect, space::CARD_RADIUS, color::HEADER);
    ui::paint_icon(painter, pos2(rect.left() + 28.0, middle), tick, 22.0, ink);
    let action = Rect::from_center_size(
        pos2(rect.right() - 16.0 - ACTION_WIDTH / 2.0, middle),
        vec2(ACTION_WIDTH, space::CONTROL),
    );
    let text = Rect::from_x_y_ranges(rect.left() + 54.0..=action.left() - 16.0, rect.shrink(10.0).y_range());
    let kinds: Vec<String> = face.extensions.iter().map(|extension| format!(".{extension}")).collect();
    let (kinds, _) =
        ui::paint_text(painter, text, Align::Max, &kinds.join(" "), font::small_figure(), color::TEXT_WEAK);
    let (upper, lower) = text.with_max_x(kinds.left() - space::GAP).split_top_bottom_at_fraction(0.5);
    ui::paint_icon(painter, pos2(upper.left() + 7.0, upper.center().y), face.icon, space::ICON, color::ACCENT_LIGHT);
    let title = upper.with_min_x(upper.left() + 22.0);
    ui::paint_text(painter, title, Align::Min, face.title, font::title(), color::TEXT_STRONG);
    let words = if ink == color::TEXT_FAINT { color::TEXT_WEAK } else { ink };
    ui::paint_text(painter, lower, Align::Min, &state, font::body(), words);
    action
}

fn listed(names: &[String]) -> String {
    match names.split_at_checked(NAMES_SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
