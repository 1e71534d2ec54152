//! Student's t distribution.

/// The chance that |T| is at least |t|.
pub fn two_sided_p(t: f64, freedom: f64) -> f64 {
    if t.is_infinite() { 0.0 } else { incomplete_beta(freedom / (freedom + t * t), freedom / 2.0, 0.5) }
}

/// How many standard errors either side make a 95% interval.
pub fn critical_95(freedom: f64) -> f64 {
    // The answer lies between the normal's and that for one degree of freedom.
    bisect(0.05, freedom, (1.9, 12.8))
}

/// The |t| that is passed with a chance of `p`, which is at least 0.0001.
pub fn critical(p: f64, freedom: f64) -> f64 {
    bisect(p, freedom, (0.0, 10_000.0))
}

fn bisect(p: f64, freedom: f64, (mut low, mut high): (f64, f64)) -> f64 {
    for _ in 0..36 {
        let middle = f64::midpoint(low, high);
        if two_sided_p(middle, freedom) > p { low = middle } else { high = middle }
    }
    high
}

/// The regularized incomplete beta function, by its continued fraction.
fn incomplete_beta(x: f64, a: f64, b: f64) -> f64 {
    if x <= 0.0 || x >= 1.0 {
        return x.clamp(0.0, 1.0);
    }
    if x > (a + 1.0) / (a + b + 2.0) {
        return 1.0 - incomplete_beta(1.0 - x, b, a);
    }
    let log_beta = libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b);
    let front = libm::exp(a * libm::log(x) + b * libm::log1p(-x) - log_beta) / a;
    let nonzero = |value: f64| if value.abs() < 1e-300 { 1e-300 } else { value };
    let (mut fraction, mut above, mut below) = (1.0, 1.0, 0.0);
    for step in 1..2000 {
        let m = f64::from(step / 2);
        let term = if step % 2 == 0 {
            m * (b - m) * x / ((a + 2.0 * m - 1.0) * (a + 2.0 * m))
        } else {
            -(a + m) * (a + b + m) * x / ((a + 2.0 * m) * (a + 2.0 * m + 1.0))
        };
        below = 1.0 / nonzero(1.0 + term * below);
        above = nonzero(1.0 + term / above);
        fraction *= above * below;
        if (above * below - 1.0).abs() < 1e-14 {
            break;
        }
    }
    front / fraction
}
