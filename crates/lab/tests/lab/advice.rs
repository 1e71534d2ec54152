//! Advice, held against what shots really need.

use std::sync::atomic::AtomicBool;

use hitlab_lab::advice::{Advice, AdviceError, AdvicePage, AdviceRequest, ChoiceRole, Requirements, Shortfall, advise};
use hitlab_lab::harness::{Runner, report};
use hitlab_sim::assets::netcode::{Buffers, Policy};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::time::Span;

use super::populations::population;

const NEAR_AND_FAR: &str = r#"(name: "Near", weight: 75, rtt_ms: 40), (name: "<Far>", weight: 25, rtt_ms: 250)"#;

fn request(groups: &str, requirements: Requirements) -> AdviceRequest {
    let usual = AdviceRequest::new(Setup::standard(), population(groups), requirements);
    AdviceRequest { ticks_hz: vec![64.0], shots: Some(80), ..usual }
}

fn asked(request: &AdviceRequest, cancelled: bool) -> Result<Advice, AdviceError> {
    let runner =
        Runner { threads: Some(2), keeps_shots: false, cancel: &AtomicBool::new(cancelled), stopwatch: &|| Span::ZERO };
    advise(request, &runner, &|share| assert!((0.0..=1.0).contains(&share)))
}

fn advised(request: &AdviceRequest) -> Advice {
    asked(request, false).unwrap()
}

/// By how much the recommended cap exceeds a ping and the interpolation.
fn spare_ms(advice: &Advice, ping_ms: f32) -> f32 {
    let choice = advice.recommended().unwrap().choice;
    choice.max_rewind_ms - ping_ms - choice.interp * 1000.0 / choice.tick_hz
}

#[test]
fn the_cap_is_just_above_what_the_last_group_to_be_served_needs() {
    let all = advised(&request(NEAR_AND_FAR, Requirements::of_rate(0.99)));
    assert!((0.0..6.0).contains(&spare_ms(&all, 250.0)));
    assert!(AdvicePage::of(&all).complaints.is_empty() && all.current().shortfalls == [Shortfall::Rate]);

    let most = advised(&request(NEAR_AND_FAR, Requirements::of_rate(0.7)));
    assert!((0.0..6.0).contains(&spare_ms(&most, 40.0)));
    let (page, json) = (AdvicePage::of(&most), most.json());
    let [(who, why)] = &page.complaints[..] else { panic!("{:?}", page.complaints) };
    assert!(who == "<Far> (25% of players)" && why.contains("usual shot needs 266 ms"), "{who} {why}");
    assert!(
        json["groups"][0]["served"] == true
            && json["groups"][1]["served"] == false
            && json["recommended"]["seed"] != json["seed"]
    );
    assert_eq!(json["alternatives"][0]["max_rewind_ms"], all.json()["recommended"]["max_rewind_ms"]);
    assert!(report::is_html(&page.html()) && !page.html().contains("<Far>"));
}

#[test]
fn jitter_loss_and_a_recording_get_a_longer_interpolation_and_a_cap_with_room() {
    let groups =
        r#"(weight: 1, rtt_ms: 100, jitter_ms: 15, loss_percent: 5), (weight: 1, recording: "60 60 60 160 160 60")"#;
    let advice = advised(&AdviceRequest { shots: Some(60), ..request(groups, Requirements::of_rate(0.97)) });
    let lead = advice.recommended().unwrap();
    assert!(lead.choice.interp >= 2.0 && (-10.0..60.0).contains(&spare_ms(&advice, 160.0)), "{:?}", lead.choice);
}

#[test]
fn a_depth_that_the_rate_does_not_allow_gives_no_recommendation_and_shows_both_sides() {
    let advice =
        advised(&request(NEAR_AND_FAR, Requirements { max_depth_m: Some(0.6), ..Requirements::of_rate(0.99) }));
    assert!(advice.recommended().is_none() && advice.json()["rate"].is_null());
    assert_eq!(advice.lead().shortfalls, [Shortfall::Depth]);
    let within = advice.tried.iter().find(|tried| tried.role == ChoiceRole::WithinTheDepth).unwrap();
    assert!(
        within.shortfalls.contains(&Shortfall::Rate)
            && (0.45..0.65).contains(&within.value("depth_m_max", None).unwrap())
    );
    // The far group's bots miss at this cap, which must not pass for safety.
    assert!(within.choice.max_rewind_ms < 160.0 && advice.current().value("depth_m_max", None) > Some(0.8));
    assert!(AdvicePage::of(&advice).summary.contains("over the limit of 0.6 m"));
}

#[test]
fn the_tick_rate_is_kept_unless_a_bound_rules_it_out() {
    let with = |most| {
        let requirements = Requirements { max_down_kb_per_s: most, ..Requirements::of_rate(0.9) };
        advised(&AdviceRequest { ticks_hz: vec![20.0, 64.0], shots: Some(30), ..request("(rtt_ms: 40)", requirements) })
            .json()
    };
    let free = with(None);
    assert_eq!(free["recommended"]["tick_hz"], 64);
    let bounded = with(Some(free["recommended"]["down_kb_per_s"].as_f64().unwrap() * 0.9));
    assert!(bounded["recommended"]["tick_hz"] == 20 && bounded["rejected"][0]["fails"][0] == "bandwidth");
}

#[test]
fn with_no_rewind_no_cap_helps_and_the_page_says_so() {
    let mut request = AdviceRequest { shots: Some(40), ..request("(rtt_ms: 80)", Requirements::of_rate(0.95)) };
    request.setup.scenario.netcode.rewind = Policy::None;
    let page = AdvicePage::of(&advised(&request));
    assert!(!page.holds && page.complaints[0].1.contains("no lag compensation"));
}

#[test]
fn the_page_names_the_largest_group_first_and_says_when_the_interpolation_is_only_a_floor() {
    let groups =
        r#"(name: "Few", weight: 1, rtt_ms: 300), (name: "Many", weight: 9, rtt_ms: 250), (weight: 90, rtt_ms: 30)"#;
    let mut request = AdviceRequest { shots: Some(30), ..request(groups, Requirements::of_rate(0.8)) };
    request.setup.scenario.netcode.buffers = Buffers::Adaptive;
    let page = AdvicePage::of(&advised(&request));
    let named: Vec<&str> = page.complaints.iter().map(|(who, _)| who.as_str()).collect();
    assert_eq!(named, ["Many (9% of players)", "Few (1% of players)"]);
    assert!(page.summary.contains("adaptive") && page.summary.contains("the deepest hit is"), "{}", page.summary);
}

#[test]
fn a_dead_group_and_a_cancel_end_the_search() {
    let dead = request(r#"(name: "Dead", rtt_ms: 40, loss_percent: 100)"#, Requirements::of_rate(0.5));
    assert!(
        matches!(asked(&AdviceRequest { shots: Some(1), ..dead.clone() }, false), Err(AdviceError::NoHits(name)) if name == "Dead")
    );
    assert!(matches!(asked(&dead, true), Err(AdviceError::Cancelled)));
}
