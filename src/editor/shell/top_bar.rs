//! The top bar: menus, workspace tabs, the scenario picker and the transport.

use eframe::egui::containers::menu::MenuBar;
use eframe::egui::{self, Align, Layout, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};

use super::Editor;
use super::workspaces::{Menu, MenuCommand};
use crate::editor::live_game::SPEEDS;
use crate::editor::ui::{self, Button, Icon, color, font, space};
use crate::editor::workspace::{Command, MenuEntry, Tab};

/// An icon, and the gap before its name.
const TAB_ICON: f32 = space::ICON + 6.0;

/// The start page's tab is its icon alone.
const START_WIDTH: f32 = 32.0;

#[derive(Clone, Copy)]
struct TabFace {
    width: f32,
    icon: bool,
    name: bool,
}

impl Editor {
    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        let bar = ui.max_rect();
        let row = egui::Rect::from_center_size(bar.center(), vec2(bar.width(), space::CONTROL));
        let mut part = |salt: &str, layout| ui.new_child(UiBuilder::new().id_salt(salt).max_rect(row).layout(layout));
        let mut left = part("menus", Layout::left_to_right(Align::Center));
        let mut right = part("transport", Layout::right_to_left(Align::Center));
        let menus_end = self.menu_bar(&mut left);
        self.transport(&mut right);

        let free = menus_end + space::GAP..=right.min_rect().left() - space::GAP;
        let faces = self.tab_faces(ui, free.end() - free.start());
        let all: f32 = faces.iter().map(|face| face.width).sum();
        let mut left = (bar.center().x - all / 2.0).min(free.end() - all).max(*free.start()).round();
        let mut tabs: Vec<_> = Tab::ALL.into_iter().zip(faces).collect();
        tabs.sort_by_key(|(tab, _)| *tab != Tab::Start);
        for (tab, face) in tabs {
            let rect = egui::Rect::from_min_size(pos2(left, bar.center().y - 14.0), vec2(face.width - 2.0, 28.0));
            self.workspace_tab(ui, tab, rect, face);
            left += face.width;
        }
    }

    /// Short of room the padding shrinks, then the icons go, and last all but the shown tab trade their name for their icon.
    fn tab_faces(&self, ui: &Ui, room: f32) -> [TabFace; Tab::ALL.len()] {
        let name = |tab: Tab| ui::width_of(ui, tab.name(), font::strong());
        let names: f32 = Tab::ALL.into_iter().filter(|tab| *tab != Tab::Start).map(name).sum();
        let spare = ((room - START_WIDTH - names) / (Tab::ALL.len() - 1) as f32).floor();
        let icon = spare >= TAB_ICON + 2.0 * space::GAP;
        let around = spare.min(if icon { TAB_ICON } else { 0.0 } + 2.0 * space::PAD + 2.0);
        Tab::ALL.map(|tab| match spare >= space::PAD {
            _ if tab == Tab::Start => TabFace { width: START_WIDTH, icon: true, name: false },
            true => TabFace { width: name(tab) + around, icon, name: true },
            false if tab == self.tab => TabFace { width: name(tab) + 2.0 * space::GAP, icon: false, name: true },
            false => TabFace { width: 26.0, icon: true, name: false },
        })
    }

    /// Returns where the menus end.
    fn menu_bar(&mut self, ui: &mut Ui) -> f32 {
        let shown = MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = space::GAP;
            ui.add_space(space::TIGHT);
            ui.label(ui::icon(Icon::Crosshair).size(17.0).color(color::ACCENT_LIGHT));
            ui.add_space(6.0);
            ui.label(RichText::new("Hitlab").font(font::semibold(14.0)).color(color::TEXT_STRONG));
            ui.add_space(space::PAD);
            for menu in self.menus() {
                ui.add_enabled_ui(!menu.entries.is_empty(), |ui| {
                    ui.menu_button(menu.title, |ui| self.menu(ui, menu.entries, menu.title == "File"));
                });
            }
            ui.cursor().left()
        });
        shown.inner
    }

    fn menu(&mut self, ui: &mut Ui, entries: Vec<MenuEntry<MenuCommand>>, mut with_recent: bool) {
        ui.set_min_width(220.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        for entry in entries {
            if entry.starts_group {
                if std::mem::take(&mut with_recent) {
                    self.recent_menu(ui);
                }
                ui.add(egui::Separator::default().spacing(9.0));
            }
            let keys = entry.keys_text(ui.ctx());
            if ui.add_enabled_ui(entry.enabled, |ui| ui::menu_item(ui, entry.icon, &entry.label, &keys)).inner.clicked()
            {
                self.choose(entry.command);
            }
        }
    }

    fn recent_menu(&mut self, ui: &mut Ui) {
        let recent = Menu::of_editor("Open recent", self.recent_entries());
        ui.add_enabled_ui(!recent.entries.is_empty(), |ui| {
            ui.spacing_mut().icon_spacing = space::GAP;
            ui.spacing_mut().interact_size.y = space::ROW;
            let title = (ui::icon(Icon::FileClock).color(color::TEXT_WEAK), recent.title);
            ui.menu_button(title, |ui| self.menu(ui, recent.entries, false));
        });
    }

    fn workspace_tab(&mut self, ui: &Ui, tab: Tab, rect: egui::Rect, face: TabFace) {
        let response = ui.interact(rect, ui.make_persistent_id(tab.name()), Sense::click());
        let (shown, painter) = (tab == self.tab, ui.painter());
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, shown, format!("{} workspace", tab.name())));
        let lit = response.hovered() || response.has_focus();
        if shown || lit {
            painter.rect_filled(rect, space::CARD_RADIUS, if shown { color::FIELD } else { color::HEADER });
        }
        let ink = if shown || lit { color::TEXT_STRONG } else { color::TEXT_WEAK };
        let name = painter.layout_no_wrap(tab.name().to_owned(), font::strong(), ink);
        let indent = if face.icon { TAB_ICON } else { 0.0 };
        let left = rect.center().x - if face.name { indent + name.size().x } else { space::ICON } / 2.0;
        if face.icon {
            let tint = if shown { color::ACCENT_LIGHT } else { ink };
            ui::paint_icon(painter, pos2(left + 7.0, rect.center().y), tab.icon(), space::ICON, tint);
        }
        if face.name {
            painter.galley(pos2(left + indent, rect.center().y - name.size().y / 2.0), name, ink);
        }
        let unsaved = self.unsaved_in(tab);
        if !unsaved.is_empty() {
            painter.circle_filled(rect.right_top() + vec2(-5.0, 6.0), 2.5, color::ACCENT_LIGHT);
        }
        if response.clicked() {
            self.emit(Command::GoTo(tab));
        }
        response.on_hover_ui(|ui| {
            let keys = if tab == Tab::Start { String::new() } else { format!(" (Ctrl+{})", tab as usize + 1) };
            ui.label(ui::strong(format!("{}{keys}", tab.name())));
            ui.label(tab.purpose());
            if !unsaved.is_empty() {
                ui::hint(ui, format!("Unsaved: {}", unsaved.join(", ")));
            }
        });
    }

    /// Laid out from the right.
    fn transport(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = space::TIGHT;
        let mut commands = Vec::new();
        let (game, scenarios) = (&self.session.game, &self.session.libraries.scenarios);
        let mut on_click = |response: egui::Response, command| commands.extend(response.clicked().then_some(command));
        on_click(ui::icon_button(ui, Icon::Search, "Command palette (Ctrl+P)"), Command::ShowPalette);
        ui.add_space(space::GAP);
        if !self.tab.shows_game() {
            ui.disable();
        }
        // Others share the time of an online game.
        ui.add_enabled_ui(!game.is_online(), |ui| {
            ui::dropdown(ui, "Speed", &format!("{}×", game.speed()), |ui| {
                for speed in SPEEDS {
                    let tick = (speed == game.speed()).then_some(Icon::Check);
                    on_click(ui::menu_item(ui, tick, &format!("{speed}×"), ""), Command::Speed(speed));
                }
            });
            on_click(ui::icon_button(ui, Icon::StepForward, "Step one tick (.)"), Command::Step(1));
            let (icon, name) =
                if game.is_paused() { (Icon::Play, "Resume (Space)") } else { (Icon::Pause, "Pause (Space)") };
            on_click(ui.add(Button::icon_only(icon, name).selected(game.is_paused())), Command::TogglePause);
            on_click(ui::icon_button(ui, Icon::RefreshCw, "Restart the duel (Ctrl+R)"), Command::Restart);
        });
        ui.add_space(space::GAP);
        let selected = scenarios.selected();
        ui.allocate_ui_with_layout(vec2(190.0, space::CONTROL), *ui.layout(), |ui| {
            ui::dropdown(ui, "Scenario", &scenarios.value().name, |ui| {
                for (heading, is_match) in [("Duels", false), ("Matches", true)] {
                    ui.add_space(space::TIGHT);
                    ui.label(ui::strong(heading));
                    ui.add_space(space::TIGHT);
                    let documents = scenarios.documents().iter();
                    for document in
                        documents.filter(|it| it.value().is_some_and(|it| it.match_rules.is_some()) == is_match)
                    {
                        let tick = (document.id() == selected.id()).then_some(Icon::Check);
                        let title = document.value().map_or(document.name(), |scenario| &scenario.name);
                        let item = ui::menu_item(ui, tick, title, document.name());
                        on_click(item, Command::Select(Tab::Range, document.id()));
                    }
                }
            });
        });
        self.services.commands.append(&mut commands);
    }
}
