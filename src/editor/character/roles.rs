//! A rig's joints over the figure, named by their roles, and a role given to another joint with a click.

use eframe::egui::{Align2, Id, Pos2, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use hitlab_lab::harness::report::capitalized;
use hitlab_sim::assets::character::{Character, Joint};
use hitlab_sim::assets::rig::{BakedRig, JointRoles};
use hitlab_sim::game::skeleton::JointFrame;

use super::zones::zone_color;
use crate::editor::documents::Library;
use crate::editor::ui::{color, font};
use crate::editor::viewport::ShownViewport;

const GRIP_PX: f32 = 11.0;

/// A field's key as words.
pub fn label_of(key: &str) -> String {
    capitalized(&key.replace('_', " "))
}

pub fn role_label(role: Joint) -> String {
    label_of(JointRoles::key(role))
}

/// A joint has one role, so the role that it had takes this role's former joint.
pub fn assign(library: &mut Library<Character>, role: Joint, joint: &str) {
    library.edit(|character| {
        let Some(rig) = &mut character.rig else { return };
        let mut names = rig.roles.names();
        match names.iter().position(|name| !name.is_empty() && name == joint) {
            Some(other) => names.swap(other, role as usize),
            None => names[role as usize] = joint.to_owned(),
        }
        rig.roles = JointRoles::new(names);
    });
}

/// Returns the joint that was clicked, by its place in the rig.
pub fn show(
    ui: &Ui,
    shown: &ShownViewport,
    rig: &BakedRig,
    frames: &[JointFrame],
    picking: Option<Joint>,
) -> Option<usize> {
    let (pane, mut clicked, mut pointed) = (shown.response.rect, None, None);
    let places: Vec<Option<Pos2>> = frames.iter().map(|frame| shown.project(frame.origin)).collect();
    let painter = ui.painter_at(pane);
    for (index, (joint, place)) in rig.joints.iter().zip(&places).enumerate() {
        if let Some((from, to)) = joint.parent.and_then(|parent| places[parent]).zip(*place) {
            painter.line_segment([from, to], (if index < Joint::COUNT { 2.5 } else { 1.0 }, color::PANEL));
        }
    }
    // Those with a role come last, and so lie on top.
    for (index, joint) in rig.joints.iter().enumerate().rev().filter(|(_, joint)| !joint.name.is_empty()) {
        let Some(at) = places[index].filter(|at| pane.contains(*at)) else { continue };
        let role = Joint::ALL.get(index).copied();
        let name = role.map_or(joint.name.clone(), |role| format!("{}: {}", role_label(role), joint.name));
        let grip = Rect::from_center_size(at, Vec2::splat(GRIP_PX));
        let response = ui.interact(grip, Id::unique(("joint", index)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let is_lit = response.hovered() || (role.is_some() && role == picking);
        let (radius, ink) = role.map_or((2.5, color::TEXT), |role| (5.0, zone_color(role.zone())));
        let rim = if is_lit { Stroke::new(2.5, color::TEXT_STRONG) } else { Stroke::new(1.2, color::PANEL) };
        painter.circle(at, radius, ink, rim);
        if response.hovered() || (is_lit && pointed.is_none()) {
            pointed = Some((at, name));
        }
        clicked = response.clicked().then_some(index).or(clicked);
    }
    if let Some((at, name)) = pointed {
        let galley = painter.layout_no_wrap(name, font::body(), color::TEXT_STRONG);
        let place = Align2::CENTER_BOTTOM.anchor_size(at - Vec2::Y * 14.0, galley.size());
        painter.rect_filled(place.expand2(Vec2::new(6.0, 3.0)), 4.0, color::PANEL.gamma_multiply(0.85));
        painter.galley(place.min, galley, color::TEXT_STRONG);
    }
    clicked
}
