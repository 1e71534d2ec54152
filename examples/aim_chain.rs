//! The aim chain in a bare game loop: a player holds the stick a little to the right as an enemy runs past.
//!
//! `cargo run --example aim_chain --no-default-features [PROFILE.ron]`

use hitlab::aim::{Chain, Frame, Profile, Target};

const FPS: u32 = 60;
const EYE: [f32; 3] = [0.0, 1.66, 0.0];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let profile = match std::env::args().nth(1) {
        Some(path) => Profile::from_ron(&std::fs::read_to_string(path)?)?,
        None => Profile::built_in("default").ok_or("the default profile is missing")?,
    };
    let mut chain = Chain::default();
    let [mut yaw_deg, mut pitch_deg] = [0.0_f32; 2];

    println!("{}, in degrees a second\n time    stick  slowdown      pull   target", profile.name());
    for number in 0..2 * FPS {
        let time_s = number as f32 / FPS as f32;
        // A game lists the living enemies that the player can see, where this frame draws them.
        let x = -2.0 + 4.0 * time_s;
        let enemy = Target::new(1, [x, 0.95, -15.0], [x, 1.66, -15.0], 0.25);

        let (yaw, pitch) = (yaw_deg.to_radians(), pitch_deg.to_radians());
        let forward = [yaw.sin() * pitch.cos(), pitch.sin(), -yaw.cos() * pitch.cos()];
        let mut frame = Frame::new(1.0 / FPS as f32, EYE, forward);
        frame.stick = [0.22, 0.0];

        let readout = chain.step(&profile, &frame, &[enemy]);
        yaw_deg += readout.turn_deg[0];
        pitch_deg += readout.turn_deg[1];
        // A shot fired now would leave along the new view, turned further by `readout.bend_deg`.

        if number % 10 == 0 {
            let [stick, slowdown, pull] = [readout.stick_dps[0], readout.slowdown_dps[0], readout.pull_dps[0]];
            let target = if readout.target.is_some() { "held" } else { "none" };
            println!("{time_s:>5.2} {stick:>8.1} {slowdown:>9.1} {pull:>9.1} {target:>8}");
        }
    }
    Ok(())
}
