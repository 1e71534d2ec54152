//! The live link's rate.

use std::time::Duration;

use hitlab_online::live_link::LinkPace;

#[test]
fn a_flood_is_slowed_to_the_stated_rate_and_a_game_under_it_never_waits() {
    let seconds_for = |batches: u32, lines: usize, gap: Duration| {
        let (mut pace, mut now) = (LinkPace::default(), Duration::ZERO);
        (0..batches).for_each(|_| now += gap + pace.wait_after(now, lines, lines * 700));
        now.as_secs_f64().round()
    };
    assert_eq!(seconds_for(6000, 100, Duration::from_millis(10)), 60.0);
    assert_eq!(seconds_for(5500, 100, Duration::ZERO), 10.0);
}
