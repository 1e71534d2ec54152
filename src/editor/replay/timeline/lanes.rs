//! The timeline's rows, and what is drawn in each.

use std::collections::BTreeMap;
use std::sync::Arc;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Align, Align2, Mesh, Painter, Pos2, Rect, Shape, pos2, vec2};
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::{Events, fired_at};
use hitlab_sim::time::{Instant, Span, ms};

use super::scale::TimeScale;
use crate::editor::replay::verdict::{Names, VerdictStyle};
use crate::editor::ui::{self, Icon, color, font, space};
use crate::editor::viewport::player_color;

/// How near the pointer must be to a mark, in points.
const REACH: f32 = 7.0;
/// A line that rises by less than this, in points, needs no corner.
const FLAT: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Lane {
    ShooterShots,
    VictimShots,
    Verdicts,
    Kills,
    RoundTrip,
    Losses,
}

/// Each lane's name, and what its marks mean.
const LANES: [(Lane, &str, &str); 6] = [
    (Lane::ShooterShots, "Shots", "Tall and blue: a hit on that player's own screen"),
    (Lane::VictimShots, "Shots", "Tall and blue: a hit on that player's own screen"),
    (Lane::Verdicts, "Verdicts", "At judgment. Green dot: hit. Red cross: lost. Yellow diamond: phantom. Ring: miss"),
    (Lane::Kills, "Kills", "Deaths on the server"),
    (Lane::RoundTrip, "Ping", "Round-trip time on each player's link, in that player's color"),
    (Lane::Losses, "Lost packets", "Above the middle: to the server. Below: from it"),
];

const SHARES: [f32; 6] = [1.0, 1.0, 1.0, 1.0, 2.2, 1.0];
/// In a low pane the two players' shots share one line and one name.
const COMPACT_SHARES: [f32; 6] = [0.55, 0.55, 1.0, 1.0, 1.3, 1.0];
const COMPACT_BELOW: f32 = 96.0;

pub struct Lanes<'a> {
    area: Rect,
    scale: TimeScale,
    events: &'a Events,
    names: &'a Names,
    /// Whose shots are in the first lane. All others' are in the second.
    first: PlayerId,
    rects: [Rect; LANES.len()],
}

fn verdict_time(shot: &ShotRecord) -> Option<Instant> {
    let answered = shot.answer.map(|answer| fired_at(shot) + answer.waited);
    shot.judged.as_ref().map(|judged| judged.ended_at).or(answered)
}

impl<'a> Lanes<'a> {
    pub fn new(area: Rect, scale: TimeScale, events: &'a Events, names: &'a Names) -> Self {
        let first = names.0.iter().map(|(player, _)| *player).min().unwrap_or(SHOOTER);
        let shares = if area.height() < COMPACT_BELOW { COMPACT_SHARES } else { SHARES };
        let (unit, mut bottom) = (area.height() / shares.iter().sum::<f32>(), area.top());
        let rects = shares.map(|share| {
            let top = bottom;
            bottom += share * unit;
            Rect::from_x_y_ranges(scale.across, top..=bottom)
        });
        Self { area, scale, events, names, first, rects }
    }

    fn firing(&self, lane: Lane) -> Option<String> {
        let second = self.names.0.iter().map(|(player, _)| *player).find(|player| *player != self.first);
        match lane {
            Lane::ShooterShots => Some(format!("{} fires", self.names.of(self.first))),
            Lane::VictimShots if self.names.0.len() > 2 => Some("Others fire".to_owned()),
            Lane::VictimShots => Some(format!("{} fires", self.names.of(second.unwrap_or(VICTIM)))),
            _ => None,
        }
    }

    fn is_compact(&self) -> bool {
        self.area.height() < COMPACT_BELOW
    }

    fn rect(&self, lane: Lane) -> Rect {
        self.rects[lane as usize]
    }

    fn place(&self, lane: Lane, at: Instant) -> Pos2 {
        pos2(self.scale.x(at), self.rect(lane).center().y)
    }

    fn shows(&self, at: Instant) -> bool {
        self.scale.across.expand(REACH).contains(self.scale.x(at))
    }

    /// Where a shot was fired, and where it was judged.
    fn marks(&self, shot: &ShotRecord) -> (Pos2, Option<Pos2>) {
        let lane = if shot.id.player == self.first { Lane::ShooterShots } else { Lane::VictimShots };
        (self.place(lane, fired_at(shot)), verdict_time(shot).map(|at| self.place(Lane::Verdicts, at)))
    }

    pub fn shot_near(&self, pointer: Pos2) -> Option<&'a Arc<ShotRecord>> {
        let distances =
            self.events.shots.iter().filter(|_| self.scale.across.expand(REACH).contains(pointer.x)).map(|shot| {
                let (fired, judged) = self.marks(shot);
                let killed =
                    self.events.kills.iter().find(|kill| (kill.killer, kill.shot) == (shot.id.player, shot.id.number));
                let marks = [Some(fired), judged, killed.map(|kill| self.place(Lane::Kills, kill.time))];
                (shot, marks.into_iter().flatten().map(|mark| mark.distance(pointer)).fold(f32::MAX, f32::min))
            });
        distances.filter(|(_, distance)| *distance <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(shot, _)| shot)
    }

    /// A lane's legend over its name, or the pings under the pointer.
    pub fn readout(&self, pointer: Pos2) -> Option<String> {
        let (lane, _, help) = LANES.into_iter().find(|(lane, ..)| self.rect(*lane).y_range().contains(pointer.y))?;
        if pointer.x < self.scale.across.min {
            return Some(help.to_owned());
        }
        let at = self.scale.time(pointer.x);
        let near =
            self.events.round_trips.iter().filter(|trip| lane == Lane::RoundTrip && (at - trip.at).abs() < ms(60));
        let latest: BTreeMap<PlayerId, Span> = near.map(|trip| (trip.player, trip.took)).collect();
        let lines: Vec<String> =
            latest.iter().map(|(player, took)| format!("{}: {:.0} ms", self.names.of(*player), took.ms())).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    pub fn paint_backs(&self, painter: &Painter) {
        for (lane, name, ..) in LANES {
            let fires = self.firing(lane);
            let (rect, name) = match lane {
                Lane::ShooterShots if self.is_compact() => (self.rect(lane).union(self.rect(Lane::VictimShots)), name),
                Lane::VictimShots if self.is_compact() => continue,
                _ => (self.rect(lane), fires.as_deref().unwrap_or(name)),
            };
            painter.rect_filled(rect.shrink2(vec2(0.0, 0.5)), 0.0, color::WELL);
            let label =
                Rect::from_x_y_ranges(self.area.left() + space::PAD..=rect.left() - space::TIGHT, rect.y_range());
            ui::paint_text(painter, label, Align::Min, name, font::small(), color::TEXT_WEAK);
        }
    }

    pub fn paint(&self, painter: &Painter, selected: Option<&ShotRecord>, hovered: Option<&ShotRecord>) {
        self.paint_round_trips(painter);
        self.paint_losses(painter);
        for (shot, ink) in [(hovered, color::TEXT_FAINT), (selected, color::ACCENT_LIGHT)] {
            let Some((fired, judged)) = shot.map(|shot| self.marks(shot)) else { continue };
            painter.line_segment([fired, judged.unwrap_or(fired)], (1.0, ink));
            for mark in [Some(fired), judged].into_iter().flatten() {
                painter.circle(mark, REACH, color::SELECTED, (1.0, ink));
            }
        }
        let half = (self.rect(Lane::ShooterShots).height() / 2.0 - 1.0).clamp(3.5, 8.0);
        let (first, mut ticks) = (self.scale.time(self.scale.across.min - REACH), Mesh::default());
        let is_past = |shot: &ShotRecord| fired_at(shot) < first && verdict_time(shot).is_none_or(|at| at < first);
        for shot in self.events.shots.iter().filter(|shot| !is_past(shot)) {
            let (fired, judged) = self.marks(shot);
            if self.shows(fired_at(shot)) {
                let (reach, ink) =
                    if shot.seen_zone().is_some() { (half, color::SAW) } else { (half / 2.0, color::TEXT_FAINT) };
                let tick = Rect::from_center_size(fired, vec2(2.0, 2.0 * reach));
                ticks.add_colored_rect(tick.round_to_pixels(painter.pixels_per_point()), ink);
            }
            if let Some(mark) = judged.filter(|mark| self.scale.across.contains(mark.x)) {
                let (marker, ink) = VerdictStyle::mark_of(shot);
                marker.paint(painter, mark, 3.2, ink);
            }
        }
        painter.add(ticks);
        self.paint_kills(painter);
    }

    fn paint_kills(&self, painter: &Painter) {
        let mut kills = self.events.kills.iter().filter(|kill| self.shows(kill.time)).peekable();
        while let Some(kill) = kills.next() {
            let mark = self.place(Lane::Kills, kill.time);
            ui::paint_icon(painter, mark, Icon::Skull, 12.0, color::TEXT_STRONG);
            let limit = kills.peek().map_or(self.scale.across.max, |next| self.scale.x(next.time) - space::GAP);
            let room = self.rect(Lane::Kills).with_min_x(mark.x + 10.0).with_max_x(limit);
            if room.width() > 60.0 {
                let text = format!("{} died", self.names.of(kill.victim));
                ui::paint_text(painter, room, Align::Min, &text, font::small(), color::TEXT);
            }
        }
    }

    fn paint_round_trips(&self, painter: &Painter) {
        let rect = self.rect(Lane::RoundTrip).shrink2(vec2(0.0, 3.0));
        let near = self.scale.start - ms(200)..=self.scale.start + self.scale.span + ms(200);
        let trips: Vec<_> = self.events.round_trips.iter().filter(|trip| near.contains(&trip.at)).collect();
        let Some(longest) = trips.iter().map(|trip| trip.took.ms()).reduce(f64::max) else { return };
        let top_ms = ((longest * 1.1 / 50.0).ceil() * 50.0).max(50.0);
        let mut lines: BTreeMap<PlayerId, (Vec<Pos2>, Span)> = BTreeMap::new();
        for trip in trips {
            let (points, last) = lines.entry(trip.player).or_default();
            let y = rect.bottom() - (trip.took.ms() / top_ms) as f32 * rect.height();
            if points.last_chunk::<2>().is_some_and(|ends| ends.iter().all(|end| (end.y - y).abs() < FLAT)) {
                points.pop();
            }
            points.push(pos2(self.scale.x(trip.at), y));
            *last = trip.took;
        }
        // A match has too many to name here. The readout has them all.
        let labels: Vec<_> = lines.iter().take(2).map(|(player, (_, last))| (*player, *last)).collect();
        // So that equal lines both show, the second of two is dashed. In a match the others are thin, and behind.
        let is_duel = lines.len() <= 2;
        let mut lines = Vec::from_iter(lines);
        if !is_duel {
            lines.reverse();
        }
        for (player, (points, _)) in lines {
            let ink = player_color(player);
            match (player == self.first, is_duel) {
                (true, _) => _ = painter.add(Shape::line(points, (2.0, ink))),
                (false, true) => painter.extend(Shape::dashed_line(&points, (2.0, ink), 7.0, 7.0)),
                (false, false) => _ = painter.add(Shape::line(points, (1.0, ink))),
            }
        }
        let mut corner = rect.right_bottom() + vec2(-space::TIGHT, 2.0);
        for (player, last) in labels.into_iter().rev() {
            let text = format!("{} {:.0} ms", self.names.of(player), last.ms());
            let label = painter.layout_no_wrap(text, font::small_figure(), player_color(player));
            let place = Align2::RIGHT_BOTTOM.anchor_size(corner, label.size());
            painter.rect_filled(place.expand2(vec2(space::TIGHT, 0.0)), 0.0, color::WELL);
            painter.galley(place.min, label, color::TEXT);
            corner.x = place.left() - space::GAP;
        }
    }

    fn paint_losses(&self, painter: &Painter) {
        let rect = self.rect(Lane::Losses).shrink2(vec2(0.0, 2.0));
        for loss in self.events.losses.iter().filter(|loss| self.shows(loss.at)) {
            let half = if loss.uplink { rect.top()..=rect.center().y } else { rect.center().y..=rect.bottom() };
            painter.vline(self.scale.x(loss.at), half, (1.0, player_color(loss.player)));
        }
    }
}
