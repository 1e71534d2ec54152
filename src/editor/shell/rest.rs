//! Panes that nobody is working in are laid out ten times a second, and painted from a kept picture in between. The
//! frames of a running game then go to its viewports.

use std::sync::Arc;

use eframe::egui::epaint::{ClippedShape, Tessellator};
use eframe::egui::layers::ShapeIdx;
use eframe::egui::{self, Event, IdMap, LayerId, Mesh, Order, Rect, Shape, TextureId, Ui, WidgetRect};

use super::notices::Notices;
use crate::editor::ui::{Galleys, is_dragging_a_number};

const REST_S: f64 = 0.1;
/// During a drag the other panes take turns, so that their answers follow it.
const REST_IN_A_DRAG_S: f64 = 0.05;
/// The pane whose number is dragged skips frames only on a screen of more than 60 Hz.
const REST_UNDER_A_DRAG_S: f64 = 0.015;
/// Past this a pane does not wait for its turn.
const LONGEST_REST_S: f64 = 0.2;
/// A pointer this near a pane wakes it.
const NEAR: f32 = 8.0;

#[derive(Default)]
pub struct RestingPanes {
    pictures: IdMap<PaneSnapshot>,
    /// Of the pictures' text.
    epoch: u64,
    is_calm: bool,
    /// One pane is laid out in a frame, so that no frame pays for them all.
    turn_is_taken: bool,
}

struct PaneSnapshot {
    rect: Rect,
    taken_s: f64,
    shapes: Vec<ClippedShape>,
    /// A press is matched against the last frame's widgets, and a finger lands with no hover before it.
    widgets: Vec<WidgetRect>,
}

impl RestingPanes {
    /// Without a running game no frame might follow, and a kept picture would stay.
    pub fn begin_frame(&mut self, ui: &Ui, game_runs: bool) {
        let epoch = std::mem::replace(&mut self.epoch, Galleys::epoch(ui.ctx()));
        let has_screen_reader = ui.ctx().accesskit_node_builder(ui.unique_id(), |_| ()).is_some();
        (self.is_calm, self.turn_is_taken) = (game_runs && !has_screen_reader && !is_in_use(ui.ctx()), false);
        if !self.is_calm || epoch != self.epoch {
            self.pictures.clear();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, pane: impl FnOnce(&mut Ui)) {
        let (id, rect) = (ui.unique_id(), ui.max_rect());
        let (now_s, pointer) = ui.input(|input| (input.time, input.pointer.hover_pos()));
        let grabbed = ui.input(|input| input.pointer.press_origin());
        let is_near = pointer.into_iter().chain(grabbed).any(|pointer| rect.expand(NEAR).contains(pointer));
        if !self.is_calm || is_near && !is_dragging_a_number(ui.ctx()) {
            self.pictures.remove(&id);
            return pane(ui);
        }
        let rest_s = match (self.turn_is_taken, grabbed) {
            _ if is_near => REST_UNDER_A_DRAG_S,
            (true, _) => LONGEST_REST_S,
            (false, Some(_)) => REST_IN_A_DRAG_S,
            (false, None) => REST_S,
        };
        match self.pictures.get(&id).filter(|kept| kept.rect == rect && now_s - kept.taken_s < rest_s) {
            Some(kept) => {
                kept.paint(ui);
                kept.widgets.iter().for_each(|widget| _ = ui.interact(widget.interact_rect, widget.id, widget.sense));
            }
            None => {
                let picture = PaneSnapshot::take(ui, now_s, pane);
                picture.paint(ui);
                self.pictures.insert(id, picture);
                self.turn_is_taken = true;
            }
        }
    }
}

/// Whether the user does anything that a pane away from the pointer may have to answer.
fn is_in_use(context: &egui::Context) -> bool {
    let only_moves = |event: &Event| matches!(event, Event::PointerMoved(_) | Event::MouseMoved(_));
    // A menu or a tooltip may belong to any pane.
    let is_overlay = |layer: &LayerId| layer.order != Order::Background && *layer != Notices::layer();
    let has_overlay = |memory: &egui::Memory| memory.areas().visible_layer_ids().iter().any(is_overlay);
    let dragged = context.dragged_id();
    context.input(|input| !input.events.iter().all(only_moves))
        || context.memory(|memory| memory.focused().is_some_and(|id| Some(id) != dragged) || has_overlay(memory))
}

impl PaneSnapshot {
    /// What `pane` paints goes into the picture, and not to the screen.
    fn take(ui: &mut Ui, taken_s: f64, pane: impl FnOnce(&mut Ui)) -> Self {
        let (context, layer, rect) = (ui.ctx().clone(), ui.layer_id(), ui.max_rect());
        let first_shape = context.graphics_mut(|layers| layers.entry(layer).next_idx().0);
        let first_widget = context.viewport(|viewport| viewport.this_pass.widgets.get_layer(layer).count());
        pane(ui);
        let mut shapes = Vec::new();
        context.graphics_mut(|layers| {
            let list = layers.entry(layer);
            for index in first_shape..list.next_idx().0 {
                list.mutate_shape(ShapeIdx(index), |painted| {
                    shapes.push(ClippedShape { shape: std::mem::replace(&mut painted.shape, Shape::Noop), ..*painted });
                });
            }
        });
        let widgets = context.viewport(|viewport| {
            let own = viewport.this_pass.widgets.get_layer(layer).skip(first_widget);
            own.filter(|widget| widget.enabled && widget.sense.interactive() && widget.interact_rect.is_positive())
                .copied()
                .collect()
        });
        Self { rect, taken_s, shapes: tessellated(&context, shapes), widgets }
    }

    fn paint(&self, ui: &Ui) {
        ui.ctx().graphics_mut(|layers| {
            let list = layers.entry(ui.layer_id());
            self.shapes.iter().for_each(|kept| _ = list.add(kept.clip_rect, kept.shape.clone()));
        });
    }
}

/// Turns each run of plain shapes into one mesh. Text stays text: its place in the glyph atlas moves as that grows.
fn tessellated(context: &egui::Context, shapes: Vec<ClippedShape>) -> Vec<ClippedShape> {
    let options = context.tessellation_options(|options| *options);
    let mut tessellator = Tessellator::new(context.pixels_per_point(), options, [1, 1], Vec::new());
    let (mut kept, mut run) = (Vec::new(), ClippedMesh::default());
    for painted in
        shapes.into_iter().filter(|painted| painted.clip_rect.intersects(painted.shape.visual_bounding_rect()))
    {
        let is_plain = !matches!(painted.shape, Shape::Text(_) | Shape::Vec(_) | Shape::Callback(_))
            && painted.shape.texture_id() == TextureId::default();
        if !is_plain || run.clip_rect != Some(painted.clip_rect) {
            kept.extend(std::mem::take(&mut run).finish());
        }
        if is_plain {
            run.clip_rect = Some(painted.clip_rect);
            tessellator.tessellate_shape(painted.shape, &mut run.mesh);
        } else {
            kept.push(painted);
        }
    }
    kept.extend(run.finish());
    kept
}

#[derive(Default)]
struct ClippedMesh {
    clip_rect: Option<Rect>,
    mesh: Mesh,
}

impl ClippedMesh {
    fn finish(self) -> Option<ClippedShape> {
        Some(ClippedShape::new(self.clip_rect?, Shape::Mesh(Arc::new(self.mesh))))
    }
}
