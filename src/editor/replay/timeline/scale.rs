//! Which time lies where across the timeline, and the ruler that says so.

use eframe::egui::{Align2, Painter, Rangef, Rect, pos2};
use hitlab_lab::ticks::round_step;
use hitlab_sim::time::{Instant, Span};

use crate::editor::ui::{color, font};

const LEAST_LABEL_GAP: f32 = 72.0;

#[derive(Clone, Copy)]
pub struct TimeScale {
    pub start: Instant,
    pub span: Span,
    pub across: Rangef,
}

impl TimeScale {
    pub fn x(self, at: Instant) -> f32 {
        // Far off screen, a coordinate only has to be on the right side.
        self.across.min + (at - self.start).ratio(self.span).clamp(-100.0, 100.0) as f32 * self.across.span()
    }

    pub fn time(self, x: f32) -> Instant {
        self.start + self.span.scaled((x - self.across.min) / self.across.span())
    }

    /// Labels count from `origin`.
    pub fn paint_ruler(self, painter: &Painter, plot: Rect, height: f32, origin: Instant) {
        let least = self.span.scaled(LEAST_LABEL_GAP / self.across.span());
        let step = Span::from_ms(round_step(least.ms().clamp(1.0, 1e7)));
        let decimals = 3_usize.saturating_sub((step.ms() as u64).ilog10() as usize);
        let first = (self.start - origin).ratio(step).ceil() as i64;
        for mark in (first..).map(|index| step * index).take_while(|mark| origin + *mark <= self.start + self.span) {
            let x = self.x(origin + mark);
            painter.vline(x, plot.y_range(), (1.0, color::LINE));
            let label =
                painter.layout_no_wrap(format!("{:.decimals$} s", mark.secs()), font::small_figure(), color::TEXT_WEAK);
            let place = Align2::LEFT_CENTER.anchor_size(pos2(x + 4.0, plot.top() + height / 2.0), label.size());
            if place.right() <= plot.right() {
                painter.galley(place.min, label, color::TEXT_WEAK);
            }
        }
    }
}
