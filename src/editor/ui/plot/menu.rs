//! The menu that copies or saves a plot. It only leaves an order: the shell fills it once the frame is painted, so that the
//! picture holds the marks that the plot's owner adds.

use eframe::egui::epaint::ClippedShape;
use eframe::egui::{Context, Id, LayerId, Popup, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::editor::ui::button::focus_ring;
use crate::editor::ui::{Icon, color, menu_item, paint_icon};

/// The menu's button takes this much of a plot's top right corner.
pub(super) const BUTTON: Vec2 = vec2(20.0, 18.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlotFormat {
    Png,
    Svg,
    Csv,
}

impl PlotFormat {
    const ALL: [Self; 3] = [Self::Png, Self::Svg, Self::Csv];

    pub fn name(self) -> &'static str {
        ["PNG", "SVG", "CSV"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlotDestination {
    Clipboard,
    File,
}

#[derive(Clone)]
pub struct PlotOrder {
    pub format: PlotFormat,
    pub destination: PlotDestination,
    pub title: String,
    /// The headings come first.
    pub rows: Vec<Vec<String>>,
    pub rect: Rect,
    layer: LayerId,
    first_shape: usize,
    pane_clip: Rect,
}

impl PlotOrder {
    fn id() -> Id {
        Id::unique("plot order")
    }

    /// The order that was left in this frame, if any.
    pub fn take(context: &Context) -> Option<Self> {
        context.data_mut(|data| data.remove_temp::<Option<Self>>(Self::id())).flatten()
    }

    /// All that this frame has painted on the plot, the parts that are scrolled out of its pane included.
    pub fn shapes(&self, context: &Context) -> Vec<ClippedShape> {
        let painted: Vec<ClippedShape> = context.graphics(|layers| {
            let entries = layers.get(self.layer).into_iter().flat_map(|list| list.all_entries());
            entries.skip(self.first_shape).cloned().collect()
        });
        let is_own = |painted: &ClippedShape| {
            self.pane_clip.expand(0.5).contains_rect(painted.clip_rect)
                && self.rect.intersects(painted.shape.visual_bounding_rect())
        };
        let unscrolled = |mut painted: ClippedShape| {
            let clip_rect = &mut painted.clip_rect;
            for axis in 0..2 {
                if clip_rect.min[axis] <= self.pane_clip.min[axis] {
                    clip_rect.min[axis] = self.rect.min[axis];
                }
                if clip_rect.max[axis] >= self.pane_clip.max[axis] {
                    clip_rect.max[axis] = self.rect.max[axis];
                }
            }
            painted
        };
        painted.into_iter().filter(is_own).map(unscrolled).collect()
    }
}

/// Offers to copy or save whatever is painted inside `whole` after this call. `rows` gives its figures, headings first.
/// Returns whether this frame's picture is taken.
pub fn plot_menu(ui: &Ui, whole: Rect, title: &str, rows: impl FnOnce() -> Vec<Vec<String>>) -> bool {
    let corner = Rect::from_min_size(whole.right_top() - vec2(BUTTON.x, 0.0), BUTTON);
    let button = ui.interact(corner, ui.make_persistent_id(("plot menu", title)), Sense::click());
    button.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), format!("Copy or save: {title}")));
    let ink = match (button.hovered(), ui.rect_contains_pointer(whole)) {
        (true, _) => color::TEXT_STRONG,
        (false, true) => color::TEXT_WEAK,
        (false, false) => color::TEXT_FAINT,
    };
    paint_icon(ui.painter(), corner.center(), Icon::Download, 13.0, ink);
    focus_ring(ui, &button);
    let button = button.on_hover_text("Copy or save this plot");
    let chosen = Popup::menu(&button).accessible_name("Copy or save").show(entries).and_then(|menu| menu.inner);
    if let Some((destination, format)) = chosen {
        let (layer, pane_clip) = (ui.layer_id(), ui.clip_rect());
        let first_shape = ui.ctx().graphics_mut(|layers| layers.entry(layer).next_idx().0);
        let (title, rows) = (title.to_owned(), rows());
        let order = PlotOrder { format, destination, title, rows, rect: whole, layer, first_shape, pane_clip };
        ui.data_mut(|data| data.insert_temp(PlotOrder::id(), Some(order)));
    }
    chosen.is_some()
}

fn entries(ui: &mut Ui) -> Option<(PlotDestination, PlotFormat)> {
    let mut chosen = None;
    for format in PlotFormat::ALL {
        if menu_item(ui, Some(Icon::Copy), &format!("Copy as {}", format.name()), "").clicked() {
            chosen = Some((PlotDestination::Clipboard, format));
        }
    }
    ui.separator();
    for format in PlotFormat::ALL {
        if menu_item(ui, Some(Icon::Download), &format!("Save as {}…", format.name()), "").clicked() {
            chosen = Some((PlotDestination::File, format));
        }
    }
    chosen
}
