//! The kill cam: the last seconds of a kill from the killer's screen, slowing around the shot.

use std::sync::Arc;

use eframe::egui::{Align, Layout, Rect, Role as AccessRole, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use hitlab_sim::replay::{Clip, PictureSource, Role};
use hitlab_sim::time::{Instant, Span, ms};

use super::caption::caption;
use super::transport::frame_time;
use crate::editor::live_game::LiveGame;
use crate::editor::ui::{self, Button, Icon, color, space};
use crate::editor::viewport::{SceneView, Viewport};
use crate::editor::workspace::{Command, Context};

const LEAD_IN: Span = ms(1400);
/// The speed eases down from this long before the shot, and back up over as long after it.
const EASE: Span = ms(300);
const SLOWEST: f64 = 0.15;
const BAR_HEIGHT: f32 = 30.0;

#[derive(Default)]
pub struct KillCam {
    viewport: Viewport,
    showing: Option<Showing>,
}

struct Showing {
    clip: Arc<Clip>,
    start: Instant,
    climax: Instant,
    at: Instant,
    /// The user paused or scrubbed, so it waits for them.
    held: bool,
}

impl KillCam {
    pub fn play(&mut self, clip: Arc<Clip>) {
        // The next kill must not take away one that is being studied.
        if self.showing.as_ref().is_some_and(|showing| showing.held) {
            return;
        }
        let climax = clip.climax().unwrap_or(clip.end);
        let start = (climax - LEAD_IN).max(clip.start);
        self.showing = Some(Showing { clip, start, climax, at: start, held: false });
    }

    pub fn stop(&mut self) {
        self.showing = None;
    }

    pub fn is_playing(&self) -> bool {
        self.showing.is_some()
    }

    /// Fills the pane. It keeps the pace of the live game, and waits while that is paused.
    pub fn show(&mut self, ui: &mut Ui, game: &LiveGame, cx: &mut Context) {
        let Some(showing) = &mut self.showing else { return };
        if !showing.held && !game.is_paused() {
            showing.advance(frame_time(ui.ctx()).scaled(game.speed()));
            ui.ctx().request_repaint();
        }
        let whole = ui.available_rect_before_wrap();
        let (picture, bar) = whole.split_top_bottom_at_y(whole.bottom() - BAR_HEIGHT);
        let clip = Arc::clone(&showing.clip);
        let caveat = clip.source(Role::Killer).and_then(PictureSource::caveat);
        let mut above = ui.new_child(UiBuilder::new().max_rect(picture));
        let detail = caveat.clone().unwrap_or_else(|| super::screens::whose_screen(&clip, clip.killer));
        caption(
            &mut above,
            color::BAD,
            "Kill cam",
            &detail,
            &format!("{:+.2} s", (showing.at - showing.climax).secs()),
        );
        if let Some(view) = clip.view(Role::Killer, showing.at) {
            self.viewport.show(&mut above, cx.gpu, SceneView::new(&view).hud(caveat.is_none()));
        }
        let builder = UiBuilder::new().max_rect(bar.shrink2(vec2(space::TIGHT, 0.0)));
        let skipped = showing.controls(&mut ui.new_child(builder.layout(Layout::right_to_left(Align::Center))), cx);
        ui.advance_cursor_after_rect(whole);
        if skipped || (showing.at >= clip.end && !showing.held) {
            self.stop();
            ui.ctx().request_repaint();
        }
    }
}

impl Showing {
    fn advance(&mut self, elapsed: Span) {
        self.at = (self.climax + slowed_near_the_shot(self.at - self.climax, elapsed)).min(self.clip.end);
    }

    /// Laid out from the right. Returns whether the user is done with it.
    fn controls(&mut self, ui: &mut Ui, cx: &mut Context) -> bool {
        ui.spacing_mut().item_spacing.x = space::TIGHT;
        let keyed = ui::entered(ui);
        let skipped = ui.add(Button::new("Skip").icon(Icon::SkipForward)).on_hover_text("Enter").clicked() || keyed;
        let opened = ui::icon_button(ui, Icon::Clapperboard, "Open in Replay").clicked();
        if opened {
            cx.emit(Command::OpenClip(Arc::clone(&self.clip)));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let (icon, name) =
                if self.held { (Icon::Play, "Play the kill cam") } else { (Icon::Pause, "Hold the kill cam") };
            self.held ^= ui::icon_button(ui, icon, name).clicked();
            if let Some(at) =
                scrubber(ui, [self.start - self.climax, self.clip.end - self.climax], self.at - self.climax)
            {
                (self.at, self.held) = (self.climax + at, true);
            }
        });
        skipped || opened
    }
}

/// Where a playhead is after `elapsed`, from the shot. It goes in short steps, so that a slow frame cannot jump over the
/// slow part.
pub fn slowed_near_the_shot(mut at: Span, mut elapsed: Span) -> Span {
    while elapsed > Span::ZERO {
        let step = elapsed.min(ms(5));
        let away = at.abs().ratio(EASE).min(1.0);
        at += step.scaled(SLOWEST + (1.0 - SLOWEST) * away * away * (3.0 - 2.0 * away));
        elapsed -= step;
    }
    at
}

/// Times are from the shot, which is marked. Returns where the user has put the playhead.
pub fn scrubber(ui: &mut Ui, [start, end]: [Span; 2], at: Span) -> Option<Span> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), space::CONTROL), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(AccessRole::Slider, true, "Kill cam time"));
    let track = Rect::from_center_size(rect.center(), vec2((rect.width() - space::PAD).max(1.0), 4.0));
    let length = (end - start).max(ms(1));
    let share =
        response.interact_pointer_pos().map(|pointer| ((pointer.x - track.left()) / track.width()).clamp(0.0, 1.0));
    let put = share.map(|share| start + length.scaled(share));
    let x = |at: Span| track.left() + (at - start).ratio(length) as f32 * track.width();
    let (painter, head) = (ui.painter(), x(put.unwrap_or(at)));
    painter.rect_filled(track, 2.0, color::HOVER);
    painter.rect_filled(track.with_max_x(head), 2.0, color::ACCENT);
    painter.vline(x(Span::ZERO), track.y_range().expand(4.0), (2.0, color::BAD));
    painter.circle_filled(pos2(head, track.center().y), 5.0, color::TEXT_STRONG);
    put
}
