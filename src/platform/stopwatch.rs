//! The wall clock, for the few measurements that are of real time.

use hitlab_sim::time::Span;

/// Returns a function that tells the real time since this call.
pub fn start() -> impl Fn() -> Span + Send + Sync {
    let started = std::time::Instant::now();
    move || Span::from_nanos(i64::try_from(started.elapsed().as_nanos()).unwrap_or(i64::MAX))
}
