//! Points of a plot that the user can drag, add and remove.

use eframe::egui::emath::smart_aim::best_in_range_f64;
use eframe::egui::{Align2, CursorIcon, Key, Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo};

use super::mapping::Mapping;
use crate::editor::ui::{color, font};

/// What the user did. The owner of the points applies it, and keeps them in order and in range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandleEdit {
    /// Sent on each frame of a drag. `to` is rounded to the simplest figure within a pixel.
    Move {
        index: usize,
        to: [f64; 2],
    },
    Add {
        at: [f64; 2],
    },
    Remove {
        index: usize,
    },
}

#[derive(Clone, Debug)]
#[must_use]
pub struct Handles {
    pub(super) points: Vec<[f64; 2]>,
    growable: bool,
    numbered: bool,
}

impl Handles {
    pub fn new(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { points: points.into_iter().collect(), growable: true, numbered: false }
    }

    /// The points move, but none is added or removed.
    pub fn fixed_count(self) -> Self {
        Self { growable: false, ..self }
    }

    /// Writes 1, 2, 3 beside the points, where there is room.
    pub fn numbered(self) -> Self {
        Self { numbered: true, ..self }
    }

    pub(super) fn instructions(&self) -> &'static str {
        if self.growable { "Drag a point · double-click adds · right-click removes" } else { "Drag a point" }
    }

    /// The direction, square to the path through the points, in which a point's number stands clear of it.
    fn beside(&self, index: usize, mapping: &Mapping) -> Vec2 {
        let [before, after] = [index.saturating_sub(1), (index + 1).min(self.points.len() - 1)]
            .map(|index| mapping.to_screen(self.points[index]));
        let across = (after - before).normalized().rot90();
        if across == Vec2::ZERO {
            Vec2::X
        } else if across.x - across.y < 0.0 {
            -across
        } else {
            across
        }
    }

    /// A number that would touch a point, or one of the numbers in `taken`, is left out.
    fn paint_number(&self, ui: &Ui, index: usize, mapping: &Mapping, taken: &mut Vec<Rect>) {
        let at = mapping.to_screen(self.points[index]) + self.beside(index, mapping) * 13.0;
        let place = Rect::from_center_size(at, Vec2::new(if index < 9 { 9.0 } else { 16.0 }, 12.0));
        let covers = |point: &[f64; 2]| place.expand(2.0).contains(mapping.to_screen(*point));
        if !taken.iter().any(|other| other.intersects(place)) && !self.points.iter().any(covers) {
            ui.painter().text(at, Align2::CENTER_CENTER, index + 1, font::small_figure(), color::TEXT_WEAK);
            taken.push(place);
        }
    }

    /// Returns the edit, and the index of the point that is hovered or held.
    pub(super) fn show(&self, ui: &Ui, plot: &Response, mapping: &Mapping) -> (Option<HandleEdit>, Option<usize>) {
        let (mut edit, mut active) = (None, None);
        let mut numbers: Vec<Rect> = Vec::new();
        for (index, &point) in self.points.iter().enumerate() {
            let center = mapping.to_screen(point);
            let id = plot.id.with(("handle", index));
            if !mapping.frame().expand(2.0).contains(center) && !ui.ctx().is_being_dragged(id) {
                continue;
            }
            let response = ui.interact(Rect::from_center_size(center, Vec2::splat(13.0)), id, Sense::click_and_drag());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), format!("Point {}", index + 1)));
            let lit = response.hovered() || response.dragged() || response.has_focus();
            let deleted = lit && ui.input(|input| input.key_pressed(Key::Delete));
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO) {
                edit = Some(HandleEdit::Move { index, to: simplest(mapping, pointer) });
            } else if self.growable && (response.secondary_clicked() || deleted) {
                edit = Some(HandleEdit::Remove { index });
            }
            let fill = if lit { color::TEXT_STRONG } else { color::PANEL };
            ui.painter().circle(center, if lit { 5.5 } else { 4.0 }, fill, (2.0, color::ACCENT_LIGHT));
            if self.numbered {
                self.paint_number(ui, index, mapping, &mut numbers);
            }
            if lit {
                active = Some(index);
                response.on_hover_and_drag_cursor(CursorIcon::Move);
            }
        }
        if let Some(pointer) = plot.interact_pointer_pos().filter(|_| self.growable && plot.double_clicked()) {
            edit = Some(HandleEdit::Add { at: simplest(mapping, pointer) });
        }
        (edit, active)
    }
}

fn simplest(mapping: &Mapping, pointer: Pos2) -> [f64; 2] {
    let pointer = mapping.frame().clamp(pointer);
    let (a, b) = (mapping.to_value(pointer - Vec2::splat(0.75)), mapping.to_value(pointer + Vec2::splat(0.75)));
    [0, 1].map(|axis| best_in_range_f64(a[axis], b[axis]))
}
