//! A weapon's own model, or its silhouette as a handful of solids. The origin is the grip, and the barrel runs along −Z.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, vec3};
use hitlab_sim::assets::rig::RiggedModel;
use hitlab_sim::assets::weapon::{GunPart, Silhouette, SizedGun, Weapon};

use super::color::WHITE;
use super::cycling::Cycle;
use super::draw_list::{DrawList, DrawnSolid, Mesh};
use super::posed_model::{Dye, PosedModel};
use super::{Color, crest};

const STEEL: Color = Color::hex(0x565c66);
const BLACK: Color = Color::hex(0x30333a);
const SAND: Color = Color::hex(0x9c9178);
const OLIVE: Color = Color::hex(0x66704f);
const WOOD: Color = Color::hex(0x805a3a);
const BRIGHT: Color = Color::hex(0xc4cad2);
const SIGHT_DOT: Color = Color::hex(0x7dffa0);
/// An optic that magnifies this much is a scope.
const SCOPE_ZOOM: f32 = 2.5;

#[derive(Clone, Debug, Default)]
pub struct WeaponModel {
    pub body: Vec<(Mesh, DrawnSolid)>,
    /// What a reload takes out and puts back.
    pub magazine: Vec<(Mesh, DrawnSolid)>,
    /// What runs back after a shot, and how. A blade and a launcher have neither.
    pub slide: Vec<(Mesh, DrawnSolid)>,
    pub cycle: Option<Cycle>,
    /// An optic, which ADS keeps on the line of sight while the gun is lowered.
    pub optic: Vec<(Mesh, DrawnSolid)>,
    /// All that is seen of a weapon with a scope, once the eye is behind it.
    pub eyepiece: Option<DrawnSolid>,
    pub muzzle: Vec3,
    /// The radius of the muzzle flash.
    pub flash_m: f32,
    /// Where the left hand holds it.
    pub support: Option<Vec3>,
    /// Where the left hand takes hold of the magazine.
    pub well: Vec3,
    /// The weapon's own model, and the way from its origin to the grip's frame.
    imported: Option<(Arc<RiggedModel>, Affine3A)>,
    /// The height of its top, and how far forward its front sight stands.
    rail: Option<(f32, f32)>,
}

impl WeaponModel {
    pub fn of(weapon: &Weapon) -> Self {
        let mut model = Self { flash_m: 0.09, ..Self::default() };
        match (weapon.model.silhouette, weapon.model.gun()) {
            (silhouette, Some(gun)) => model.import(&gun, silhouette),
            (Silhouette::Rifle, _) => model.rifle(),
            (Silhouette::Pistol, _) => model.pistol(),
            (Silhouette::Smg, _) => model.smg(),
            (Silhouette::Shotgun, _) => model.shotgun(),
            (Silhouette::Sniper, _) => model.sniper(),
            (Silhouette::Heavy, _) => model.heavy(),
            (Silhouette::Launcher, _) => model.launcher(),
            (Silhouette::Knife, _) => model.knife(),
        }
        if let Some((_, magazine)) = model.magazine.first() {
            model.well = Vec3::from(magazine.center) - Vec3::Y * 0.04;
        }
        if let Some((top, front)) = model.rail {
            model.ads(weapon, top, front);
            if weapon.handling.suppressed {
                model.barrel(model.muzzle.y, [model.muzzle.z + 0.03, model.muzzle.z - 0.13], 0.018, BLACK);
                model.flash_m *= 0.3;
            }
        }
        model
    }

    /// The weapon's own model at `place`, with its slide and its magazine moved this far.
    pub fn posed(&self, place: Affine3A, [run_back, pulled]: [Vec3; 2], is_held: bool) -> Option<PosedModel> {
        let (model, to_grip) = self.imported.clone()?;
        let mut joints = vec![place * to_grip; 3];
        for (part, moved) in [(GunPart::Slide, run_back), (GunPart::Magazine, pulled)] {
            joints[part as usize] = place * Affine3A::from_translation(moved) * to_grip;
        }
        Some(PosedModel { model, joints, dye: Dye::None, is_held })
    }

    /// Points among which is its highest on screen, the optic aside, when it is held before the eye.
    pub fn outline(&self) -> impl Iterator<Item = Vec3> {
        let solids = self.body.iter().chain(&self.slide).chain(&self.magazine).flat_map(|(_, part)| part.corners());
        let own =
            self.imported.iter().flat_map(|(model, to_grip)| crest::of(model).map(|at| to_grip.transform_point3(at)));
        solids.chain(own)
    }

    /// As others see it, with its slide `slide_m` back. One that can be picked up is lit.
    pub fn draw(&self, list: &mut DrawList, origin: Vec3, rotation: Quat, slide_m: f32, is_lit: bool) {
        let run_back = Vec3::Z * slide_m;
        let slide = self.slide.iter().map(|(mesh, part)| (*mesh, part.placed(run_back, Quat::IDENTITY)));
        for (mesh, part) in self.body.iter().chain(&self.magazine).chain(&self.optic).copied().chain(slide) {
            let color = part.color.mixed(WHITE, if is_lit { 0.45 } else { 0.0 });
            list.casters.add(mesh, DrawnSolid { color, ..part.placed(origin, rotation) });
        }
        let posed = self.posed(Affine3A::from_rotation_translation(rotation, origin), [run_back, Vec3::ZERO], false);
        list.models
            .extend(posed.map(|posed| if is_lit { PosedModel { dye: Dye::Rim(WHITE), ..posed } } else { posed }));
    }

    /// The silhouette still says how it is held and how it cycles.
    fn import(&mut self, gun: &SizedGun, silhouette: Silhouette) {
        let [_, muzzle, sight, magazine] = gun.sockets.all().map(|socket| socket - gun.sockets.grip);
        let to_grip = Affine3A::from_translation(-gun.sockets.grip) * Affine3A::from_scale(Vec3::splat(gun.scale));
        (self.imported, self.muzzle, self.well) = (Some((Arc::clone(&gun.mesh.model), to_grip)), muzzle, magazine);
        if silhouette == Silhouette::Knife {
            self.flash_m = 0.0;
            return;
        }
        let port = vec3(0.02, muzzle.y, muzzle.z * 0.25);
        self.cycle = match silhouette {
            Silhouette::Launcher => None,
            Silhouette::Shotgun | Silhouette::Sniper => Some(Cycle::by_hand(0.06, port)),
            _ => Some(Cycle::automatic(0.04, port)),
        };
        let forward = vec3(0.0, muzzle.y - 0.05, (muzzle.z * 0.5).max(-0.35));
        self.support = Some(if silhouette == Silhouette::Pistol { vec3(-0.012, -0.03, -0.005) } else { forward });
        self.rail = Some((sight.y - 0.02, muzzle.z));
    }

    fn rifle(&mut self) {
        self.handle(BLACK);
        self.slab(0.019, [0.015, 0.064], [0.05, -0.17], STEEL);
        self.slab(0.022, [0.02, 0.062], [-0.17, -0.38], SAND);
        self.ribs(0.064, [-0.09, -0.36], 12);
        self.vents(0.022, 0.043, [-0.2, -0.35]);
        self.barrel(0.044, [0.05, 0.16], 0.013, BLACK);
        self.slab(0.017, [-0.035, 0.055], [0.13, 0.26], SAND);
        self.barrel(0.044, [-0.38, -0.5], 0.008, BLACK);
        self.barrel(0.044, [-0.49, -0.54], 0.012, STEEL);
        self.bolt(0.019, 0.047, -0.13);
        self.magazine.push(leaning(vec3(0.0, -0.055, -0.125), vec3(0.012, 0.08, 0.03), 12.0, BLACK));
        (self.support, self.rail) = (Some(vec3(0.0, 0.005, -0.27)), Some((0.064, -0.37)));
    }

    fn pistol(&mut self) {
        self.handle(BLACK);
        self.slab(0.014, [0.025, 0.052], [0.025, -0.16], BLACK);
        self.sliding(Cycle::automatic(0.04, vec3(0.01, 0.08, -0.07)), |model| {
            model.slab(0.015, [0.05, 0.081], [0.02, -0.19], STEEL);
            model.vents(0.015, 0.066, [0.008, -0.04]);
        });
        self.barrel(0.066, [-0.12, -0.2], 0.007, BLACK);
        self.magazine.push(leaning(vec3(0.0, -0.03, 0.013), vec3(0.011, 0.055, 0.017), -15.0, STEEL));
        (self.support, self.rail, self.flash_m) = (Some(vec3(-0.012, -0.03, -0.005)), Some((0.081, -0.18)), 0.06);
    }

    fn smg(&mut self) {
        self.handle(BLACK);
        self.slab(0.02, [0.015, 0.068], [0.06, -0.24], STEEL);
        self.slab(0.023, [0.005, 0.05], [-0.14, -0.26], BLACK);
        self.ribs(0.068, [-0.08, -0.21], 7);
        self.barrel(0.045, [0.06, 0.2], 0.007, BLACK);
        self.slab(0.014, [-0.03, 0.055], [0.19, 0.21], BLACK);
        self.barrel(0.045, [-0.24, -0.33], 0.011, BLACK);
        self.bolt(0.02, 0.052, -0.11);
        self.magazine.push(leaning(vec3(0.0, -0.08, -0.1), vec3(0.01, 0.11, 0.017), 5.0, BLACK));
        (self.support, self.rail, self.flash_m) = (Some(vec3(0.0, -0.008, -0.2)), Some((0.068, -0.23)), 0.07);
    }

    fn shotgun(&mut self) {
        self.handle(WOOD);
        self.slab(0.02, [0.012, 0.07], [0.04, -0.17], STEEL);
        self.body.push(leaning(vec3(0.0, 0.005, 0.16), vec3(0.018, 0.035, 0.125), 10.0, WOOD));
        self.barrel(0.026, [-0.17, -0.53], 0.012, STEEL);
        self.magazine
            .push((Mesh::Cylinder, DrawnSolid::rod(vec3(0.0, 0.02, -0.07), vec3(0.0, 0.02, -0.13), 0.01, SAND)));
        self.sliding(Cycle::by_hand(0.06, vec3(0.02, 0.055, -0.1)), |model| {
            model.slab(0.026, [0.0, 0.046], [-0.23, -0.4], WOOD);
            model.vents(0.026, 0.024, [-0.26, -0.37]);
        });
        self.barrel(0.056, [-0.17, -0.6], 0.014, BLACK);
        (self.support, self.rail, self.flash_m) = (Some(vec3(0.0, -0.012, -0.3)), Some((0.069, -0.58)), 0.14);
    }

    fn sniper(&mut self) {
        self.handle(OLIVE);
        self.slab(0.022, [0.005, 0.048], [0.06, -0.42], OLIVE);
        self.slab(0.018, [-0.04, 0.05], [0.08, 0.29], OLIVE);
        self.barrel(0.052, [0.04, -0.18], 0.018, STEEL);
        self.vents(0.022, 0.028, [-0.24, -0.39]);
        self.sliding(Cycle::by_hand(0.07, vec3(0.015, 0.065, -0.08)), |model| {
            let bolt = [(vec3(0.045, 0.04, 0.005), 0.006), (vec3(0.0, 0.055, -0.08), 0.01)];
            let rod = |(end, radius)| (Mesh::Round, DrawnSolid::rod(vec3(0.0, 0.055, 0.035), end, radius, BRIGHT));
            model.body.extend(bolt.map(rod));
        });
        self.barrel(0.052, [-0.18, -0.76], 0.01, BLACK);
        self.barrel(0.052, [-0.74, -0.8], 0.016, STEEL);
        self.magazine.push(leaning(vec3(0.0, -0.015, -0.11), vec3(0.013, 0.04, 0.04), 0.0, BLACK));
        (self.support, self.rail, self.flash_m) = (Some(vec3(0.0, -0.008, -0.28)), Some((0.062, -0.72)), 0.13);
    }

    fn heavy(&mut self) {
        self.handle(BLACK);
        self.slab(0.027, [0.0, 0.06], [0.07, -0.24], STEEL);
        self.slab(0.02, [-0.04, 0.055], [0.07, 0.26], BLACK);
        self.ribs(0.06, [-0.08, -0.22], 7);
        self.slab(0.027, [0.008, 0.064], [-0.24, -0.47], BLACK);
        self.vents(0.027, 0.04, [-0.27, -0.44]);
        self.barrel(0.04, [-0.47, -0.62], 0.013, STEEL);
        self.barrel(0.04, [-0.6, -0.66], 0.018, BLACK);
        self.bolt(0.027, 0.042, -0.19);
        self.magazine.push(leaning(vec3(-0.025, -0.05, -0.14), vec3(0.06, 0.055, 0.045), 0.0, OLIVE));
        (self.support, self.rail, self.flash_m) = (Some(vec3(0.0, -0.006, -0.31)), Some((0.064, -0.46)), 0.12);
    }

    /// The tube rides to the right of the sights, as one on a shoulder does.
    fn launcher(&mut self) {
        let axis = |z: f32| vec3(0.08, 0.03, z);
        self.handle(BLACK);
        self.slab(0.018, [0.02, 0.06], [0.03, -0.3], BLACK);
        self.body.push((Mesh::Cylinder, DrawnSolid::rod(axis(0.3), axis(-0.5), 0.052, OLIVE)));
        for (from, to, color) in [(0.34, 0.26, BLACK), (-0.18, -0.2, SAND), (-0.46, -0.56, BLACK)] {
            self.body.push((Mesh::Tube, DrawnSolid::rod(axis(from), axis(to), 0.059, color)));
        }
        self.magazine.push((Mesh::Round, DrawnSolid::rod(axis(-0.45), axis(-0.56), 0.042, SAND)));
        (self.muzzle, self.flash_m) = (axis(-0.6), 0.2);
        (self.support, self.rail) = (Some(vec3(0.0, 0.0, -0.25)), Some((0.06, -0.28)));
    }

    fn knife(&mut self) {
        let along = |meters: f32| vec3(0.0, 0.64, -0.77) * meters;
        self.body.push((Mesh::Round, DrawnSolid::rod(along(-0.05), along(0.05), 0.015, BLACK)));
        self.body.push(leaning(along(0.06), vec3(0.012, 0.032, 0.005), 40.0, STEEL));
        self.body.push(leaning(along(0.15), vec3(0.003, 0.018, 0.09), 40.0, BRIGHT));
        self.body.push(leaning(along(0.24), vec3(0.0028, 0.0135, 0.0135), 85.0, BRIGHT));
        (self.muzzle, self.flash_m) = (along(0.25), 0.0);
    }

    /// The line of sight runs through the socket, so the sights are built up from the rail to meet it.
    fn ads(&mut self, weapon: &Weapon, top: f32, front: f32) {
        let socket = Vec3::from(weapon.model.socket());
        // A model has iron sights of its own.
        if self.imported.is_some() && weapon.model.optic.is_none() {
            return;
        }
        let post = |at: Vec3, half_width: f32, half_length: f32| {
            let half = vec3(half_width, ((at.y - top) / 2.0 + 0.002).max(0.002), half_length);
            (Mesh::Block, DrawnSolid::cuboid(at - Vec3::Y * half.y, half, 0.0006, BLACK))
        };
        let ring = |back: f32, front: f32, radius: f32| {
            let tube = DrawnSolid::rod(socket + Vec3::Z * back, socket + Vec3::Z * front, radius, BLACK);
            (Mesh::Tube, tube.with_finish(0.5))
        };
        if weapon.model.optic.is_some() {
            self.optic.push(post(socket - Vec3::Y * 0.023, 0.005, 0.012));
            if weapon.ads.zoom >= SCOPE_ZOOM {
                let eyepiece = ring(0.02, -0.015, 0.025);
                self.eyepiece = Some(eyepiece.1);
                self.optic.extend([eyepiece, ring(-0.01, -0.13, 0.02), ring(-0.11, -0.17, 0.028)]);
            } else {
                self.optic.push(ring(0.005, -0.005, 0.025));
            }
            return;
        }
        let rear = [post(socket - Vec3::Y * 0.0085, 0.003, 0.003), ring(0.002, -0.002, 0.0095)];
        self.body.extend(rear.into_iter().chain([post(socket.with_z(front), 0.0022, 0.004)]));
        let dot = socket.with_z(front + 0.004) - Vec3::Y * 0.0018;
        self.body.push((Mesh::Round, DrawnSolid::rod(dot, dot, 0.0017, SIGHT_DOT).with_finish(-1.0)));
    }

    /// The parts that `build` adds are the slide.
    fn sliding(&mut self, cycle: Cycle, build: impl FnOnce(&mut Self)) {
        let fixed = self.body.len();
        build(self);
        (self.slide, self.cycle) = (self.body.split_off(fixed), Some(cycle));
    }

    /// It shows on both sides of the receiver, with its handle on the side that the shooter sees.
    fn bolt(&mut self, half_width: f32, height: f32, front: f32) {
        self.sliding(Cycle::automatic(0.055, vec3(half_width, height + 0.01, front + 0.02)), |model| {
            model.slab(half_width + 0.0012, [height - 0.006, height + 0.006], [front + 0.05, front], BRIGHT);
            let root = vec3(-half_width, height, front + 0.008);
            model.body.push((Mesh::Round, DrawnSolid::rod(root, root - Vec3::X * 0.016, 0.0045, BRIGHT)));
        });
    }

    fn handle(&mut self, color: Color) {
        self.body.push(leaning(vec3(0.0, -0.018, 0.01), vec3(0.014, 0.055, 0.021), -15.0, color));
        self.slab(0.004, [-0.012, -0.006], [0.0, -0.065], BLACK);
        self.slab(0.004, [-0.012, 0.03], [-0.06, -0.066], BLACK);
    }

    fn slab(&mut self, half_width: f32, [low, high]: [f32; 2], [back, front]: [f32; 2], color: Color) {
        let (min, max) = (vec3(-half_width, low, back.min(front)), vec3(half_width, high, back.max(front)));
        self.body.push(leaning(min.midpoint(max), (max - min) / 2.0, 0.0, color));
    }

    /// The last one added ends at the muzzle.
    fn barrel(&mut self, height: f32, [back, front]: [f32; 2], radius: f32, color: Color) {
        self.muzzle = vec3(self.muzzle.x, height, front);
        self.body.push((
            Mesh::Cylinder,
            DrawnSolid::rod(self.muzzle.with_z(back), self.muzzle, radius, color).with_finish(0.6),
        ));
    }

    fn ribs(&mut self, height: f32, [back, front]: [f32; 2], count: u8) {
        for rib in 0..count {
            let center = vec3(0.0, height, back + (front - back) * f32::from(rib) / f32::from(count));
            self.body.push((Mesh::Block, DrawnSolid::cuboid(center, vec3(0.009, 0.004, 0.006), 0.001, BLACK)));
        }
    }

    fn vents(&mut self, half_width: f32, height: f32, [back, front]: [f32; 2]) {
        for vent in 0..4_u8 {
            let center = vec3(0.0, height, back + (front - back) * f32::from(vent) / 3.0);
            let half = vec3(half_width + 0.0005, 0.005, (back - front) / 10.0);
            self.body.push((Mesh::Block, DrawnSolid::cuboid(center, half, 0.0, Color::hex(0x1a1c20))));
        }
    }
}

/// A box whose lower end swings forward by `lean_deg`.
fn leaning(center: Vec3, half: Vec3, lean_deg: f32, color: Color) -> (Mesh, DrawnSolid) {
    let solid = DrawnSolid::cuboid(center, half, 0.005, color).turned(Quat::from_rotation_x(lean_deg.to_radians()));
    (Mesh::Block, solid.with_finish(0.45))
}
