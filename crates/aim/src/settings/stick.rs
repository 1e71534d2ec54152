//! The stages that take a stick to a turn rate, with no target involved.

use hitlab_schema::{Problems, choice, record};

use super::point_list::check_rising;

choice! {
    #[derive(Copy, Eq)]
    pub enum DeadZoneShape {
        /// A circle, with the rest of the travel stretched so that output starts from zero. Keeps the direction.
        ScaledRadial,
        /// A circle, with a jump in output at its edge. Keeps the direction.
        Radial,
        /// A band along each axis, which snaps slow movement to level or upright.
        Axial,
        /// A wedge along each axis, which helps fast turns stay level. It does not silence a stick at rest.
        Sloped,
        /// Scaled radial, then sloped.
        Hybrid,
    }
}

record! {
    #[derive(Copy)]
    pub struct DeadZone {
        /// When off, the raw stick goes straight to the response curve.
        enabled: bool = true => ("Enabled"),
        /// The outline of the ignored region.
        shape: DeadZoneShape = DeadZoneShape::ScaledRadial => ("Shape"),
        /// Deflection up to this is ignored.
        inner: f32 = 0.1 => ("Inner", "", 0.0..=0.6),
        /// Deflection within this of the rim counts as full tilt.
        outer: f32 = 0.02 => ("Outer", "", 0.0..=0.3),
    }
}

record! {
    #[derive(Copy)]
    pub struct CurvePoint {
        /// Deflection, after the dead zone.
        input: f32 = 1.0 => ("Input", "", 0.0..=1.0),
        /// The share of the full turn rate.
        output: f32 = 1.0 => ("Output", "", 0.0..=1.0),
    }
}

choice! {
    pub enum Curve {
        /// The turn rate is in proportion to the deflection.
        Linear,
        /// Deflection raised to a power.
        Power {
            /// Above 1 gives finer control near the center.
            exponent: f32 = 2.0 => ("Exponent", "", 0.5..=6.0),
        },
        /// Gentle at both ends and steep in the middle.
        S {
            /// 0 is linear; at 1 both ends are level.
            amount: f32 = 0.7 => ("Amount", "", 0.0..=1.0),
        },
        /// Steep at both ends and gentle in the middle.
        ReverseS {
            /// 0 is linear; at 1 the middle is level.
            amount: f32 = 0.5 => ("Amount", "", 0.0..=1.0),
        },
        /// A spline through rising points that never overshoots. (0, 0) and (1, 1) are implied where an end is left out.
        Points(Vec<CurvePoint>),
    }
}

record! {
    pub struct Response {
        /// When off, the response is linear.
        enabled: bool = true => ("Enabled"),
        /// Acts on the length of the deflection, and keeps its direction.
        curve: Curve = Curve::Power { exponent: 2.0 } => ("Curve"),
    }
    check = check_response;
}

fn check_response(response: &Response, problems: &mut Problems) {
    let Curve::Points(points) = &response.curve else { return };
    check_rising("curve", "input", points.iter().map(|point| point.input), problems);
    for (index, pair) in points.windows(2).enumerate() {
        if pair[1].output < pair[0].output {
            let cause = format!("the response falls from {} to {}; it may only rise", pair[0].output, pair[1].output);
            problems.add(format!("curve.{}.output", index + 1), cause);
        }
    }
}

record! {
    #[derive(Copy)]
    pub struct Rates {
        /// Left and right, at full tilt.
        yaw_dps: f32 = 180.0 => ("Yaw", "°/s", 1.0..=1500.0),
        /// Up and down, at full tilt.
        pitch_dps: f32 = 120.0 => ("Pitch", "°/s", 1.0..=1500.0),
    }
}

record! {
    #[derive(Copy)]
    pub struct Turn {
        /// From the hip.
        hip: Rates = Rates::default() => ("Hip"),
        /// In ADS or a scope, before zoom and the weapon's own sensitivity.
        ads as "sights": Rates = Rates { yaw_dps: 110.0, pitch_dps: 75.0 } => ("ADS"),
        /// Limits how fast each axis gains speed. Slowing is always instant.
        acceleration_dps2: Option<f32> = None => ("Acceleration", "°/s²", 10.0..=20000.0),
    }
}

record! {
    #[derive(Copy)]
    pub struct Boost {
        /// When off, full tilt turns at the plain rates.
        enabled: bool = true => ("Enabled"),
        /// The deflection, after the dead zone, that counts as full tilt.
        threshold: f32 = 0.95 => ("Threshold", "", 0.5..=1.0),
        /// Added to the yaw rate.
        yaw_dps: f32 = 120.0 => ("Extra yaw", "°/s", 0.0..=1500.0),
        /// Added to the pitch rate.
        pitch_dps: f32 = 0.0 => ("Extra pitch", "°/s", 0.0..=1500.0),
        /// The share of the boost that is left in ADS.
        in_ads as "in_sights": f32 = 0.0 => ("In ADS", "", 0.0..=1.0),
        /// How long full tilt is held before the boost begins.
        delay_ms: f32 = 100.0 => ("Delay", "ms", 0.0..=2000.0),
        /// How long the boost then takes to reach its full size.
        ramp_ms: f32 = 300.0 => ("Ramp", "ms", 0.0..=3000.0),
    }
}

record! {
    #[derive(Copy)]
    pub struct FovScaling {
        /// When off, zoom does not change the turn rate.
        enabled: bool = true => ("Enabled"),
        /// At 1, the picture moves across the screen equally fast at every zoom.
        amount: f32 = 1.0 => ("Amount", "", 0.0..=1.0),
    }
}
