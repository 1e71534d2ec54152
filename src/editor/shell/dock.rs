//! Docked panes: drag a divider to resize, drag a tab to move its pane, and double-click a tab to maximize it.

use eframe::egui::{
    self, Align, CursorIcon, Id, Pos2, Rangef, Rect, Role, Sense, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};

use super::rest::RestingPanes;
use crate::editor::session::Session;
use crate::editor::ui::{self, Icon, color, font, space};
use crate::editor::workspace::{Context, DockLayout, DropSide, Pane, Workspace};

const TITLE_BAR: f32 = 26.0;
const DIVIDER: f32 = 1.0;
const SMALLEST_PANE: f32 = 64.0;

pub struct Dock {
    id: Id,
    pub layout: DockLayout,
    /// A pane whose group fills the dock for now.
    pub maximized: Option<String>,
}

/// One frame's walk over the tree.
struct Walk<'a, 'cx, W> {
    id: Id,
    workspace: &'a mut W,
    session: &'a mut Session,
    cx: &'a mut Context<'cx>,
    maximized: &'a mut Option<String>,
    resting: &'a mut RestingPanes,
    /// The pane whose tab is held, and whether it was just let go.
    dragged: Option<(String, bool)>,
    groups: Vec<(Rect, Vec<String>)>,
}

impl Dock {
    pub fn new(name: &str, layout: DockLayout) -> Self {
        Self { id: Id::unique(("dock", name)), layout, maximized: None }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        resting: &mut RestingPanes,
        workspace: &mut impl Workspace,
        session: &mut Session,
        cx: &mut Context,
    ) {
        let rect = ui.max_rect();
        let alone = self.maximized.clone().or_else(|| workspace.spotlight(session).map(|pane| pane.title().to_owned()));
        let maximized = &mut self.maximized;
        let mut walk =
            Walk { id: self.id, workspace, session, cx, maximized, resting, dragged: None, groups: Vec::new() };
        match alone.and_then(|title| self.layout.group_of(&title)) {
            Some(group) => walk.node(ui, group, rect, self.id),
            None => walk.node(ui, &mut self.layout, rect, self.id),
        }
        let Some(((title, dropped), pointer)) = walk.dragged.zip(ui.ctx().pointer_latest_pos()) else { return };
        let target = walk.groups.iter().find(|(rect, _)| rect.contains(pointer));
        let Some((rect, anchor)) =
            target.and_then(|(rect, panes)| Some((*rect, panes.iter().find(|pane| **pane != title)?)))
        else {
            return;
        };
        let (side, preview) = landing(rect, pointer);
        let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Foreground, self.id));
        painter.rect(
            preview,
            space::RADIUS,
            color::ACCENT.gamma_multiply(0.25),
            (1.0, color::ACCENT),
            StrokeKind::Inside,
        );
        if dropped {
            self.layout.dock(&title, anchor, side);
        }
    }

    /// Draws one pane over all of `ui`, with no title bar.
    pub fn show_bare(
        &self,
        ui: &mut Ui,
        title: &str,
        workspace: &mut impl Workspace,
        session: &mut Session,
        cx: &mut Context,
    ) {
        let ui = &mut region(ui, self.id.with(title), ui.max_rect(), egui::Layout::default());
        workspace.pane(titled(title), ui, session, cx);
    }
}

fn titled<P: Pane>(title: &str) -> P {
    P::titled(title).expect("a layout holds only its own workspace's panes")
}

fn region(ui: &mut Ui, id: Id, rect: Rect, layout: egui::Layout) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect).layout(layout));
    child.shrink_clip_rect(rect);
    child
}

/// Tabs with captions this wide give up some padding to fit on one line of `group`, and after that take more lines.
fn tab_places(widths: &[f32], group: Rect) -> Vec<Rect> {
    let spare = (group.width() - widths.iter().sum::<f32>()) / widths.len() as f32;
    let padding = spare.floor().clamp(space::PAD, 2.0 * space::PAD);
    let mut corner = group.min;
    let place = |width: &f32| {
        let width = (width + padding).min(group.width());
        if corner.x + width > group.right() {
            corner = Pos2::new(group.left(), corner.y + TITLE_BAR);
        }
        let tab = Rect::from_min_size(corner, vec2(width, TITLE_BAR));
        corner.x += width;
        tab
    };
    widths.iter().map(place).collect()
}

fn landing(rect: Rect, pointer: Pos2) -> (DropSide, Rect) {
    let from_center = (pointer - rect.center()) / rect.size();
    let ((left, right), (top, bottom)) =
        (rect.split_left_right_at_fraction(0.5), rect.split_top_bottom_at_fraction(0.5));
    if from_center.abs().max_elem() < 0.25 || pointer.y < rect.top() + TITLE_BAR {
        (DropSide::Middle, rect)
    } else if from_center.x.abs() > from_center.y.abs() {
        if from_center.x < 0.0 { (DropSide::Left, left) } else { (DropSide::Right, right) }
    } else if from_center.y < 0.0 {
        (DropSide::Top, top)
    } else {
        (DropSide::Bottom, bottom)
    }
}

impl<W: Workspace> Walk<'_, '_, W> {
    fn node(&mut self, ui: &mut Ui, node: &mut DockLayout, rect: Rect, id: Id) {
        match node {
            DockLayout::Tabs { panes, active } => self.group(ui, panes, active, rect),
            DockLayout::Split { vertical, children } => self.split(ui, *vertical, children, rect, id),
        }
    }

    fn split(&mut self, ui: &mut Ui, vertical: bool, children: &mut [(f32, DockLayout)], rect: Rect, id: Id) {
        let along = if vertical { rect.y_range() } else { rect.x_range() };
        let slice = |range: Rangef| {
            if vertical {
                Rect::from_x_y_ranges(rect.x_range(), range)
            } else {
                Rect::from_x_y_ranges(range, rect.y_range())
            }
        };
        let scale = (along.span() + DIVIDER) / children.iter().map(|(weight, _)| weight).sum::<f32>();
        let mut edges = vec![along.min];
        for (index, (weight, child)) in children.iter_mut().enumerate() {
            let (start, end) = (edges[index], edges[index] + *weight * scale);
            let range = Rangef::new(start.round(), (end.round() - DIVIDER).max(start.round()));
            self.node(ui, child, slice(range), id.with(index));
            edges.push(end);
        }
        // After the panes, so that a divider is on top of whatever reaches a pane's edge.
        for index in 1..children.len() {
            let line = Rangef::new(edges[index].round() - DIVIDER, edges[index].round());
            let cursor = if vertical { CursorIcon::ResizeVertical } else { CursorIcon::ResizeHorizontal };
            let grip = ui.interact(slice(line.expand(2.5)), id.with(("divider", index)), Sense::DRAG);
            grip.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, "Divider"));
            let lit = grip.hovered() || grip.dragged();
            ui.painter().rect_filled(slice(line), 0.0, if lit { color::ACCENT } else { color::LINE });
            let (first, last) = (edges[index - 1], edges[index + 1]);
            if let Some(pointer) =
                grip.interact_pointer_pos().filter(|_| grip.dragged() && last - first > 2.0 * SMALLEST_PANE)
            {
                let edge = pointer[usize::from(vertical)].clamp(first + SMALLEST_PANE, last - SMALLEST_PANE);
                (children[index - 1].0, children[index].0) = ((edge - first) / scale, (last - edge) / scale);
            }
            grip.on_hover_and_drag_cursor(cursor);
        }
    }

    fn group(&mut self, ui: &mut Ui, panes: &[String], active: &mut usize, rect: Rect) {
        let widths: Vec<f32> =
            panes.iter().map(|title| ui::width_of(ui, &self.caption(title), font::strong())).collect();
        let tabs = tab_places(&widths, rect);
        let last = *tabs.last().expect("a group has a pane");
        // Controls are measured as they are drawn, so the bar is laid out for those of the frame before.
        let measured = self.id.with((&panes[*active], "width of controls"));
        let controls_width: f32 = ui.data(|data| data.get_temp(measured)).unwrap_or_default();
        let is_crowded = controls_width > 0.0 && last.right() + controls_width + space::TIGHT > rect.right();
        let bottom = last.bottom() + if is_crowded { TITLE_BAR } else { 0.0 };
        let (bar, body) = rect.split_top_bottom_at_y(bottom.min(rect.bottom()));
        ui.painter().rect_filled(bar, 0.0, color::HEADER);
        let title = &panes[*active];
        for (index, (other, tab)) in panes.iter().zip(tabs).enumerate() {
            if self.tab(ui, other, tab.intersect(bar), other == title, panes.len() > 1) {
                *active = index;
                ui.ctx().request_repaint();
            }
        }
        self.groups.push((rect, panes.to_vec()));

        let line = bar.with_min_y(bar.bottom() - TITLE_BAR).with_max_x(bar.right() - space::TIGHT);
        let mut controls =
            region(ui, self.id.with((title, "controls")), line, egui::Layout::right_to_left(Align::Center));
        controls.spacing_mut().item_spacing.x = space::TIGHT;
        if self.maximized.is_some() && ui::icon_button(&mut controls, Icon::Minimize2, "Restore the layout").clicked() {
            *self.maximized = None;
        }
        self.workspace.pane_controls(titled(title), &mut controls, self.session, self.cx);
        let width = controls.min_rect().width().ceil();
        if width != controls_width {
            ui.data_mut(|data| data.insert_temp(measured, width));
            ui.ctx().request_repaint();
        }
        let mut pane = region(ui, self.id.with(title), body, egui::Layout::default());
        if self.workspace.may_rest(titled(title)) {
            self.resting.show(&mut pane, |ui| self.workspace.pane(titled(title), ui, self.session, self.cx));
        } else {
            self.workspace.pane(titled(title), &mut pane, self.session, self.cx);
        }
    }

    fn caption(&self, title: &str) -> String {
        self.workspace.caption(titled(title), self.session).unwrap_or_else(|| title.to_owned())
    }

    /// Returns whether it was clicked.
    fn tab(&mut self, ui: &Ui, title: &str, rect: Rect, active: bool, among_others: bool) -> bool {
        let response = ui.interact(rect, self.id.with((title, "tab")), Sense::click_and_drag());
        let caption = self.caption(title);
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, active, &caption));
        if response.double_clicked() {
            *self.maximized = self.maximized.is_none().then(|| title.to_owned());
        }
        if response.dragged() || response.drag_stopped() {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            self.dragged = Some((title.to_owned(), response.drag_stopped()));
        }
        if active && among_others {
            ui.painter().rect_filled(rect, 0.0, color::PANEL);
            ui.painter().rect_filled(rect.with_max_y(rect.top() + 1.0), 0.0, color::ACCENT);
        }
        let ink = if active || response.hovered() || response.has_focus() { color::TEXT } else { color::TEXT_WEAK };
        let font = if active { font::strong() } else { font::body() };
        ui::paint_text(ui.painter(), rect.shrink2(vec2(2.0, 0.0)), Align::Center, &caption, font, ink);
        response.clicked()
    }
}
