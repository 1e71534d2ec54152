//! Where the ticks of a plot's axis or a timeline fall, and what they are called.

const DIGITS: [f64; 3] = [1.0, 2.0, 5.0];

/// The smallest of 1, 2 or 5 times a power of ten that is at least `rough`.
pub fn round_step(rough: f64) -> f64 {
    let decade = libm::exp10(libm::log10(rough).floor());
    decade * DIGITS.into_iter().find(|digit| digit * decade >= rough * 0.999).unwrap_or(10.0)
}

/// Round values between two ends, about `most` of them at most. The ends of a `log` axis are given as logarithms.
pub fn round_values([low, high]: [f64; 2], most: f64, log: bool) -> Vec<f64> {
    let rough = (high - low) / most;
    if !(rough.is_finite() && rough > 0.0) {
        return Vec::new();
    }
    if log && high - low >= 0.7 {
        let digits = if rough <= 0.34 { &DIGITS[..] } else { &DIGITS[..1] };
        let decades = (low.floor().max(-30.0) as i32..=high.ceil().min(30.0) as i32).step_by(rough.ceil() as usize);
        let values = decades.flat_map(|decade| digits.iter().map(move |digit| digit * libm::exp10(decade.into())));
        return values.filter(|value| (low..=high).contains(&libm::log10(*value))).collect();
    }
    let [low, high] = [low, high].map(|end| if log { libm::exp10(end) } else { end });
    let step = round_step((high - low) / most);
    let counts = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
    counts.take(64).map(|count| count as f64 * step).collect()
}

pub fn label(value: f64) -> String {
    let (divisor, suffix) = match value.abs() {
        1e6.. => (1e6, "M"),
        1e4.. => (1e3, "k"),
        _ => (1.0, ""),
    };
    format!("{}{suffix}", (value / divisor) as f32 + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ends: [f64; 2], most: f64, log: bool) -> String {
        round_values(ends, most, log).into_iter().map(label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_fall_on_round_values_inside_the_axis() {
        assert_eq!(labels([-0.25, 0.3], 6.0, false), "-0.2 -0.1 0 0.1 0.2 0.3");
        assert_eq!(labels([0.0, 45_000.0], 3.0, false), "0 20k 40k");
        assert_eq!(labels([0.0, 1.5], 8.0, true), "1 2 5 10 20");
        assert_eq!(labels([0.0, 7.0], 4.0, true), "1 100 10k 1M");
        assert_eq!(labels([1.0, 1.0], 8.0, false), "");
    }
}
