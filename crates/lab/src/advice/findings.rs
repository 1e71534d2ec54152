//! In words: who is still badly served and why, and which requirement a setting misses.

use super::cap::{cap_above, rate_metric};
use super::request::{AdviceRequest, Requirements};
use super::tried::{Shortfall, TriedChoice};
use crate::harness::report::words;

/// Motion is smooth if no more than this share of all players' frames is extrapolated.
pub const SMOOTH: f64 = 0.02;
/// A group under this rate is badly served, even if less was asked for over all players.
const WELL_SERVED: f64 = 0.95;
/// A group with this share of its frames extrapolated sees it.
const STUTTERS: f64 = 0.05;
/// A cause of less than this share of a group's lost hits is not named.
const WORTH_NAMING: f64 = 0.2;
const CAPPED: &str = "rewind_capped";

pub fn percent(share: f64) -> String {
    format!("{}%", rate_metric().figure(share).trim_end_matches(".0"))
}

/// As it was typed: 99.95 is not rounded.
pub fn required_percent(wanted: Requirements) -> String {
    format!("{}%", (100.0 * wanted.min_rate) as f32)
}

fn loses_hits(tried: &TriedChoice, group: usize, wanted: Requirements) -> bool {
    tried.value("rate", Some(group)) < Some(wanted.min_rate.max(WELL_SERVED))
}

/// Whether the cap is much of why a group is badly served.
pub fn is_cut_off(tried: &TriedChoice, group: usize, wanted: Requirements) -> bool {
    loses_hits(tried, group, wanted) && main_causes(tried, group).contains(&CAPPED)
}

fn main_causes(tried: &TriedChoice, group: usize) -> Vec<&str> {
    let causes = tried.causes(group);
    let lost: f64 = causes.iter().map(|(_, count)| count).sum();
    let main = causes.into_iter().enumerate().filter(|(rank, (_, count))| *rank == 0 || *count >= WORTH_NAMING * lost);
    main.map(|(_, (name, _))| name).collect()
}

/// What is wrong for a group, in sentences. `None` if it is well served.
pub fn complaint(request: &AdviceRequest, tried: &TriedChoice, group: usize) -> Option<String> {
    let value = |key| tried.value(key, Some(group)).unwrap_or(0.0);
    let mut sentences = Vec::new();
    if loses_hits(tried, group, request.requirements) {
        sentences.push(format!("Only {} of their hits register.", percent(value("rate"))));
        if value("outage") >= 0.005 {
            sentences.push(format!("Their connection is dead {} of the time.", percent(value("outage"))));
        }
        sentences.extend(main_causes(tried, group).into_iter().map(|cause| reason(tried, group, cause)));
    }
    if value("extrapolated") >= STUTTERS {
        sentences.push(format!(
            "Other players stutter in {} of their frames, because updates come too late or not at all.",
            percent(value("extrapolated"))
        ));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn reason(tried: &TriedChoice, group: usize, cause: &str) -> String {
    let (need, cap) = (|percent| tried.shots[group].need_ms(percent).unwrap_or(0.0), tried.choice.max_rewind_ms);
    match cause {
        CAPPED if need(50) > f64::from(cap) => {
            format!("Their usual shot needs {:.0} ms of rewind, and the cap is {cap} ms.", need(50))
        }
        CAPPED => format!(
            "Their usual shot needs {:.0} ms of rewind, but late and lost packets push some past the cap of {cap} ms; \
             99 in 100 fit in {} ms.",
            need(50),
            cap_above(need(99))
        ),
        "not_judged" | "too_late" => {
            "Shots are lost on the way, or come too late to check. No cap helps that.".to_owned()
        }
        "no_rewind" => "The scenario has no lag compensation, so no cap helps.".to_owned(),
        "policy_error" => "The rewind policy tests another moment than the one that they saw.".to_owned(),
        "cover_protected" => "The server denies hits on players who have reached cover.".to_owned(),
        other => format!("Hits are lost to this cause: {}.", words(other).to_lowercase()),
    }
}

/// Such as `only 91% of hits register, and 99% must`.
pub fn shortfall(tried: &TriedChoice, shortfall: Shortfall, wanted: Requirements) -> String {
    let over = |what: &str, value: Option<f64>, decimals: usize, unit: &str, most: Option<f64>| match value.zip(most) {
        Some((value, most)) => format!("{what} is {value:.decimals$} {unit}, over the limit of {most} {unit}"),
        None => format!("{what} could not be measured"),
    };
    match shortfall {
        Shortfall::Rate => {
            let rate = tried.value("rate", None).unwrap_or(0.0);
            format!("only {} of hits register, short of {}", percent(rate), required_percent(wanted))
        }
        Shortfall::Depth => {
            over("the deepest hit behind cover", tried.value("depth_m_max", None), 2, "m", wanted.max_depth_m)
        }
        Shortfall::Bandwidth => over("bandwidth", Some(tried.load.down_kb_per_s), 1, "kB/s", wanted.max_down_kb_per_s),
        Shortfall::ServerTime => over("server time", tried.load.server_ms_per_s, 1, "ms/s", wanted.max_server_ms_per_s),
    }
}
