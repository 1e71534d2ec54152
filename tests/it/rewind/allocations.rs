//! Counts allocations, to hold the promise that a query and a steady tick make none.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use hitlab_lab::rewind::{Crowd, TICKS_KEPT, measure, there_and_back};
use hitlab_rewind::geometry::Shape;
use hitlab_rewind::{BodyId, Capacity, History, Part, Strategy};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Span, ms};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes unchanged to the system's allocator.
#[allow(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// How often `work` allocates on this thread.
pub fn allocations_in(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn a_query_and_a_steady_tick_allocate_nothing() {
    let crowd = Crowd::new(70, Seed(3));
    let shots = crowd.shots(200);
    let (mut hits, mut parts) = (Vec::with_capacity(1024), Vec::with_capacity(16));
    for &strategy in Strategy::ALL {
        let mut history = History::new(crowd.rig(), strategy, Capacity::ticks(TICKS_KEPT));
        history.set_world([Part::new(0, Shape::cuboid([0.0, -1.0, 0.0], [99.0, 1.0, 99.0]), 0)]).unwrap();
        let record = |history: &mut History<_>, ticks: std::ops::Range<u32>| {
            // One body is replaced by a new life every few ticks, as in a match.
            for tick in ticks {
                let bodies = crowd.bodies(there_and_back(tick, TICKS_KEPT) as u32).map(|mut body| {
                    body.id = if body.id.0 == 0 { BodyId(u64::from(100 + tick / 8)) } else { body.id };
                    body
                });
                history.record(tick, bodies).unwrap();
            }
        };
        assert!(allocations_in(|| record(&mut history, 0..TICKS_KEPT)) > 0, "the counter must see the history fill");

        let queries = allocations_in(|| {
            for (moment, ray) in &shots {
                let rewound = history.at(*moment).unwrap().one_hit_per_body().filter(|hit| hit.zone != 3);
                black_box((rewound.cast_ray(ray), rewound.cast_sphere(ray, 0.2).unwrap()));
                black_box((rewound.cast_ray_at(ray, BodyId(5), 0), rewound.pose(BodyId(5), &mut parts)));
                rewound.cast_ray_all(ray, &mut hits);
                rewound.cast_sphere_all(ray, 0.2, &mut hits).unwrap();
                rewound.overlap_sphere(ray.point_at(20.0), 3.0, &mut hits).unwrap();
            }
        });
        record(&mut history, TICKS_KEPT..2 * TICKS_KEPT);
        let ticks = allocations_in(|| record(&mut history, 2 * TICKS_KEPT..150));
        assert_eq!((queries, ticks), (0, 0), "{strategy:?}");
    }
}

#[test]
fn the_benchmark_reports_what_its_stopwatch_says_and_states_take_less_room_than_poses() {
    let clock = Cell::new(Span::ZERO);
    let stopwatch = || clock.replace(clock.get() + ms(32));
    let [poses, states] =
        [Strategy::StoredPoses, Strategy::AnimationState].map(|strategy| measure(10, strategy, Seed(1), &stopwatch));
    assert_eq!((poses.ray_ns, poses.record_us), (15_625.0, 1000.0));
    assert!(states.bytes * 2 < poses.bytes, "{states:?} against {poses:?}");
}
