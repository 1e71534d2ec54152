//! The start page's words and lists: the headline, the jobs, and recent projects and files.

use std::path::{Path, PathBuf};

use eframe::egui::{
    Align, Label, Layout, Rect, RichText, Role, ScrollArea, Sense, StrokeKind, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};

use crate::editor::documents::LibraryAction;
use crate::editor::ui::{self, Button, Icon, ListRow, color, font, space};
use crate::editor::workspace::{Command, Context, GuidedJob};

const MOST_PROJECTS: usize = 4;

/// The latest first.
#[derive(Default)]
pub struct Recent {
    pub projects: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

/// Returns whether the user asks to play.
pub fn headline(ui: &mut Ui, rect: Rect, cx: &mut Context) -> bool {
    let size = (rect.height() / 10.0).clamp(22.0, 44.0);
    let block = Rect::from_x_y_ranges(rect.left()..=rect.left() + (11.0 * size).max(340.0), rect.y_range());
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(block.with_min_y(rect.center().y - 1.3 * size - 44.0)));
    ui.label(RichText::new("Make every shot\nfeel right.").font(font::semibold(size)).color(color::TEXT_STRONG));
    ui.add_space(space::TIGHT);
    let words = "A real server and two predicting clients are running behind this page. Change a gun, an aim curve or \
                 the netcode, and see what players would see.";
    ui.add(Label::new(RichText::new(words).size((size * 0.4).clamp(12.5, 15.0)).color(color::TEXT)).wrap());
    ui.add_space(space::PAD);
    let buttons = |ui: &mut Ui| {
        let plays = ui::primary_button(ui, Icon::Play, "Play this duel").clicked();
        if ui.add(Button::new("Play online").icon(Icon::Globe)).clicked() {
            cx.emit(Command::PlayOnline);
        }
        plays
    };
    ui.horizontal(buttons).inner
}

pub fn jobs(ui: &mut Ui, rect: Rect, cx: &mut Context) {
    let ui = &mut ui.new_child(UiBuilder::new().id_salt("jobs").max_rect(rect));
    ui::heading(ui, "Start a job");
    let grid = ui.available_rect_before_wrap();
    let size = (grid.size() - vec2(2.0, 1.0) * space::PAD) / vec2(3.0, 2.0);
    for (index, job) in GuidedJob::ALL.into_iter().enumerate() {
        let place = vec2((index % 3) as f32, (index / 3) as f32) * (size + vec2(space::PAD, space::PAD));
        if job_card(ui, Rect::from_min_size((grid.min + place).round(), size.round()), job) {
            cx.emit(Command::BeginJob(job));
        }
    }
}

/// Returns whether it was clicked.
fn job_card(ui: &mut Ui, rect: Rect, job: GuidedJob) -> bool {
    let response = ui.interact(rect, ui.make_persistent_id(job.title()), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, job.title()));
    let (lit, painter) = (response.hovered() || response.has_focus(), ui.painter_at(rect));
    let (fill, edge) = if lit { (color::FIELD, color::ACCENT) } else { (color::HEADER, color::HEADER) };
    painter.rect(rect, space::CARD_RADIUS, fill, (1.0, edge), StrokeKind::Inside);
    let inner = rect.shrink(if rect.height() > 110.0 { 18.0 } else { space::PAD });
    let tile = Rect::from_min_size(inner.min, vec2(32.0, 32.0));
    painter.rect_filled(tile, space::CARD_RADIUS, if lit { color::ACCENT } else { color::SELECTED });
    ui::paint_icon(
        &painter,
        tile.center(),
        job.icon(),
        18.0,
        if lit { color::TEXT_STRONG } else { color::ACCENT_LIGHT },
    );
    let line = Rect::from_x_y_ranges(tile.right() + 10.0..=inner.right(), tile.y_range());
    let is_narrow = ui::width_of(ui, GuidedJob::ChooseNetcode.title(), font::title()) > line.width();
    let face = if is_narrow { font::strong() } else { font::title() };
    ui::paint_text(&painter, line, Align::Min, job.title(), face, color::TEXT_STRONG);
    let promise = painter.layout(job.promise().to_owned(), font::body(), color::TEXT_WEAK, inner.width());
    painter.galley(pos2(inner.left(), tile.bottom() + space::GAP), promise, color::TEXT_WEAK);
    response.clicked()
}

pub fn recent(ui: &mut Ui, rect: Rect, recent: &Recent, project: Option<&Path>, cx: &mut Context) {
    let ui = &mut ui.new_child(UiBuilder::new().id_salt("recent").max_rect(rect));
    ui::heading(ui, "Projects and files");
    ui.horizontal_wrapped(|ui| {
        let buttons = [
            ("New project…", Icon::FolderPlus, Command::NewProject),
            ("Open project…", Icon::FolderOpen, Command::OpenProject),
            ("Open file…", Icon::FileInput, Command::File(LibraryAction::Open)),
        ];
        for (label, icon, command) in buttons {
            if ui.add(Button::new(label).icon(icon)).clicked() {
                cx.emit(command);
            }
        }
    });
    ui.add_space(space::TIGHT);
    if recent.projects.is_empty() && recent.files.is_empty() {
        let words = "A project is a folder of text files: your weapons, aim profiles and scenarios. The projects and \
                     files that you open will be listed here.\n\nDrop a model, a spreadsheet or a log anywhere in this window.";
        ui::hint(ui, words);
        return;
    }
    let projects = recent.projects.iter().take(MOST_PROJECTS).map(|path| (path, Icon::Folder, color::ACCENT_LIGHT));
    let files = recent.files.iter().filter(|path| !recent.projects.contains(path));
    ScrollArea::vertical().min_scrolled_height(0.0).show(ui, |ui| {
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (path, icon, ink) in projects.chain(files.map(|path| (path, Icon::FileClock, color::TEXT_WEAK))) {
                let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
                let folder = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
                let aside = if Some(path.as_path()) == project { "open now" } else { &folder };
                let row = ui.add(ListRow::new(&name).icon(icon, ink).trailing(aside));
                if row.on_hover_text(path.display().to_string()).clicked() {
                    cx.emit(Command::Open(path.clone()));
                }
            }
        });
    });
}
