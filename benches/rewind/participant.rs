//! What the benchmark asks of each library.

use std::hint::black_box;

use hitlab_rewind::Moment;
use hitlab_rewind::geometry::Ray;

/// A history under test, with the poses of every tick in the form that it takes.
pub trait Participant {
    fn record(&mut self, tick: u32, poses_of: usize);
    /// The body that is hit first, and how far along the ray.
    fn cast(&self, moment: Moment, ray: &Ray) -> Option<(u64, f32)>;

    fn cast_all(&self, shots: &[(Moment, Ray)]) {
        for (moment, ray) in shots {
            black_box(self.cast(*moment, ray));
        }
    }
}
