//! `hitlab match`.

use crate::program::{hitlab, hitlab_json};

#[test]
fn the_command_plays_a_match_and_the_same_seed_plays_it_again() {
    let short = ["contest.score_limit=2", "contest.times.warm_up_s=0", "contest.times.pre_round_s=2", "shooter.fps=40"];
    let mut arguments = vec!["match", "--mode", "tdm", "--bots", "4", "--rtt", "100", "--seed", "5"];
    arguments.extend(short.into_iter().flat_map(|setting| ["--set", setting]));
    let report = hitlab_json(&arguments);
    assert_eq!((&report["finished"], &report["objectives"]), (&true.into(), &0.into()));
    assert!(report["kills"].as_u64() >= Some(2) && report["simulated_s"].as_f64() > Some(2.0), "{report}");
    assert_eq!(report, hitlab_json(&arguments));
}

#[test]
fn the_command_refuses_what_is_no_match() {
    for (arguments, code, cause) in [
        (["--mode", "golf"], 2, "tdm"),
        (["--bots", "33"], 2, "33"),
        (["--rtt", "-1"], 2, "--rtt"),
        (["--preset", "default"], 1, "no match rules"),
        (["--set", "contest.players=1"], 2, "contest.players"),
    ] {
        let ran = hitlab(&["match", arguments[0], arguments[1]]);
        assert!(ran.code == Some(code) && ran.stderr.contains(cause), "{arguments:?}: {}", ran.stderr);
    }
}
