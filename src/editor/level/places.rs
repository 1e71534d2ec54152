//! Placing, moving and removing a map's markers, in the plan or in 3D. Each change is an edit of the map's document.

use eframe::egui::{CursorIcon, Sense, Ui};
use glam::Vec3;
use hitlab_render::{Color, Mark};
use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::map::{Map, Spot};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::SHOOTER;

use super::canvas::MapCanvas;
use super::floor_plan::FloorPlan;
use super::marker::MapMarker;
use crate::editor::documents::{Libraries, Library};
use crate::editor::ui::{self, Button, NumberField, Property, Tone, color, space};
use crate::editor::viewport::player_color;
use crate::editor::workspace::{Command, Context};

#[derive(Default)]
pub struct PlaceLayer {
    selected: Option<MapMarker>,
    /// What the next click places, as an index into [`MapMarker::addable`].
    placing: Option<usize>,
    is_refused: bool,
}

/// The markers in play may have followed the model since the document was written. An edit starts from those.
fn edit(maps: &mut Library<Map>, in_play: &Map, marker: MapMarker, change: impl FnOnce(&mut Map)) {
    maps.edit(|map| {
        if !matches!(marker, MapMarker::Spot(..)) {
            map.take_places_of(in_play);
        }
        change(map);
    });
}

/// Returns its name in the map, which may have had it already.
pub fn save_spot(spot: &Spot, maps: &mut Library<Map>) -> String {
    let is_same = |own: &&Spot| **own == Spot { name: own.name.clone(), ..spot.clone() };
    maps.value().spots.iter().find(is_same).map(|own| own.name.clone()).unwrap_or_else(|| {
        let is_free = maps.value().spots.iter().all(|own| own.name != spot.name);
        let name = if is_free { spot.name.clone() } else { maps.value().free_spot_name() };
        maps.edit(|map| map.spots.push(Spot { name: name.clone(), ..spot.clone() }));
        name
    })
}

pub fn benchmark_at(spot: String, libraries: &mut Libraries, cx: &mut Context) {
    cx.notify(Tone::Info, format!("Peek, cover and duel now play at {spot}. The scenario's Spot field undoes that."));
    libraries.scenarios.edit(|scenario| scenario.spot = Some(spot));
    cx.emit(Command::BenchmarkAtTheSpot);
}

/// For the 3D view: the room that a player takes at each spawn, and a pole at each flag.
pub fn outlines(map: &Map, plan: &FloorPlan) -> Vec<Mark> {
    let (radius, height_m) = (plan.character.movement.radius_m, plan.character.movement.height_m);
    let outline = |(marker, feet): (MapMarker, Vec3)| {
        let color = Color(marker.face().1.to_array());
        let [a, b] = [radius, height_m - radius].map(|meters| (feet + Vec3::Y * meters).into());
        match marker {
            MapMarker::Spawn { .. } | MapMarker::Spot(..) => {
                Some(Mark::Wire { shape: Shape::Capsule { a, b, radius }, color })
            }
            MapMarker::Flag(_) => {
                Some(Mark::Line { from: feet, to: feet + Vec3::Y * 1.5 * height_m, color, width_px: 3.0 })
            }
            MapMarker::Site(_) => None,
        }
    };
    MapMarker::all(map).into_iter().filter(|(_, feet)| feet.y < plan.cut_m).filter_map(outline).collect()
}

impl PlaceLayer {
    pub fn overlay(&mut self, ui: &Ui, canvas: &MapCanvas, map: &Map, maps: &mut Library<Map>) {
        for site in &map.sites {
            canvas.paint_area(site.center.into(), site.radius_m, color::WARN);
        }
        for spot in &map.spots {
            canvas.paint_line([spot.holder.into(), spot.peeker_to.into()], color::TEXT_WEAK);
            canvas.paint_line([spot.peeker_from.into(), spot.peeker_to.into()], player_color(SHOOTER));
        }
        let added = self.placing.and_then(|index| MapMarker::addable(map)[index].1);
        let mut put = added.zip(canvas.clicked_at());
        for (marker, feet) in MapMarker::all(map) {
            let name = marker.name(map);
            let pin = canvas.pin(ui, canvas.at(feet), &name, Sense::click_and_drag());
            let held = pin.interact_pointer_pos().filter(|_| pin.dragged() || pin.drag_stopped());
            let (at, (text, fill)) = (held.unwrap_or(canvas.at(feet)), marker.face());
            if pin.clicked() || pin.drag_started() {
                (self.selected, self.placing) = (Some(marker), None);
            }
            if let Some(pointer) = held {
                self.is_refused = canvas.standing_under(pointer).is_none();
                put = pin.drag_stopped().then_some((marker, pointer));
            }
            let fill = if held.is_some() || canvas.shows(feet) { fill } else { fill.lerp_to_gamma(color::WELL, 0.55) };
            if let Some(yaw_deg) = marker.facing_deg(map) {
                let ahead = (canvas.at(feet + Angles::new(yaw_deg, 0.0).direction()) - canvas.at(feet)).normalized();
                canvas.painter.line_segment([at, at + ahead * 15.0], (2.0, fill));
            }
            canvas.paint_pin(at, &text, fill, self.selected == Some(marker));
            pin.on_hover_cursor(CursorIcon::Grab).on_hover_text(name);
        }
        if let Some((marker, pointer)) = put {
            let feet = canvas.standing_under(pointer);
            self.is_refused = feet.is_none();
            if let Some(feet) = feet {
                edit(maps, map, marker, |map| marker.put(map, feet));
                (self.selected, self.placing) = (Some(marker), None);
            }
        }
        if self.is_refused {
            canvas.paint_hint("A player cannot stand there");
        } else if self.placing.is_some() {
            canvas.paint_hint("Click a floor to place it");
        }
    }

    pub fn show(&mut self, ui: &mut Ui, map: &Map, libraries: &mut Libraries, cx: &mut Context) {
        ui::scrolled(ui, |ui| {
            ui::heading(ui, "Place");
            ui.horizontal_wrapped(|ui| {
                for (index, (name, marker)) in MapMarker::addable(map).into_iter().enumerate() {
                    let is_chosen = self.placing == Some(index);
                    if ui.add_enabled(marker.is_some(), Button::new(name).selected(is_chosen)).clicked() {
                        (self.placing, self.is_refused) = ((!is_chosen).then_some(index), false);
                    }
                }
            });
            ui::hint(ui, "Drag a marker to move it. A dim one is on a floor that is hidden from here.");
            ui.add_space(space::GAP);
            if let Some((marker, feet)) =
                MapMarker::all(map).into_iter().find(|(marker, _)| self.selected == Some(*marker))
            {
                ui::heading(ui, &marker.name(map));
                ui::fact(ui, "Position", &format!("{:.1}, {:.1}, {:.1} m", feet.x, feet.y, feet.z));
                self.details(ui, marker, map, libraries, cx);
            }
        });
    }

    fn details(&mut self, ui: &mut Ui, marker: MapMarker, map: &Map, libraries: &mut Libraries, cx: &mut Context) {
        if let Some(mut yaw_deg) = marker.facing_deg(map) {
            Property::new("Facing").help("0 is up in the plan, and 90 is to the right.").show(ui, |ui| {
                if ui.add(NumberField::new("Facing of the spawn", &mut yaw_deg, -360.0..=360.0).unit("°")).changed() {
                    edit(&mut libraries.maps, map, marker, |map| marker.turn(map, yaw_deg));
                }
            });
        }
        if let MapMarker::Site(index) = marker {
            let mut radius_m = map.sites[index].radius_m;
            Property::new("Radius").help("How far from its middle a bomb can be planted.").show(ui, |ui| {
                if ui.add(NumberField::new("Radius of the site", &mut radius_m, 0.5..=50.0).unit("m")).changed() {
                    edit(&mut libraries.maps, map, marker, |map| map.sites[index].radius_m = radius_m);
                }
            });
        }
        ui.add_space(space::GAP);
        ui.horizontal_wrapped(|ui| {
            if let MapMarker::Spot(index, _) = marker
                && ui::button(ui, "Benchmark here").clicked()
            {
                benchmark_at(map.spots[index].name.clone(), libraries, cx);
            }
            let label = if matches!(marker, MapMarker::Flag(_)) { "Remove both bases" } else { "Remove" };
            if ui.add_enabled(marker.can_remove(map), Button::new(label)).clicked() {
                edit(&mut libraries.maps, map, marker, |map| marker.remove(map));
                self.selected = None;
            }
        });
    }
}
