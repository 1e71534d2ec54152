//! The page that sums up a balance pass.

use std::sync::atomic::AtomicBool;

use hitlab_lab::harness::report::is_html;
use hitlab_lab::matchup::{FightBook, MatrixPlan};
use hitlab_lab::review::{BalancePass, BalanceReview, html};
use hitlab_lab::weapon::Victim;
use hitlab_schema::Asset;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;

const VICTIM: Victim = Victim { health: 100.0, shield: 50.0, armor: false, ads: false, round_to_tick_hz: None };

/// Each gun is its file's name, its own name and its damage.
fn pass(sides: [&[(&str, &str, f64)]; 2]) -> BalancePass {
    let gun = |(file, name, base): &(&str, &str, f64)| {
        ((*file).to_owned(), Weapon::from_text(&format!("Weapon(name: {name:?}, damage: (base: {base}))")).unwrap())
    };
    let plan = MatrixPlan { distances_m: vec![10.0], fights: 24, ..MatrixPlan::new(&Setup::standard()) };
    BalancePass {
        baseline: "Season 3".into(),
        sides: sides.map(|guns| guns.iter().map(gun).collect()),
        victim: VICTIM,
        plan,
    }
}

fn review(pass: BalancePass) -> BalanceReview {
    assert_eq!(pass.refusal(), None);
    pass.review(&FightBook::default(), &AtomicBool::new(false), &|_| ()).unwrap()
}

#[test]
fn a_nerf_shows_in_words_in_time_to_kill_and_in_its_matchups_even_under_a_new_name() {
    let review = review(pass([&[("a", "Old", 75.0), ("b", "B", 30.0)], &[("a", "Ash", 15.0), ("b", "B", 30.0)]]));
    assert_eq!(review.summary(), "1 of 2 weapons changed. 1 matchup moved.");
    let page = html(&review);
    for words in [
        "Base damage lowered from 75 to 15 HP",
        "Kills 800 ms later at 10 m",
        "100 → 900 ms",
        ">Nerf<",
        "Now loses to B at 10",
    ] {
        assert!(page.contains(words), "{words} is not in {page}");
    }
    let rates = &review.json()["moved"][0]["win_rate"];
    assert!(rates[0].as_f64().unwrap() > 0.7 && rates[1].as_f64().unwrap() < 0.3, "{rates}");
    assert!(is_html(&page) && !["http", "<script", "src=", "url("].iter().any(|outside| page.contains(outside)));
}

#[test]
fn a_change_that_no_fight_can_feel_moves_no_matchup() {
    let review = review(pass([&[("a", "A", 30.0), ("b", "B", 25.0)], &[("a", "A", 30.01), ("b", "B", 25.0)]]));
    assert_eq!(review.summary(), "1 of 2 weapons changed. No matchup moved.");
    assert!(html(&review).contains(">Adjusted<"));
}

#[test]
fn names_stay_text_and_weapons_that_come_or_go_are_named() {
    let odd = "<img src=x>";
    let mut pass = pass([&[("a", odd, 30.0), ("b", "Gone", 30.0)], &[("a", odd, 60.0), ("c", odd, 0.0)]]);
    (pass.baseline, pass.plan.fights) = (odd.to_owned(), 2);
    let review = review(pass);
    assert!(review.summary().starts_with("1 of 2 weapons changed, 1 added, 1 removed."));
    let page = html(&review);
    assert!(!page.contains("<img") && page.contains("&lt;img src=x&gt; (c)") && page.contains("no kill"));
}

#[test]
fn a_weak_newcomer_is_no_buff_to_the_others() {
    let (a, b) = (("a", "A", 30.0), ("b", "B", 25.0));
    let mut pass = pass([&[a, b], &[("a", "A", 30.01), b, ("c", "Feather", 1.0)]]);
    pass.plan.fights = 6;
    assert!(html(&review(pass)).contains("Still wins"));
}
