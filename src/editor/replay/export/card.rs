//! One frame of an exported clip: who killed whom, the verdict, the screens with their labels, and the time.

use eframe::egui::{Align, Color32, FontId, Painter, Rect, Ui, UiBuilder, pos2, text::LayoutJob, vec2};
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::Clip;

use crate::editor::replay::verdict::{Names, VerdictStyle, shot_name};
use crate::editor::ui::{self, Icon, color, font, space};
use crate::editor::viewport::player_color;

const MARGIN: f32 = 14.0;
const TITLE: f32 = 44.0;
/// Room for two lines.
const SENTENCE: f32 = 40.0;
const FOOTER: f32 = 30.0;
const SEAM: f32 = 2.0;

/// The words around the pictures. They are the same in every frame, so a still preview has them too.
pub struct ClipCard {
    /// Each part with its color.
    title: Vec<(String, Color32)>,
    verdict: Option<VerdictStyle>,
    sentence: String,
    facts: String,
}

impl ClipCard {
    /// `shot` is the one whose verdict is given.
    pub fn of(clip: &Clip, shot: Option<&ShotRecord>) -> Self {
        let named = |player: PlayerId| (clip.name(player), player_ink(player));
        let plain = |text: &str| (text.to_owned(), color::TEXT);
        let rules = clip.rules(shot);
        let title = match (clip.kill, shot) {
            (Some(kill), _) => {
                let means =
                    rules.map(|rules| [plain(" with "), (rules.means_of(&kill).to_owned(), color::TEXT_STRONG)]);
                [named(kill.killer), plain(" killed "), named(kill.victim)]
                    .into_iter()
                    .chain(means.into_iter().flatten())
                    .collect()
            }
            (None, Some(shot)) => {
                let weapon =
                    rules.zip(shot.claim()).map(|(rules, claim)| &rules.weapon(shot.id.player, claim.slot).name);
                let weapon = weapon.map(|name| [plain(" fired "), (name.clone(), color::TEXT_STRONG)]);
                [named(shot.id.player)].into_iter().chain(weapon.into_iter().flatten()).collect()
            }
            (None, None) => vec![(clip.title.clone(), color::TEXT_STRONG)],
        };
        let names = Names::in_clip(clip);
        let is_the_kill =
            |shot: &ShotRecord| clip.kill.is_some_and(|it| (it.killer, it.shot) == (shot.id.player, shot.id.number));
        let sentence = shot.map(|shot| match is_the_kill(shot) {
            true => shot.sentence(),
            false => format!("{}: {}", shot_name(&names, shot), shot.sentence()),
        });
        let at = shot.map_or(clip.end, |shot| clip.fired_at(shot));
        let ping = |player: PlayerId| {
            let trips = clip.events.round_trips.iter().filter(|trip| trip.player == player);
            Some(format!(
                "{}'s ping {:.0} ms",
                clip.name(player),
                trips.min_by_key(|trip| (trip.at - at).abs())?.took.ms()
            ))
        };
        let netcode = rules.map(|it| format!("{} Hz · rewind cap {} ms", it.netcode.tick_hz, it.netcode.max_rewind_ms));
        let facts: Vec<String> = [ping(clip.killer), ping(clip.victim), netcode].into_iter().flatten().collect();
        let verdict = shot.map(|shot| {
            let style = VerdictStyle::of(shot);
            // Beside the title it would be taken for the kill's.
            let is_aside = clip.kill.is_some() && !is_the_kill(shot);
            let label = if is_aside { format!("Another shot: {}", style.label.to_lowercase()) } else { style.label };
            VerdictStyle { label, ..style }
        });
        Self { title, verdict, sentence: sentence.unwrap_or_default(), facts: facts.join(" · ") }
    }

    /// The height of a frame that is `width` wide.
    pub fn height(width: u32, screens: usize) -> u32 {
        let shape = [9.0 / 16.0, 0.7, 0.86][screens.clamp(1, 3) - 1];
        (width as f32 / screens.max(1) as f32 * shape + space::CONTROL + TITLE + SENTENCE + FOOTER) as u32 & !1
    }

    /// Fills `ui`, and has `screen` draw each of the screens. `played` and `shot_at` are shares of the clip's length.
    pub fn show(
        &self,
        ui: &mut Ui,
        (clock, played, shot_at): (&str, f32, Option<f32>),
        screens: usize,
        mut screen: impl FnMut(&mut Ui, usize),
    ) {
        let (whole, painter) = (ui.max_rect(), ui.painter().clone());
        painter.rect_filled(whole, 0.0, color::PANEL);
        let (head, rest) = whole.split_top_bottom_at_y(whole.top() + TITLE + SENTENCE);
        let (row, foot) = rest.split_top_bottom_at_y(rest.bottom() - FOOTER);
        self.paint_head(&painter, head.shrink2(vec2(MARGIN, 0.0)));
        let pitch = (row.width() + SEAM) / screens as f32;
        for index in 0..screens {
            let [left, right] = [index, index + 1].map(|edge| (row.left() + pitch * edge as f32).round());
            let tile = Rect::from_x_y_ranges(left..=right - SEAM, row.y_range());
            screen(&mut ui.new_child(UiBuilder::new().id_salt(index).max_rect(tile)), index);
        }
        let (track, line) = foot.split_top_bottom_at_y(foot.top() + 3.0);
        let x = |share: f32| track.lerp_inside([share, 0.0]).x;
        painter.rect_filled(track, 0.0, color::HOVER);
        painter.rect_filled(track.with_max_x(x(played)), 0.0, color::ACCENT);
        if let Some(share) = shot_at {
            painter.vline(x(share), track.top()..=track.bottom() + 3.0, (2.0, color::TEXT_STRONG));
        }
        let line = line.shrink2(vec2(MARGIN, 0.0));
        let (brand, _) = ui::paint_text(&painter, line, Align::Max, "Hitlab", font::strong(), color::TEXT);
        ui::paint_icon(
            &painter,
            pos2(brand.left() - 11.0, line.center().y),
            Icon::Crosshair,
            14.0,
            color::ACCENT_LIGHT,
        );
        let line = line.with_max_x(brand.left() - 36.0);
        let (clock, _) = ui::paint_text(&painter, line, Align::Max, clock, font::figure(), color::TEXT);
        let line = line.with_max_x(clock.left() - space::PAD);
        ui::paint_text(&painter, line, Align::Min, &self.facts, font::body(), color::TEXT_WEAK);
    }

    fn paint_head(&self, painter: &Painter, head: Rect) {
        let (mut line, below) = head.split_top_bottom_at_y(head.top() + TITLE);
        line.min.y += space::GAP;
        if let Some(VerdictStyle { label, color: ink, marker }) = &self.verdict {
            let words = painter.layout_no_wrap(label.clone(), font::title(), *ink);
            let left = line.right() - words.size().x - 40.0;
            let chip = Rect::from_x_y_ranges(left..=line.right(), line.shrink(space::TIGHT).y_range());
            painter.rect_filled(chip, space::CARD_RADIUS, color::tint(*ink));
            marker.paint(painter, pos2(left + 15.0, chip.center().y), 4.5, *ink);
            painter.galley(pos2(left + 28.0, chip.center().y - words.size().y / 2.0), words, *ink);
            line.max.x = left - space::PAD;
        }
        for (text, ink) in &self.title {
            line.min.x = ui::paint_text(painter, line, Align::Min, text, font::semibold(21.0), *ink).0.right();
        }
        let mut job = LayoutJob::simple(self.sentence.clone(), FontId::proportional(14.0), color::TEXT, below.width());
        job.wrap.max_rows = 2;
        let sentence = painter.layout_job(job);
        painter.galley(below.min + vec2(0.0, (SENTENCE - sentence.size().y) / 2.0 - 4.0), sentence, color::TEXT);
    }
}

/// A player's color, light enough to be read as text.
pub fn player_ink(player: PlayerId) -> Color32 {
    player_color(player).lerp_to_gamma(Color32::WHITE, 0.2)
}
