//! Finds what is clipped, overlapping or garbled in a frame, from what egui was given to paint.

use std::collections::BTreeSet;

use eframe::egui::accesskit::Role;
use eframe::egui::{self, Event, Id, LayerId, Order, Plugin, RawInput, Rect, Shape, Ui, Vec2, WidgetRect, vec2};

use super::desk::Desk;

const SIZES: [Vec2; 2] = [vec2(1280.0, 720.0), vec2(1920.0, 1080.0)];
/// Points by which things may touch, for rounding.
const SLACK: f32 = 1.5;
/// A scroll bar stops short of its area's ends.
const BAR_MARGIN: f32 = 16.0;

#[derive(Clone)]
struct PaintedText {
    words: String,
    rect: Rect,
    clip: Rect,
    is_elided: bool,
}

#[derive(Clone)]
struct PlacedWidget {
    place: WidgetRect,
    role: Role,
    name: String,
    /// The `Ui`s that it is in, the innermost first.
    parents: Vec<Id>,
}

/// The last frame: its dialog if it has one, and else its panes.
#[derive(Clone, Default)]
struct LastFrame {
    texts: Vec<PaintedText>,
    widgets: Vec<PlacedWidget>,
    /// By axis, where scrolling reaches what is out of sight, and the `Ui` that holds that area.
    scrolling: [Vec<(Rect, Id)>; 2],
    /// What every layer painted in full, tooltips included.
    whole: Vec<String>,
}

impl Plugin for LastFrame {
    fn debug_name(&self) -> &'static str {
        "last frame"
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        let context = ui.ctx();
        let shown = context.memory(|memory| memory.top_modal_layer()).unwrap_or(LayerId::background());
        let mut layers: Vec<LayerId> = context.memory(|memory| memory.layer_ids().collect());
        layers.push(LayerId::new(Order::Tooltip, Id::unique("whole text")));
        let all = layers.into_iter().flat_map(|layer| texts_in(context, layer));
        let whole = all.filter(|text| !text.is_elided).map(|text| text.words).collect();
        *self = Self { texts: texts_in(context, shown), whole, ..Self::default() };
        context.viewport(|viewport| {
            let (rects, nodes) =
                (&viewport.this_pass.widgets, &viewport.this_pass.accesskit_state.as_ref().unwrap().nodes);
            for place in rects.get_layer(shown).filter(|place| place.visible) {
                let Some(node) = nodes.get(&place.id) else { continue };
                if node.role() == Role::ScrollBar {
                    let (bar, holder) = (place.rect.expand(BAR_MARGIN), rects.get(place.parent_id).unwrap().rect);
                    let axis = usize::from(bar.height() > bar.width());
                    let mut area = holder.union(bar);
                    (area.min[axis], area.max[axis]) = (bar.min[axis], bar.max[axis]);
                    self.scrolling[axis].push((area, place.parent_id));
                } else if !matches!(node.role(), Role::GenericContainer | Role::Unknown | Role::Splitter) {
                    let parent = |id: &Id| rects.get(*id).map(|it| it.parent_id).filter(|parent| parent != id);
                    let parents = std::iter::successors(Some(place.parent_id), parent).take(64).collect();
                    let name = node.label().or(node.value()).unwrap_or_default().to_owned();
                    self.widgets.push(PlacedWidget { place: *place, role: node.role(), name, parents });
                }
            }
        });
    }
}

fn texts_in(context: &egui::Context, layer: LayerId) -> Vec<PaintedText> {
    context.graphics(|layers| {
        let painted = layers.get(layer).into_iter().flat_map(|list| list.all_entries());
        let texts = painted.filter_map(|painted| match &painted.shape {
            Shape::Text(text) => Some(PaintedText {
                words: text.galley.text().to_owned(),
                rect: text.visual_bounding_rect(),
                clip: painted.clip_rect,
                is_elided: text.galley.elided,
            }),
            _ => None,
        });
        let shown = texts.filter(|text| text.rect.is_positive() && text.rect.intersects(text.clip));
        // These words stand for the 3D picture, which labels are meant to be over.
        shown.filter(|text| text.words != "No graphics adapter").collect()
    })
}

/// The axes along which `rect` reaches out of `clip`.
fn overflows(rect: Rect, clip: Rect) -> impl Iterator<Item = usize> {
    (0..2).filter(move |&axis| rect.min[axis] < clip.min[axis] - SLACK || rect.max[axis] > clip.max[axis] + SLACK)
}

fn overlap(one: Rect, other: Rect) -> bool {
    one.intersect(other).size().min_elem() > SLACK
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(move |(index, one)| items[..index].iter().map(move |other| (one, other)))
}

/// Such as `1 snapshots`.
fn has_a_plural_after_one(words: &str) -> bool {
    let words: Vec<&str> = words.split([' ', '\n']).map(|word| word.trim_end_matches([',', '.'])).collect();
    let is_plural = |word: &str| word.len() > 3 && word.ends_with('s') && !word.ends_with("ss");
    words
        .windows(2)
        .any(|pair| pair[0] == "1" && is_plural(pair[1]) && pair[1].bytes().all(|it| it.is_ascii_lowercase()))
}

impl LastFrame {
    fn is_typed(&self, text: &PaintedText) -> bool {
        let mut fields = self.widgets.iter().filter(|it| matches!(it.role, Role::TextInput | Role::MultilineTextInput));
        fields.any(|field| field.place.rect.contains(text.rect.intersect(text.clip).center()))
    }

    fn text_faults(&self) -> Vec<String> {
        let texts: Vec<&PaintedText> = self.texts.iter().filter(|text| !self.is_typed(text)).collect();
        let mut faults = Vec::new();
        for PaintedText { words, rect, clip, .. } in &texts {
            let scrolls = |axis: usize| {
                self.scrolling[axis].iter().any(|(area, _)| area.contains(rect.intersect(*clip).center()))
            };
            if overflows(*rect, *clip).any(|axis| !scrolls(axis)) {
                faults.push(format!("{words:?} at {rect} is cut off by {clip}"));
            }
            if words.matches('`').count() > 1 || has_a_plural_after_one(words) {
                faults.push(format!("{words:?} is garbled"));
            }
        }
        // A text with a shadow is painted more than once.
        let crossing = pairs(&texts).filter(|(one, other)| {
            one.words != other.words && overlap(one.rect.intersect(one.clip), other.rect.intersect(other.clip))
        });
        faults
            .extend(crossing.map(|(one, other)| format!("{:?} is over {:?} at {}", one.words, other.words, one.rect)));
        faults
    }

    fn widget_faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for PlacedWidget { place, name, parents, .. } in &self.widgets {
            let scrolls = |axis: usize| self.scrolling[axis].iter().any(|(_, holder)| parents.contains(holder));
            // Spacing may reach past a pane's edge by this much, and hide nothing.
            let inside = place.rect.shrink2((place.rect.size() / 2.0).min(Vec2::splat(2.0)));
            if overflows(inside, place.interact_rect).any(|axis| !scrolls(axis)) {
                faults.push(format!("the widget {name:?} at {} is out of reach", place.rect));
            }
        }
        // Handles on a plot or a canvas stand where the thing that they move is.
        let canvases: Vec<Rect> =
            self.widgets.iter().filter(|it| it.role == Role::Canvas).map(|it| it.place.rect).collect();
        let is_handle = |it: &PlacedWidget| {
            let is_placed = it.name.starts_with("Point ") || canvases.iter().any(|on| on.intersects(it.place.rect));
            it.place.sense.senses_drag() && is_placed
        };
        let controls: Vec<&PlacedWidget> = self
            .widgets
            .iter()
            .filter(|it| it.place.sense.interactive() && it.role != Role::Label && !is_handle(it))
            .collect();
        let crossing = pairs(&controls).filter(|(one, other)| {
            let [one, other] = [one, other].map(|it| it.place.interact_rect);
            // One that lies within another is a part of it.
            overlap(one.shrink(0.5), other)
                && !one.expand(SLACK).contains_rect(other)
                && !other.expand(SLACK).contains_rect(one)
        });
        faults.extend(
            crossing.map(|(one, other)| {
                format!("the control {:?} is over {:?} at {}", one.name, other.name, one.place.rect)
            }),
        );
        faults
    }
}

impl<S: 'static> Desk<S> {
    fn last_frame(&mut self) -> LastFrame {
        self.context.plugin_or_default::<LastFrame>().lock().clone()
    }

    /// What is wrong with what is shown, at the window's size of now.
    pub fn untidy(&mut self) -> BTreeSet<String> {
        self.context.add_plugin(LastFrame::default());
        self.context.all_styles_mut(|style| (style.animation_time, style.interaction.tooltip_delay) = (0.0, 0.0));
        self.send([Event::PointerGone]);
        let frame = self.last_frame();
        assert!(!frame.texts.is_empty() && !frame.widgets.is_empty(), "nothing is shown");
        let mut faults: BTreeSet<String> = frame.text_faults().into_iter().chain(frame.widget_faults()).collect();
        // The rows of a list are drawn alike, so one speaks for all that start where it does.
        let mut columns = BTreeSet::new();
        let elided = frame.texts.iter().filter(|text| text.is_elided && text.clip.contains_rect(text.rect));
        for text in elided.filter(|text| columns.insert(text.rect.left() as i32)) {
            self.frame(RawInput { events: vec![Event::PointerMoved(text.rect.center())], ..RawInput::default() });
            // A tooltip waits for the pointer to rest.
            let is_revealed = (0..12).any(|_| {
                self.frame(RawInput::default());
                self.last_frame().whole.iter().any(|whole| whole.contains(&text.words))
            });
            if !is_revealed {
                faults.insert(format!("{:?} ends in an ellipsis, and the pointer does not show the rest", text.words));
            }
        }
        faults
    }

    /// The faults at both sizes, each named by its size and by `place`. The window is left as it was.
    pub fn untidy_at_both_sizes(&mut self, place: &str) -> Vec<String> {
        let (before, mut faults) = (self.context.content_rect().size(), Vec::new());
        for size in SIZES {
            let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, size));
            self.frame(RawInput { screen_rect, ..RawInput::default() });
            faults.extend(self.untidy().into_iter().map(|fault| format!("{place}, {} wide: {fault}", size.x)));
        }
        self.resize(before);
        faults
    }

    #[track_caller]
    pub fn assert_tidy(&mut self, place: &str) {
        let faults = self.untidy_at_both_sizes(place);
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    }
}
