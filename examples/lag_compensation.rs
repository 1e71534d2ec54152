//! Lag compensation added to a bare game loop: `cargo run --example lag_compensation --no-default-features`.

use std::time::Duration;

use hitlab::geometry::{Ray, Shape};
use hitlab::rewind::{Body, BodyId, Capacity, History, Moment, Part};

const TICK: Duration = Duration::from_micros(15_625);
const RUNNER: BodyId = BodyId(1);
const ZONES: [&str; 2] = ["head", "chest"];

/// The game's own animation: a runner 20 m away, crossing at 6 m/s.
fn runner_at(tick: u32) -> [Part; 2] {
    let x = 6.0 * (TICK * tick).as_secs_f32();
    let head = Shape::Sphere { center: [x, 1.65, -20.0], radius: 0.11 };
    let chest = Shape::Capsule { a: [x, 0.9, -20.0], b: [x, 1.3, -20.0], radius: 0.2 };
    [Part::new(0, head, 0), Part::new(1, chest, 1)]
}

/// A client that draws `lag` ticks behind the server aims at the head it sees, and sends the moment that it drew.
fn client_shot(server_tick: u32, lag: u32) -> Result<(Moment, Ray), hitlab::geometry::Invalid> {
    let drawn = Moment::new(server_tick - lag, server_tick - lag + 1, 0.4);
    let head = runner_at(drawn.from)[0].shape.blend(&runner_at(drawn.to)[0].shape, drawn.alpha);
    Ok((drawn, Ray::between([0.0, 1.65, 0.0], head.center())?))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // 1. Keep 200 ms of history, and room for snapshots that are up to 2 ticks apart.
    let mut history = History::of_poses(Capacity::covering(Duration::from_millis(200), TICK, 2));

    for tick in 0..100 {
        // 2. After each step of the game, record every body.
        history.record_poses(tick, [Body::new(RUNNER, runner_at(tick))])?;

        // 3. When a shot arrives, cast it at the moment its shooter saw.
        if tick > 0 && tick % 32 == 0 {
            let lag = tick / 5;
            let (drawn, shot) = client_shot(tick, lag)?;
            for (label, moment) in [("as it is now", Moment::tick(tick)), ("rewound", drawn)] {
                let verdict = match history.at(moment).map(|world| world.cast_ray(&shot)) {
                    Ok(Some(hit)) => format!("{} at {:.2} m", ZONES[hit.zone as usize], hit.distance),
                    Ok(None) => "miss".to_owned(),
                    Err(why) => format!("not judged: {why}"),
                };
                println!("{:3} ms behind, {label:12}  {verdict}", (TICK * lag).as_millis());
            }
        }
    }
    Ok(())
}
