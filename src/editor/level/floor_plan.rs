//! A map from above: for each pixel, the highest floor in play and the nearest place to stand on it.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use hitlab_import::level::{is_buried, stranded};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::navigation::{Ground, Terrain};
use hitlab_sim::game::world::World;

const LONGEST_SIDE_PX: f32 = 800.0;
const FINEST_M: f32 = 0.05;
/// How far around a place its floor is looked for, at the least.
const REACH_M: f32 = 0.9;
/// The floor is looked for from this high above a place. Floors nearer in height than this are one storey.
const WAIST_M: f32 = 1.0;
/// How high the walls on the highest floor shown stand in the 3D view.
const CUT_ABOVE_M: f32 = 1.5;

#[derive(Clone, PartialEq)]
pub struct PlanSource {
    map: Map,
    character: Character,
    top_m: Option<f32>,
}

impl PlanSource {
    pub fn new(setup: &Setup, top_m: Option<f32>) -> Self {
        Self { map: Map { spots: Vec::new(), ..setup.map.clone() }, character: setup.character_of(0).clone(), top_m }
    }

    /// Whether it is that map, or one that an edit may have made it from.
    pub fn is_of(&self, map: &Map) -> bool {
        self.map.model == map.model && (self.map.name == map.name || self.map.blocks == map.blocks)
    }
}

#[derive(Clone, Copy)]
pub struct FloorPixel {
    /// An index into the terrain's places.
    pub place: u32,
    pub height_m: f32,
}

pub struct FloorPlan {
    pub world: World,
    /// The blocks and ramps alone, which the 3D view never cuts.
    solids: World,
    /// The height above which the 3D view leaves out an imported level.
    pub cut_m: f32,
    pub terrain: Terrain,
    pub character: Character,
    /// The corners of all floors in play, shown or not.
    pub bounds: [Vec3; 2],
    pub pixel_m: f32,
    pub size: IVec2,
    /// In rows, from the least Z.
    pub pixels: Vec<Option<FloorPixel>>,
    /// Names the markers at which a player cannot stand.
    pub stranded: Option<String>,
}

impl FloorPlan {
    pub fn of(PlanSource { map, character, top_m }: &PlanSource) -> Arc<Self> {
        let world = World::new(map);
        let terrain = Terrain::survey(map, &world, character);
        let graph = Arc::clone(&terrain.graph);
        let in_play = graph.places.iter().zip(0_u32..).filter(|(_, index)| terrain.in_play[*index as usize]);
        let mut places: Vec<_> = in_play.filter(|(place, _)| place.area_m2 > 0.0).collect();
        places.sort_by(|(a, _), (b, _)| a.feet.y.total_cmp(&b.feet.y));
        let margin = Vec3::new(2.0, 0.0, 2.0) * REACH_M;
        let around = places.iter().map(|(place, _)| [place.feet - margin, place.feet + margin]);
        let bounds = around.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([Vec3::ZERO; 2]);
        let extent = (bounds[1] - bounds[0]).xz();
        let pixel_m = (extent.max_element() / LONGEST_SIDE_PX).max(FINEST_M);
        let size = (extent / pixel_m).ceil().as_ivec2();
        let pixels = vec![None; size.element_product() as usize];
        let solids = World::new(&Map { model: None, ..map.clone() });
        let cut_m = top_m.unwrap_or(f32::MAX).min(bounds[1].y) + CUT_ABOVE_M;
        let mut plan = Self {
            world,
            solids,
            cut_m,
            terrain,
            character: character.clone(),
            bounds,
            pixel_m,
            size,
            pixels,
            stranded: stranded(map),
        };
        for (place, index) in places.into_iter().filter(|(place, _)| top_m.is_none_or(|top_m| place.feet.y <= top_m)) {
            plan.spread(index, REACH_M.max(place.area_m2.sqrt()).max(pixel_m));
        }
        Arc::new(plan)
    }

    /// Gives a place the floor around it, as far as walls and edges. Places come lowest first.
    fn spread(&mut self, place: u32, reach_m: f32) {
        let feet = self.feet(place);
        let (low, high) = (self.pixel_of(feet.xz() - reach_m), self.pixel_of(feet.xz() + reach_m));
        for pixel in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let Some(index) = self.index_of(pixel) else { continue };
            let point = self.bounds[0].xz() + (pixel.as_vec2() + 0.5) * self.pixel_m;
            let away = |place: u32| self.feet(place).xz().distance_squared(point);
            self.pixels[index] = match self.pixels[index] {
                Some(known) if feet.y - known.height_m < WAIST_M => {
                    Some(if away(place) < away(known.place) { FloorPixel { place, ..known } } else { known })
                }
                below => self.floor_beside(feet, point).map(|height_m| FloorPixel { place, height_m }).or(below),
            };
        }
    }

    fn floor_beside(&self, feet: Vec3, point: Vec2) -> Option<f32> {
        let above = Vec3::new(point.x, feet.y + WAIST_M, point.y);
        let (down_m, _) = self.world.first_hit(above, Vec3::NEG_Y, 1.7 * WAIST_M)?;
        self.world.is_clear(feet.with_y(above.y), above, &[]).then_some(above.y - down_m)
    }

    fn pixel_of(&self, point: Vec2) -> IVec2 {
        ((point - self.bounds[0].xz()) / self.pixel_m).floor().as_ivec2()
    }

    fn index_of(&self, pixel: IVec2) -> Option<usize> {
        let is_inside = pixel.cmpge(IVec2::ZERO).all() && pixel.cmplt(self.size).all();
        is_inside.then(|| (pixel.y * self.size.x + pixel.x) as usize)
    }

    pub fn feet(&self, place: u32) -> Vec3 {
        self.terrain.graph.places[place as usize].feet
    }

    pub fn is_empty(&self) -> bool {
        self.pixels.is_empty()
    }

    pub fn pixel(&self, pixel: IVec2) -> Option<FloorPixel> {
        self.pixels[self.index_of(pixel)?]
    }

    pub fn floor_at(&self, point: Vec2) -> Option<FloorPixel> {
        self.pixel(self.pixel_of(point))
    }

    /// Whether these feet are on the floor that is shown there, and not above or under it.
    pub fn shows(&self, feet: Vec3) -> bool {
        self.floor_at(feet.xz()).is_some_and(|floor| (floor.height_m - feet.y).abs() < WAIST_M)
    }

    /// The feet of a player who is put on the floor at `point`. `None` if there is no room.
    pub fn standing_at(&self, point: Vec3) -> Option<Vec3> {
        Ground { world: &self.world, character: &self.character }
            .rest(point, 0.8)
            .filter(|feet| !is_buried(&self.world, *feet))
    }

    /// How far along a line the first surface is that the 3D view draws.
    pub fn first_drawn_m(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let faces = self.world.level().into_iter().flat_map(|level| level.hits(origin, direction));
        let drawn = faces.filter(|face| face.is_front && origin.y + direction.y * face.distance <= self.cut_m);
        let solid = self.solids.first_hit(origin, direction, f32::MAX / 2.0).map(|(meters, _)| meters);
        drawn.take(1).map(|face| face.distance).chain(solid).reduce(f32::min)
    }

    /// The place in play whose floor `point` is on.
    pub fn place_at(&self, point: Vec3) -> Option<u32> {
        let drawn = self.floor_at(point.xz()).filter(|_| self.shows(point)).map(|floor| floor.place);
        drawn.or_else(|| {
            self.terrain.place_near(point, |_| true).filter(|place| self.feet(*place).distance(point) < REACH_M)
        })
    }

    /// The lowest and highest floor, rounded up, if one may hide another.
    pub fn storeys_m(&self) -> Option<[f32; 2]> {
        let [lowest, highest] = self.bounds.map(|corner| corner.y.ceil());
        (highest - lowest > WAIST_M).then_some([lowest, highest])
    }
}
