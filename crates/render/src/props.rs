//! What lies, flies and stands in a match: dropped weapons, grenades, flags and the bomb.

use glam::{Quat, Vec3, vec3};
use hitlab_sim::game::matches::{Bomb, Flag, FlagView, Grenade, MatchView, PropView, Reason, Thing, Use};
use hitlab_sim::game::view::View;
use hitlab_sim::game::world::cycle;
use hitlab_sim::time::Instant;

use super::draw_list::{DrawList, DrawnSolid, Mesh, Stroke};
use super::weapon_model::WeaponModel;
use super::{Color, color, effects, marks};

const BURST_S: f32 = 0.35;
const PULSE_S: f32 = 0.7;
const EXPLOSION_S: f32 = 1.4;
/// The bomb's blast hurts nobody, so this is only how large it looks.
const EXPLOSION_M: f32 = 12.0;
/// A flag that is nearer the camera than this, as one's own is, would fill the screen.
const FLAG_CLEARANCE_M: f32 = 1.3;
/// Around a dropped weapon's middle.
const WEAPON_AND_SHADOW_M: f32 = 2.5;
const CASING: [Color; 3] = [Color::hex(0x4c5a38), Color::hex(0xd5d9de), color::CHARCOAL];
const WARNING: Color = Color::hex(0xff4030);
const POLE: Color = Color::hex(0xc4cad2);

pub fn draw(list: &mut DrawList, view: &View, match_view: &MatchView) {
    for seen in &match_view.props {
        match seen.prop.thing {
            Thing::Weapon(_) if list.lens.misses([seen.position; 2], WEAPON_AND_SHADOW_M) => {}
            Thing::Weapon(item) => {
                let aimed_at = matches!(match_view.usable, Some(Use::PickUp { prop, .. }) if prop == seen.prop.id);
                weapon(list, &WeaponModel::of(view.rules.offered(item.weapon)), seen, aimed_at);
            }
            Thing::Grenade { kind, goes_off_at } => grenade(list, view, seen, kind, goes_off_at),
        }
    }
    let eye = list.lens.eye;
    for seen in match_view.flags.iter().filter(|seen| (seen.position + Vec3::Y * 1.6).distance(eye) > FLAG_CLEARANCE_M)
    {
        flag(list, view.time, seen);
    }
    let flow = &match_view.board.flow;
    match (flow.bomb, flow.result.map(|result| result.reason)) {
        (Some(planted), Some(Reason::Exploded)) => {
            let age = (view.time - planted.explodes_at).secs_f32() / EXPLOSION_S;
            if (0.0..1.0).contains(&age) {
                effects::blast(list, planted.explodes_at, planted.position, EXPLOSION_M, age);
            }
        }
        (Some(planted), ended) => bomb(list, &planted, ended.is_none() && cycle(view.time, 1.0) < 0.3),
        (None, _) => {}
    }
}

/// It spins about its middle, which is ahead of its grip.
fn weapon(list: &mut DrawList, model: &WeaponModel, seen: &PropView, aimed_at: bool) {
    let grip = seen.position - seen.rotation * model.muzzle * 0.3;
    model.draw(list, grip, seen.rotation, 0.0, aimed_at);
}

fn grenade(list: &mut DrawList, view: &View, seen: &PropView, kind: Grenade, goes_off_at: Instant) {
    let (at, age_s, rules) = (seen.position, (view.time - goes_off_at).secs_f32(), &view.rules.armory.shop.grenades);
    let side = color::worn(view, seen.prop.owner);
    if age_s < 0.0 || kind == Grenade::Sensor {
        let (mesh, half) = if kind == Grenade::Frag { (Mesh::Round, 0.012) } else { (Mesh::Cylinder, 0.06) };
        let along = seen.rotation * Vec3::Z * half;
        list.casters.add(mesh, DrawnSolid::rod(at - along, at + along, 0.045, CASING[kind as usize]).with_finish(0.5));
        list.strokes.push(Stroke::light(at, at, 0.12, side.faded(0.6)));
    }
    match kind {
        Grenade::Flashbang if (0.0..BURST_S).contains(&age_s) => {
            let age = age_s / BURST_S;
            list.strokes.push(Stroke::light(at, at, 1.0 + 4.0 * age, color::WHITE.faded(1.0 - age)));
        }
        Grenade::Sensor if (0.0..rules.pulse_s * rules.pulses as f32).contains(&age_s) => {
            let age = age_s % rules.pulse_s / PULSE_S;
            if age < 1.0 {
                let flat = Quat::from_rotation_arc(Vec3::Z, Vec3::Y);
                marks::circle(list, at, flat, rules.sensor.radius_m * age, side.faded(1.0 - age * age));
            }
        }
        _ => {}
    }
}

/// A carried flag is smaller, and stands up from its carrier's back.
fn flag(list: &mut DrawList, time: Instant, seen: &FlagView) {
    const STRIPS: u8 = 6;
    let (foot_m, size) = if matches!(seen.state, Flag::Carried(_)) { (1.2, 0.6) } else { (0.0, 1.0) };
    let top = seen.position + Vec3::Y * (foot_m + 2.4 * size);
    list.casters
        .add(Mesh::Cylinder, DrawnSolid::rod(seen.position + Vec3::Y * foot_m, top, 0.022, POLE).with_finish(0.8));
    let mut edge = top - Vec3::Y * 0.34 * size;
    for strip in 0..STRIPS {
        let wave = (std::f32::consts::TAU * cycle(time, 1.3) - f32::from(strip) * 0.9).sin();
        let (turn, half) = (Quat::from_rotation_y(0.4 + 0.4 * wave), vec3(0.085, 0.3, 0.006) * size);
        let cloth = DrawnSolid::cuboid(Vec3::X * half.x, half, 0.0, color::team(seen.team));
        list.casters.add(Mesh::Block, cloth.placed(edge, turn));
        edge += turn * Vec3::X * half.x * 2.0;
    }
}

fn bomb(list: &mut DrawList, bomb: &Bomb, lit: bool) {
    let (middle, lamp) = (bomb.position + Vec3::Y * 0.08, bomb.position + vec3(0.1, 0.18, 0.0));
    list.casters.add(Mesh::Block, DrawnSolid::cuboid(middle, vec3(0.2, 0.08, 0.13), 0.02, CASING[0]));
    list.details.add(Mesh::Block, DrawnSolid::cuboid(middle, vec3(0.05, 0.085, 0.135), 0.01, color::CHARCOAL));
    list.details.add(Mesh::Round, DrawnSolid::rod(lamp, lamp, 0.02, WARNING).with_finish(if lit { -1.0 } else { 0.5 }));
    list.strokes.extend(lit.then(|| Stroke::light(lamp, lamp, 0.2, WARNING)));
}
