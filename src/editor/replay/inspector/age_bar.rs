//! A bar that splits a shot's age into its parts, against the rewind cap.

use eframe::egui::{Align, Color32, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use hitlab_sim::judge::Age;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::time::Span;

use crate::editor::ui::{self, color, font, space};

const LABEL_HEIGHT: f32 = 18.0;
const BAR_HEIGHT: f32 = 16.0;

pub fn show(ui: &mut Ui, shot: &ShotRecord) {
    let Some(age) = shot.age() else {
        let missing = if shot.judged.is_none() { "server's" } else { "shooter's" };
        ui::hint(ui, format!("Splitting the shot's age takes the {missing} record of it."));
        return;
    };
    let parts = [
        ("Downlink", age.downlink, "The snapshot's way from its tick until the shooter has read it."),
        ("Interpolation", age.interpolation, "How far behind the arriving snapshots the shooter draws."),
        ("Frame", age.frame, "From the shot's exact time to the frame that sent it."),
        (
            "Uplink",
            age.uplink,
            "The shot's wait for a packet and its way to the server, with any repeats after a loss.",
        ),
        ("Server wait", age.server_wait, "From its arrival to its judgment."),
    ];
    bar(ui, &age, parts.map(|(_, span, _)| span));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(space::GAP + 2.0, 0.0);
        ui.spacing_mut().interact_size.y = LABEL_HEIGHT;
        for (index, (name, span, help)) in parts.into_iter().enumerate() {
            ui::swatch(ui, part_color(index), &format!("{name} {:.0} ms", span.ms())).on_hover_text(help);
        }
    });
    ui.add_space(space::TIGHT);
}

/// Series colors that cannot be taken for the three poses'.
fn part_color(index: usize) -> Color32 {
    ui::series([0, 2, 7, 3, 6][index]).color
}

fn bar(ui: &mut Ui, age: &Age, parts: [Span; 5]) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), LABEL_HEIGHT + BAR_HEIGHT + 5.0), Sense::hover());
    let (total, cap) = (format!("Age {:.0} ms", age.total.ms()), format!("cap {:.0} ms", age.cap.ms()));
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{total}, {cap}")));
    let painter = ui.painter();
    let labels = rect.with_max_y(rect.top() + LABEL_HEIGHT);
    let track = Rect::from_min_size(labels.left_bottom() + vec2(0.0, 2.0), vec2(rect.width(), BAR_HEIGHT));
    let whole = age.total.max(age.cap).ms().max(1.0) * 1.02;
    let x = |span: Span| track.left() + (span.ms() / whole).max(0.0) as f32 * track.width();
    painter.rect_filled(track, 2.0, color::FIELD);
    let mut reached = Span::ZERO;
    for (index, part) in parts.into_iter().enumerate() {
        painter.rect_filled(track.with_min_x(x(reached)).with_max_x(x(reached + part)), 0.0, part_color(index));
        reached += part;
    }
    let over = age.total > age.cap;
    if over {
        let excess = track.with_min_x(x(age.cap)).with_max_x(x(age.total));
        painter.rect_filled(excess, 0.0, color::PANEL.gamma_multiply(0.55));
        painter.rect_filled(excess.with_min_y(track.bottom() - 3.0), 0.0, color::BAD);
    }
    let ink = if over { color::BAD } else { color::TEXT };
    painter.vline(x(age.cap), track.y_range().expand(3.0), (2.0, if over { color::BAD } else { color::TEXT_STRONG }));
    let (title, _) = ui::paint_text(painter, labels, Align::Min, &total, font::strong(), color::TEXT);
    // The cap's label ends over its line, unless the title is in the way.
    let right = (x(age.cap) + 30.0).max(title.right() + 84.0).min(labels.right());
    ui::paint_text(
        painter,
        labels.with_min_x(title.right()).with_max_x(right),
        Align::Max,
        &cap,
        font::small_figure(),
        ink,
    );
}
