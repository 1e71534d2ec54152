//! Fights between guns: their fairness, their sense, the matrix and the search for an edit.

use std::sync::atomic::AtomicBool;

use hitlab_lab::harness::{Estimate, Plan, PlannedAxis, Runner, Sweep};
use hitlab_lab::matchup::*;
use hitlab_lab::registry;
use hitlab_schema::Asset;
use hitlab_sim::assets::hand::AimDevice;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::time::Span;

static NEVER: AtomicBool = AtomicBool::new(false);

fn gun(name: &str) -> Weapon {
    Weapon::built_in(name).unwrap()
}

fn edited(name: &str, path: &str, value: &str) -> Weapon {
    let mut weapon = gun(name);
    weapon.set(path, value).unwrap();
    weapon
}

fn plan(distances_m: &[f32], fights: usize) -> MatrixPlan {
    MatrixPlan { distances_m: distances_m.into(), fights, ..MatrixPlan::new(&Setup::standard()) }
}

fn versus(a: &Weapon, b: &Weapon, distance_m: f32) -> Matchup {
    let plan = plan(&[], 0);
    plan.matchup([&plan.player.holding(a), &plan.player.holding(b)], distance_m)
}

fn fights(matchup: &Matchup, count: u64) -> Vec<FightResult> {
    (0..count).map(|number| matchup.fight(number).unwrap()).collect()
}

fn record(matchup: &Matchup, count: u64) -> MatchupRecord {
    MatchupRecord::of(&fights(matchup, count)).unwrap()
}

#[track_caller]
fn assert_a_wins(matchup: &Matchup, count: u64) {
    let rate = record(matchup, count).win_rate;
    assert_eq!(rate.favors_a(), Some(true), "{}", rate.in_percent());
}

fn measure(plan: &MatrixPlan, weapons: &[Weapon], book: &FightBook) -> Matrix {
    Matrix::measure(plan, weapons, book, &NEVER, &|_| ()).unwrap()
}

/// Swapping the seats would hide a bias, so this looks at the even fights alone, where A has the first seat.
#[test]
fn a_gun_against_itself_is_even_without_the_swap_of_seats() {
    const EACH: u64 = 30;
    let within_99_9 = |score: f64, count: f64| (score / count - 0.5).abs() <= 3.29 * 0.5 / count.sqrt();
    let mut total = 0.0;
    for (index, (name, _)) in (0..).zip(Weapon::BUILT_IN) {
        let matchup = versus(&gun(name), &gun(name), 8.0);
        let fights: Vec<_> = (0..EACH).map(|pair| matchup.fight(2 * (index * EACH + pair)).unwrap()).collect();
        let score = fights.iter().map(FightResult::score).sum();
        assert!(within_99_9(score, EACH as f64), "{name}: {score}");
        assert!(fights.iter().filter(|fight| fight.is_draw()).count() < 5, "{name} seldom kills");
        total += score;
    }
    assert!(within_99_9(total, (EACH as usize * Weapon::BUILT_IN.len()) as f64), "{total}");
}

#[test]
fn swapping_the_sides_gives_the_complement_even_on_unequal_links() {
    let mut setup = Setup::standard();
    setup.scenario.victim.link.set_round_trip_ms(180.0);
    let venue = Venue::new(&setup, FightTerms::default());
    let [there, back] = [["smg", "charge-rifle"], ["charge-rifle", "smg"]]
        .map(|[a, b]| record(&Matchup { venue: venue.clone(), ..versus(&gun(a), &gun(b), 20.0) }, 20));
    assert!((there.win_rate.value + back.win_rate.value - 1.0).abs() < 1e-12);
    assert_eq!(there.ttk_ms, [back.ttk_ms[1], back.ttk_ms[0]]);
}

#[test]
fn a_fifth_more_damage_that_saves_a_shot_wins_more() {
    let mut stronger = gun("battle-rifle");
    stronger.damage.rebase(36.0 * 1.2);
    assert_a_wins(&versus(&stronger, &gun("battle-rifle"), 10.0), 200);
}

#[test]
fn more_skill_wins_more_with_either_hand() {
    for device in AimDevice::ALL {
        let mut matchup = versus(&gun("carbine"), &gun("carbine"), 15.0);
        matchup.sides.iter_mut().for_each(|side| side.hand.device = device);
        (matchup.sides[0].hand.skill, matchup.sides[1].hand.skill) = (0.9, 0.1);
        assert_a_wins(&matchup, 80);
    }
}

#[test]
fn the_shotgun_beats_the_sniper_rifle_at_4_m_and_loses_at_50_m() {
    assert_a_wins(&versus(&gun("pump-shotgun"), &gun("sniper-rifle"), 4.0), 30);
    assert_a_wins(&versus(&gun("sniper-rifle"), &gun("pump-shotgun"), 50.0), 30);
}

#[test]
fn recoil_reloads_and_ads_time_each_cost_fights() {
    for (path, value) in [("recoil.scale", "4"), ("ammo.magazine", "5"), ("sights.time_ms", "1200")] {
        assert_a_wins(&versus(&gun("carbine"), &edited("carbine", path, value), 25.0), 60);
    }
}

#[test]
fn sprint_to_fire_counts_only_out_of_a_sprint() {
    let mut matchup = versus(&gun("smg"), &edited("smg", "handling.sprint_to_fire_ms", "1500"), 10.0);
    assert_eq!(record(&matchup, 20).win_rate.value, 0.5);
    matchup.venue.terms.opening = Opening::Sprint;
    assert_a_wins(&matchup, 40);
}

#[test]
fn players_use_ads_and_stop_where_their_gun_rewards_it() {
    let tactic = |name, distance_m| {
        let record = record(&versus(&gun(name), &gun("carbine"), distance_m), 10);
        (record.ads_rate[0] > 0.5, record.stop_rate[0] > 0.5)
    };
    assert_eq!(tactic("smg", 3.0), (false, false));
    assert_eq!(tactic("carbine", 30.0), (true, false));
    assert_eq!(tactic("sniper-rifle", 40.0), (true, true));
    assert!(tactic("battle-rifle", 20.0).1);
}

#[test]
fn a_fight_with_no_kill_is_a_draw_and_a_dead_link_has_no_fight() {
    let harmless = edited("revolver", "damage", "(base: 0, falloff: Flat)");
    let mut matchup = versus(&harmless, &harmless, 10.0);
    matchup.venue.terms.limit_s = 1.0;
    let drawn = record(&matchup, 2);
    assert_eq!((drawn.draw_rate, drawn.win_rate.value, drawn.ttk_ms), (1.0, 0.5, [None; 2]));

    let mut setup = Setup::standard();
    setup.scenario.victim.link.up.loss_percent = 100.0;
    assert_eq!(Matchup { venue: Venue::new(&setup, FightTerms::default()), ..matchup }.fight(0), None);
}

#[test]
fn a_rocket_in_the_air_can_still_trade() {
    assert!(record(&versus(&gun("rocket-launcher"), &gun("rocket-launcher"), 12.0), 40).trade_rate > 0.0);
}

#[test]
fn the_benchmark_and_the_book_play_the_same_fights() {
    let mut setup = Setup::standard();
    (setup.weapon, setup.seats[1].weapon) = (gun("smg"), Some(gun("revolver")));
    let about = registry::find("matchup").unwrap().about();
    let axes = vec![PlannedAxis::new("distance_m", "12")];
    let sweep = Sweep::new(Plan { amount: 21, axes, ..Plan::new(about, &setup) }).unwrap();
    let runner = Runner { threads: Some(1), keeps_shots: false, cancel: &NEVER, stopwatch: &|| Span::ZERO };
    let row = runner.run(&sweep, |_| ()).unwrap().remove(0);

    // One of the two orders is read from the other side of the book's page.
    let book = FightBook::default();
    for (order, cell) in [(["smg", "revolver"], [0, 1]), (["revolver", "smg"], [1, 0])] {
        let matrix = measure(&plan(&[12.0], 21), &order.map(gun), &book);
        assert_eq!(matrix.cell(cell[0], cell[1], 0).map(|cell| cell.win_rate), row.estimate(&WIN_RATE));
    }
    let back = versus(&gun("revolver"), &gun("smg"), 12.0);
    assert_eq!((book.fights(&back, 21), book.played()), (fights(&back, 21), 22));
}

#[test]
fn an_edit_plays_only_its_own_row_again_and_the_matrix_flags_it_and_names_what_moved() {
    let (plan, book) = (plan(&[6.0, 20.0], 30), FightBook::default());
    let mut weapons = ["carbine", "smg", "revolver"].map(gun);
    let before = measure(&plan, &weapons, &book);
    assert_eq!(book.played(), 3 * 2 * 30);

    (weapons[1].feel.roll_deg, weapons[2].damage.pellets) = (2.0, 8);
    let after = measure(&plan, &weapons, &book);
    assert_eq!(book.played(), (3 + 2) * 2 * 30);
    assert_eq!(after.flag(2), Some(GunFlag::WinsEverywhere));
    assert_ne!(before.flag(2), Some(GunFlag::WinsEverywhere));
    let moved = Matrix::moved(&before, &after);
    assert!(!moved.is_empty() && moved.iter().all(|it| it.b == "Revolver" && it.after.value < it.before.value));
    assert_eq!(Matrix::moved(&after, &after), []);

    weapons[2] = edited("revolver", "fire.rpm", "10");
    assert_eq!(measure(&plan, &weapons, &book).flag(2), Some(GunFlag::LosesEverywhere));
}

#[test]
fn noise_around_half_is_no_crossover() {
    let found = |rates: &[f64]| {
        let rate = |(at, rate): (usize, &f64)| {
            (10.0 * at as f64, Estimate { value: *rate, ci95: Some([rate - 0.1, rate + 0.1]) })
        };
        crossovers(&rates.iter().enumerate().map(rate).collect::<Vec<_>>())
    };
    assert_eq!(found(&[0.55, 0.45, 0.7, 0.48]), []);
    let crossover = Crossover { distance_m: 15.0, between_m: [0.0, 30.0], a_wins_nearer: true };
    assert_eq!(found(&[0.75, 0.5625, 0.4375, 0.25]), [crossover]);
}

fn goal(a: &str, b: &str, fields: &[&str]) -> BalanceGoal {
    let fields = fields.iter().map(|path| (*path).to_owned()).collect();
    BalanceGoal { weapon: gun(a), matchup: versus(&gun(a), &gun(b), 18.0), win_rate: 0.5, fields, fights: 60 }
}

#[test]
fn a_solved_edit_is_even_on_other_seeds_and_changes_only_what_helps() {
    let goal = goal("smg", "carbine", &["damage.base", "damage.armor_passes"]);
    let proposal = goal.solve(&FightBook::default(), &NEVER, &|_| ()).unwrap();
    assert_eq!((proposal.verdict, proposal.before.win_rate.favors_a()), (SolveVerdict::Met, Some(false)));
    assert_eq!(proposal.idle_fields, ["damage.armor_passes"]);
    let change = proposal.change.unwrap();
    assert!(change.fields.iter().all(|it| it.path == "damage.base" || it.path.starts_with("damage.falloff")));
    assert!(!change.breakpoints.is_empty() && change.breakpoints.iter().all(|moved| moved.is_buff()));
    let elsewhere = record(&versus(&proposal.weapon, &gun("carbine"), 18.0), 120).win_rate;
    assert!((elsewhere.value - 0.5).abs() < 0.15, "{}", elsewhere.in_percent());
}

#[test]
fn a_goal_that_cannot_be_met_says_so() {
    let solve = |goal: BalanceGoal| BalanceGoal { fights: 20, ..goal }.solve(&FightBook::default(), &NEVER, &|_| ());
    let hopeless = solve(goal("knife", "carbine", &["sights.time_ms"])).unwrap();
    assert_eq!((hopeless.verdict, hopeless.weapon), (SolveVerdict::OutOfReach, gun("knife")));
    for (path, cause) in
        [("damage.bsae", "did you mean `base`"), ("name", "no number"), ("recoil.procedural.yaw_deg", "is 0")]
    {
        let error = solve(goal("smg", "carbine", &[path])).unwrap_err().to_string();
        assert!(error.starts_with(path) && error.contains(cause), "{error}");
    }
}
