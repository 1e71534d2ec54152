//! Between a plot's values and the screen.

use eframe::egui::{Pos2, Rect};
use egui_plot::{PlotPoint, PlotTransform};

use super::axis::PlotAxis;

pub struct Mapping {
    pub x: PlotAxis,
    pub y: PlotAxis,
    pub transform: PlotTransform,
}

impl Mapping {
    pub fn frame(&self) -> Rect {
        *self.transform.frame()
    }

    pub fn to_screen(&self, [x, y]: [f64; 2]) -> Pos2 {
        self.transform.position_from_point(&PlotPoint::new(self.x.place(x), self.y.place(y)))
    }

    pub fn to_value(&self, position: Pos2) -> [f64; 2] {
        let place = self.transform.value_from_position(position);
        [self.x.value(place.x), self.y.value(place.y)]
    }
}
