//! The places that a mode is played for, and the marks over them and over teammates.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, vec2};
use glam::Vec3;
use hitlab_sim::assets::map::SITE_LETTERS;
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::game::matches::{Flag, MatchView};
use hitlab_sim::game::view::View;

use super::frame::HudFrame;
use crate::editor::ui::{self, Icon, color, font};
use crate::editor::viewport::labels::{self, BACKING, shadowed, tag};

/// A teammate who is farther than this has a mark and no name.
const NAMED_WITHIN_M: f32 = 25.0;

pub struct Objective {
    pub position: Vec3,
    /// Its mark stands this far over it.
    height_m: f32,
    sign: Sign,
    ink: Color32,
    /// What to do there.
    verb: &'static str,
}

enum Sign {
    Letter(char),
    Icon(Icon),
}

pub fn of(view: &View, match_view: &MatchView) -> Vec<Objective> {
    let (flow, team) = (&match_view.board.flow, match_view.standing().and_then(|own| own.team));
    let either = |ours: bool, own, other| if team.is_none() { "" } else { [other, own][usize::from(ours)] };
    let attacks = team == Some(flow.attackers);
    if let Some(bomb) = flow.bomb {
        let verb = either(attacks, "Defend", "Defuse");
        return vec![Objective {
            position: bomb.position,
            height_m: 0.4,
            sign: Sign::Icon(Icon::Bomb),
            ink: color::BAD,
            verb,
        }];
    }
    let has_sites = view.rules.match_rules.as_ref().is_some_and(|rules| rules.mode == Mode::SearchAndDestroy);
    let sites = view.rules.map.sites.iter().zip(SITE_LETTERS).filter(|_| has_sites).map(|(site, letter)| Objective {
        position: site.center.into(),
        height_m: 2.2,
        sign: Sign::Letter(letter),
        ink: color::WARN,
        verb: either(attacks, "Plant", "Defend"),
    });
    let is_mine = |state: Flag| match_view.viewer.is_some_and(|me| state == Flag::Carried(me));
    let carrying = match_view.flags.iter().any(|flag| is_mine(flag.state));
    let flags = match_view.flags.iter().filter(|flag| !is_mine(flag.state)).map(|flag| {
        let (own, other) = match flag.state {
            Flag::Home => (if carrying { "Capture" } else { "Defend" }, "Take"),
            Flag::Carried(_) => ("Stop", "Escort"),
            Flag::Dropped { .. } => ("Return", "Take"),
        };
        let (ink, verb) =
            (labels::lightened(hitlab_render::color::team(flag.team)), either(team == Some(flag.team), own, other));
        Objective { position: flag.position, height_m: 2.7, sign: Sign::Icon(Icon::Flag), ink, verb }
    });
    sites.chain(flags).collect()
}

impl Objective {
    pub fn paint(&self, painter: &Painter, at: Pos2, radius: f32) {
        painter.circle(at, radius, BACKING, Stroke::new(1.2, self.ink));
        let size = (radius * 1.2).round();
        match self.sign {
            Sign::Icon(icon) => ui::paint_icon(painter, at, icon, size, self.ink),
            Sign::Letter(letter) => {
                painter.text(at, Align2::CENTER_CENTER, letter, font::semibold(size), self.ink);
            }
        }
    }
}

impl HudFrame<'_> {
    /// They show through walls, and fade near the crosshair so that they hide no target.
    pub(super) fn objective_marks(&self, objectives: &[Objective]) {
        for objective in objectives {
            let Some(at) = self.shown.project(objective.position + Vec3::Y * objective.height_m) else { continue };
            let (mut faded, radius) = (self.painter.clone(), self.text_size(11.0));
            faded.multiply_opacity((at.distance(self.pane.center()) / (90.0 * self.scale)).clamp(0.35, 1.0));
            objective.paint(&faded, at - vec2(0.0, radius), radius);
            let text = format!("{} {:.0} m", objective.verb, objective.position.distance(self.shown.lens.eye));
            let font = FontId::proportional(self.text_size(11.0));
            let size = faded.layout_no_wrap(text.trim().to_owned(), font.clone(), Color32::PLACEHOLDER).size();
            let above = at - vec2(0.0, 2.0 * radius + 2.0);
            if self.pane.contains_rect(Align2::CENTER_BOTTOM.anchor_size(above, size)) {
                shadowed(&faded, above, Align2::CENTER_BOTTOM, text.trim(), font, Color32::WHITE);
            }
        }
    }

    /// Enemies have none: a tag would give them away.
    pub(super) fn teammate_tags(&self, match_view: &MatchView) {
        let mut named: Vec<Pos2> = Vec::new();
        let covered = [self.minimap_rect(), self.compass_rect()].map(|widget| self.has_map().then_some(widget));
        for state in self.view.bodies.iter().map(|body| &body.state).filter(|state| state.alive) {
            let (player, over) = (state.key.player, self.view.rules.eye_of(state) + Vec3::Y * 0.35);
            let is_mate = self.view.is_ally(player) && match_view.spectating != Some(player);
            let Some(at) = self.shown.project(over).filter(|_| is_mate) else { continue };
            let place = Rect::from_center_size(at - vec2(0.0, 12.0), vec2(60.0, 28.0));
            if covered.iter().flatten().any(|widget| widget.intersects(place)) {
                continue;
            }
            let ink = labels::ink(self.view, player);
            ui::Marker::Down.paint(self.painter, at, 3.0, ink);
            let crowded = named.iter().any(|other| (other.x - at.x).abs() < 60.0 && (other.y - at.y).abs() < 20.0);
            if !crowded && over.distance(self.shown.lens.eye) < NAMED_WITHIN_M {
                let (name, font) = (labels::name(self.view, player), FontId::proportional(self.text_size(11.0)));
                tag(
                    self.painter,
                    at - vec2(0.0, 5.0),
                    Align2::CENTER_BOTTOM,
                    LayoutJob::simple_singleline(name, font, ink),
                );
                named.push(at);
            }
        }
    }
}
