//! 1,000 players on one hub, over loopback: how long quick match takes, beside one request from each.

mod crowd;

fn main() {
    let measured = crowd::measure(crowd::players());
    println!("{measured}");
    assert!(measured.meets_the_goal(), "the goal is under 5 s, with nobody cut off and no party split");
}
