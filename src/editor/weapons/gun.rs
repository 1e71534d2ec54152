//! The Model pane: a weapon's own model, with its sockets to drag. It reloads the model when that is exported again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{Align2, CursorIcon, Id, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use glam::Vec3;
use hitlab_import::model::MODEL_EXTENSIONS;
use hitlab_render::Mark;
use hitlab_sim::assets::bundle::{AnyLinked, Linked};
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::{BarrelAxis, PlacedSockets, SizedGun, Weapon, WeaponLooks};
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::View;

use crate::editor::documents::{Library, PathPrompt, Picked, WatchedFiles};
use crate::editor::live_game::LiveGame;
use crate::editor::ui::{self, Button, Icon, NumberField, Tone, color, font};
use crate::editor::viewport::{SceneView, ShownViewport, Viewport};
use crate::editor::workspace::{Context, Following};
use crate::platform::disk;
use crate::platform::models::load_model;

/// Where the model's origin floats.
const ORIGIN: Vec3 = Vec3::new(0.0, 1.2, 0.0);
/// In the order of `GunSockets::all`.
const SOCKETS: [&str; 4] = ["Grip", "Muzzle", "Sight", "Magazine"];
const BARRELS: [(Option<BarrelAxis>, &str); 5] = [
    (None, "Barrel as found"),
    (Some(BarrelAxis::MinusZ), "Barrel along −Z"),
    (Some(BarrelAxis::PlusZ), "Barrel along +Z"),
    (Some(BarrelAxis::MinusX), "Barrel along −X"),
    (Some(BarrelAxis::PlusX), "Barrel along +X"),
];

#[derive(Default)]
pub struct GunPane {
    prompt: Option<PathPrompt>,
    viewport: Viewport,
    floor: Option<Arc<Rules>>,
    framed: Option<(String, Option<BarrelAxis>)>,
    /// Where the socket that is being dragged began.
    dragged_from: Option<Vec3>,
    /// The model's file, buffers and textures, by its path and how often any was written.
    files: Following<(PathBuf, u32), Vec<PathBuf>>,
    writes: u32,
    watched: WatchedFiles,
}

/// Gives the selected weapon another model, or none. What was set for the one before goes with it.
pub fn use_model(library: &mut Library<Weapon>, path: Option<&Path>) {
    let file = path.map(|path| Linked::named(disk::name_from(library.base_folder(), path)));
    library.edit(|weapon| {
        let WeaponLooks { silhouette, sight_socket, optic, .. } = weapon.model;
        weapon.model = WeaponLooks { silhouette, sight_socket, optic, file, ..WeaponLooks::default() };
    });
}

impl GunPane {
    pub fn ask_for_model(&mut self, library: &Library<Weapon>) {
        self.prompt = Some(PathPrompt::open("Choose the weapon's model", library.base_folder(), &MODEL_EXTENSIONS));
    }

    pub fn update(&mut self, library: &mut Library<Weapon>, game: &mut LiveGame, cx: &mut Context) {
        if let Some(picked) = self.prompt.as_mut().and_then(|prompt| prompt.show(cx.egui)) {
            self.prompt = None;
            if let Picked::Path(path) = picked {
                use_model(library, Some(&path));
            }
        }
        let Some(file) = &library.value().model.file else { return self.watched.watch(Vec::new()) };
        let key = (disk::beside(library.base_folder(), file.name()), self.writes);
        self.files.follow(cx, "Listing the model's files", &key, |(path, _)| {
            load_model(path).map_or_else(|_| vec![path.clone()], |read| read.files)
        });
        let known = self.files.latest().filter(|((path, _), _)| *path == key.0);
        self.watched.watch(known.map_or_else(|| vec![key.0.clone()], |(_, files)| files.clone()));
        if self.watched.changed(cx.egui) {
            self.writes += 1;
            game.reload_models();
            cx.notify(Tone::Info, format!("The model of {} has changed on disk", library.selected().name()));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, library: &mut Library<Weapon>, game: &LiveGame, cx: &mut Context) {
        let weapon = game.setup().weapon.fitted();
        let Some(file) = &weapon.model.file else {
            let purpose = "Drop a gun's glTF, GLB, FBX or OBJ file here to hold it in place of the silhouette.";
            if ui::empty_state(ui, Icon::Box, "This weapon has no model", purpose, Some("Choose a model…")) {
                self.ask_for_model(library);
            }
            return;
        };
        let gun = weapon.model.gun();
        ui::toolbar(ui, |ui| self.controls(ui, library, gun.as_ref()));
        let Some(gun) = gun else {
            ui::padded(ui, |ui| ui::inline_error(ui, game.weapon_problem().unwrap_or("The model has not been read.")));
            return;
        };
        let shown = (file.name().to_owned(), weapon.model.barrel);
        if self.framed.replace(shown.clone()) != Some(shown) {
            let (middle, length_m) = (gun.sockets.muzzle.lerp(gun.sockets.grip, 0.65), gun.mesh.length_m * gun.scale);
            self.viewport.orbit.frame(ORIGIN + middle, length_m * 0.45, Some(ORIGIN + middle + Vec3::X * 5.0));
        }
        let bare = || Arc::new(Rules::new(&Setup { map: Map::default(), ..Setup::standard() }, Seed::default()));
        let view = View::empty(Arc::clone(self.floor.get_or_insert_with(bare)));
        let mark = Mark::Weapon { weapon: Box::new(weapon.clone()), grip: ORIGIN + gun.sockets.grip };
        let shown = self.viewport.show(
            ui,
            cx.gpu,
            SceneView::new(&view).hud(false).mark(mark).hint("Drag a socket to place it"),
        );
        for (index, at) in gun.sockets.all().into_iter().enumerate() {
            if let Some(moved) = self.handle(ui, &shown, index, at) {
                library.edit(|weapon| {
                    let PlacedSockets { grip, muzzle, sight, magazine } = &mut weapon.model.sockets;
                    *[grip, muzzle, sight, magazine][index] = Some(moved.into());
                });
            }
        }
    }

    fn controls(&mut self, ui: &mut Ui, library: &mut Library<Weapon>, gun: Option<&SizedGun>) {
        let mut looks = library.value().model.clone();
        if ui::select(ui, "Barrel", &mut looks.barrel, &BARRELS).changed() {
            looks.sockets = PlacedSockets::default();
        }
        if let Some(before_m) = gun.map(|gun| gun.mesh.length_m * gun.scale) {
            let mut length_m = millimeters(Vec3::splat(before_m)).x;
            ui.label("Length");
            if ui
                .add(NumberField::new("Length of the model", &mut length_m, 0.05..=2.5).unit("m").width(72.0))
                .changed()
            {
                let PlacedSockets { grip, muzzle, sight, magazine } = &mut looks.sockets;
                for socket in [grip, muzzle, sight, magazine].into_iter().flatten() {
                    *socket = millimeters(Vec3::from(*socket) * length_m / before_m).into();
                }
                looks.length_m = Some(length_m);
            }
        }
        let reset = Button::icon_only(Icon::RotateCcw, "Put the sockets back where they were found");
        if ui.add_enabled(looks.sockets != PlacedSockets::default(), reset).clicked() {
            looks.sockets = PlacedSockets::default();
        }
        if looks != library.value().model {
            library.edit(|weapon| weapon.model = looks);
        }
        if ui::icon_button(ui, Icon::FolderOpen, "Choose another model").clicked() {
            self.ask_for_model(library);
        }
        if ui::icon_button(ui, Icon::Trash2, "Use the silhouette again").clicked() {
            use_model(library, None);
        }
    }

    /// Returns where a drag puts the socket. It slides in the model's plane that most faces the camera, so that from
    /// the side it stays on the gun's middle line.
    fn handle(&mut self, ui: &Ui, shown: &ShownViewport, index: usize, socket: Vec3) -> Option<Vec3> {
        let (pane, lens, name) = (shown.response.rect, &shown.lens, SOCKETS[index]);
        let at = shown.project(ORIGIN + socket).filter(|at| pane.contains(*at))?;
        let grip = Rect::from_center_size(at, Vec2::splat(16.0));
        let response = ui.interact(grip, Id::unique(("socket", index)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} handle")));
        let (painter, is_lit) = (ui.painter_at(pane), response.hovered() || response.dragged());
        painter.circle(
            at,
            5.5,
            if is_lit { color::WARN } else { ui::series(index).color },
            Stroke::new(1.5, color::PANEL),
        );
        let galley = painter.layout_no_wrap(name.to_owned(), font::small(), color::TEXT_STRONG);
        let side = if name == "Grip" { 15.0 } else { -15.0 };
        let place = Align2::CENTER_CENTER.anchor_size(at + Vec2::Y * side, galley.size());
        painter.rect_filled(place.expand2(Vec2::new(4.0, 1.0)), 3.0, color::PANEL.gamma_multiply(0.8));
        painter.galley(place.min, galley, color::TEXT_STRONG);
        if is_lit {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        if response.drag_started() {
            self.dragged_from = Some(socket);
        }
        let pressed_at = ui.input(|input| input.pointer.press_origin()).filter(|_| response.dragged())?;
        let (from, moved) = (self.dragged_from?, response.interact_pointer_pos()? - pressed_at);
        let meters_per_point = -2.0 * lens.slope.y * lens.local(ORIGIN + from).z / pane.height();
        let mut shift = lens.rotation * Vec3::new(moved.x, -moved.y, 0.0) * meters_per_point;
        shift[(lens.rotation * Vec3::Z).abs().max_position()] = 0.0;
        Some(millimeters(from + shift))
    }
}

fn millimeters(point: Vec3) -> Vec3 {
    (point * 1000.0).round() / 1000.0 + 0.0
}
