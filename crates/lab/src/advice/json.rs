//! Advice as `--json` prints it.

use serde_json::{Map, Value as Json, json};

use super::findings::complaint;
use super::tried::{Advice, TriedChoice};
use crate::harness::{json_number, typed};

const RESULTS: [&str; 5] = ["rate", "depth_m_max", "extrapolated", "advantage_ms", "outage"];

impl Advice {
    /// Where nothing holds, `recommended` and `rate` are null, and `groups` are those of `closest`.
    pub fn json(&self) -> Json {
        let (lead, recommended, wanted) = (self.lead(), self.recommended(), self.request.requirements);
        let rate = recommended.and_then(|tried| tried.result("rate", None).1);
        let others = |hold: bool| -> Json {
            self.others().iter().filter(|it| it.shortfalls.is_empty() == hold).map(|it| self.entry(it)).collect()
        };
        json!({
            "recommended": recommended.map(|tried| self.entry(tried)),
            "rate": rate.map(|rate| rate.value),
            "rate_ci95": rate.and_then(|rate| rate.ci95),
            "groups": (0..lead.shots.len()).map(|group| self.group(group)).collect::<Json>(),
            "alternatives": others(true),
            "rejected": others(false),
            "closest": recommended.is_none().then(|| self.entry(lead)),
            "current": self.entry(self.current()),
            "required": {
                "min_rate": wanted.min_rate,
                "max_depth_m": wanted.max_depth_m,
                "max_down_kb_per_s": wanted.max_down_kb_per_s,
                "max_server_ms_per_s": wanted.max_server_ms_per_s,
            },
            "players": lead.load.players,
            "seed": self.request.seed,
        })
    }

    fn entry(&self, tried: &TriedChoice) -> Json {
        let mut entry = json!({
            "max_rewind_ms": json_number(typed(tried.choice.max_rewind_ms)),
            "interp": json_number(typed(tried.choice.interp)),
            "tick_hz": json_number(typed(tried.choice.tick_hz)),
            "interpolation_ms": tried.choice.interpolation_ms(&self.request.setup),
            "label": tried.role.label(),
            "fails": tried.shortfalls.iter().map(|shortfall| shortfall.key()).collect::<Json>(),
            "down_kb_per_s": tried.load.down_kb_per_s,
            "up_kb_per_s": tried.load.up_kb_per_s,
            "server_ms_per_s": tried.load.server_ms_per_s,
            "seed": tried.batch.seed,
            "shots": tried.batch.shots,
        });
        results(tried, None).for_each(|(key, value)| entry[key] = value);
        entry
    }

    fn group(&self, group: usize) -> Json {
        let (lead, why) = (self.lead(), complaint(&self.request, self.lead(), group));
        let causes = lead.causes(group).into_iter().map(|(name, count)| (name.to_owned(), json_number(count)));
        let mut entry = Json::Object(self.request.population.groups[group].labels());
        results(lead, Some(group)).for_each(|(key, value)| entry[key] = value);
        entry["needs_ms"] = json!(lead.shots[group].need_ms(95));
        entry["causes"] = causes.collect::<Map<_, _>>().into();
        entry["served"] = why.is_none().into();
        entry["why"] = why.into();
        entry
    }
}

fn results(tried: &TriedChoice, group: Option<usize>) -> impl Iterator<Item = (String, Json)> {
    RESULTS.into_iter().flat_map(move |key| {
        let (metric, estimate) = tried.result(key, group);
        let interval = metric.has_interval().then(|| (format!("{key}_ci95"), json!(estimate.and_then(|it| it.ci95))));
        std::iter::once((key.to_owned(), json!(estimate.map(|it| it.value)))).chain(interval)
    })
}
