//! Everyone's kills, deaths, money and score, by team.

use std::cmp::Reverse;

use eframe::egui::{Align, Color32, FontId, Rect, vec2};
use hitlab_sim::assets::matches::MatchRules;
use hitlab_sim::game::matches::{MatchView, Party, Standing};

use super::frame::HudFrame;
use crate::editor::ui::{color, font, paint_text, space};
use crate::editor::viewport::{labels, money};

const COLUMNS: [&str; 5] = ["Kills", "Deaths", "Obj.", "Money", "Score"];
const LOWEST_ROW: f32 = 13.0;

/// The rows from here down.
struct ScoreRows {
    next: Rect,
    size: f32,
}

impl HudFrame<'_> {
    pub(super) fn scoreboard(&self, match_view: &MatchView, rules: &MatchRules) {
        let board = &match_view.board;
        let mut players: Vec<&Standing> = board.players().collect();
        players.sort_by_key(|it| (it.team, Reverse((it.score(), Reverse(it.deaths))), it.player));
        let groups: Vec<_> = players.chunk_by(|one, other| one.team == other.team).collect();
        let (room, headings) = (self.pane.shrink(2.0 * space::GAP), 2 + groups.len());
        let height = (room.height() / (headings + players.len()) as f32).clamp(LOWEST_ROW, self.text_size(13.0) * 1.7);
        // A low pane shows the best of each team, and the player among them.
        let each = ((room.height() / height + 0.01) as usize).saturating_sub(headings);
        let each = if each >= players.len() { each } else { (each / groups.len().max(1)).max(1) };
        let count = headings + groups.iter().map(|group| group.len().min(each)).sum::<usize>();
        let size = vec2(room.width().min((560.0 * self.scale).max(380.0)), height * count as f32);
        let table = Rect::from_center_size(room.center(), size);
        self.painter.rect_filled(table.expand(space::GAP), space::CARD_RADIUS, color::PANEL);

        let mut rows =
            ScoreRows { next: table.with_max_y(table.top() + height), size: self.text_size(13.0).min(height - 3.0) };
        let (title, below) = (rows.take(), rows.take());
        let (headline, reason, ink) =
            self.result(match_view).unwrap_or((rules.mode.name().to_owned(), "", Color32::WHITE));
        paint_text(self.painter, title, Align::Min, &headline, font::semibold((rows.size * 1.25).round()), ink);
        let goal = match (rules.mode.respawns(), rules.rounds_to_win) {
            (true, 1) => format!("First to {}", rules.score_limit),
            (true, rounds) => format!("{} wins a round, and {rounds} rounds the match", rules.score_limit),
            (false, rounds) => format!("First to {rounds} rounds"),
        };
        let about = [reason, &self.view.rules.map.name, &goal].into_iter().filter(|part| !part.is_empty());
        let about = about.collect::<Vec<_>>().join(" · ");
        paint_text(self.painter, below, Align::Min, &about, FontId::proportional(rows.size), color::TEXT_WEAK);
        for group in groups {
            self.group_heading(&mut rows, match_view, rules, group[0]);
            let own = group.iter().position(|it| Some(it.player) == match_view.viewer).filter(|place| *place >= each);
            let shown = (0..group.len().min(each) - usize::from(own.is_some())).chain(own);
            shown.for_each(|place| self.player_row(&mut rows, group[place], match_view));
        }
    }

    fn group_heading(&self, rows: &mut ScoreRows, match_view: &MatchView, rules: &MatchRules, member: &Standing) {
        let (title, ink) = member.team.map_or(("Players".to_owned(), color::TEXT), |team| {
            let (rounds, points) = match_view.board.tally(Party::Team(team));
            let tally = match (rules.mode.respawns(), rules.rounds_to_win) {
                (true, 1) => points.to_string(),
                (true, _) => format!("{points} · rounds {rounds}"),
                (false, _) if team == match_view.board.flow.attackers => format!("{rounds} · attacking"),
                (false, _) => format!("{rounds} · defending"),
            };
            (format!("{}  {tally}", team.name()), labels::lightened(self.party_color(Party::Team(team))))
        });
        let row = rows.take();
        self.painter.rect_filled(row.shrink2(vec2(0.0, 1.0)), 2.0, color::tint(ink));
        let fonts = [font::semibold(rows.size), FontId::proportional(rows.size)];
        self.cells(row, &title, &COLUMNS, fonts, [ink, color::TEXT_WEAK]);
    }

    /// The dead are dim.
    fn player_row(&self, rows: &mut ScoreRows, player: &Standing, match_view: &MatchView) {
        let row = rows.take();
        if Some(player.player) == match_view.viewer {
            self.painter.rect_filled(row, 2.0, color::HOVER);
        }
        let [kills, deaths, objectives, score] =
            [player.kills, player.deaths, player.objectives, player.score()].map(|figure| figure.to_string());
        let ink = if player.alive { color::TEXT_STRONG } else { color::TEXT_WEAK };
        let fonts = [FontId::proportional(rows.size), FontId::monospace(rows.size)];
        self.cells(row, &player.name, &[&kills, &deaths, &objectives, &money(player.money), &score], fonts, [ink; 2]);
    }

    /// `fonts` and `inks` are the name's, and then the figures'.
    fn cells(&self, row: Rect, name: &str, figures: &[&str; 5], fonts: [FontId; 2], inks: [Color32; 2]) {
        let (mut row, [name_font, figure_font]) = (row.shrink2(vec2(space::GAP, 0.0)), fonts);
        let width = row.width() * 0.135;
        for figure in figures.iter().rev() {
            let cell;
            (row, cell) = row.split_left_right_at_x(row.right() - width);
            paint_text(self.painter, cell, Align::Max, figure, figure_font.clone(), inks[1]);
        }
        paint_text(self.painter, row, Align::Min, name, name_font, inks[0]);
    }
}

impl ScoreRows {
    fn take(&mut self) -> Rect {
        let below = self.next.translate(vec2(0.0, self.next.height()));
        std::mem::replace(&mut self.next, below)
    }
}
