//! Every benchmark that is registered.

use hitlab_import::pings::RecordingAnswers;
use hitlab_lab::harness::*;
use hitlab_lab::registry;
use hitlab_sim::assets::setup::Setup;

use crate::platform::runs;

#[test]
fn every_benchmark_describes_itself_soundly() {
    for about in registry::all().map(|experiment| experiment.about()) {
        let mut plan = Plan { axes: PlannedAxis::usual(about), ..Plan::new(about, &Setup::standard()) };
        runs::embed_files(about, &mut plan, &RecordingAnswers::default()).unwrap();
        Sweep::new(plan).unwrap().vet().unwrap();
        let plotted = about.plots.iter().flat_map(|plot| match *plot {
            Headline::Lines { metric, .. } | Headline::Stack { metric } => vec![metric],
            Headline::Tradeoff { x, y, .. } => vec![x, y],
        });
        let named = about.metrics.iter().filter_map(|metric| match metric.role {
            MetricRole::PartOf(key) | MetricRole::ReferenceFor(key) => Some(key),
            MetricRole::Main | MetricRole::Detail => None,
        });
        plotted.chain(named).for_each(|key| assert!(about.metric(key).is_some(), "{}: {key}", about.name));
        about.common.iter().for_each(|key| assert!(about.axis(key).is_some(), "{}: {key}", about.name));
        about.metrics.iter().for_each(|metric| assert!(about.axis(metric.key).is_none(), "{}", metric.key));
    }
}
