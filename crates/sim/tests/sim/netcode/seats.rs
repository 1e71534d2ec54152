//! Each seat plays with its own character, weapon, aim profile and hand.

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::{AimPoint, Antic};
use hitlab_sim::game::body::{SHOOTER, VICTIM, Vitals};
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::replay::{DEFAULT_WINDOW, Role, file};
use hitlab_sim::sim::Sim;
use hitlab_sim::sim::clips::first_kill;
use hitlab_sim::time::ms;

use super::story::{SEED, Story, marksman, mover, setup, with_round_trip};

const UNEVEN: &[(&str, &str)] =
    &[("shooter.character", "scout"), ("victim.character", "heavy"), ("victim.weapon", "smg")];

#[test]
fn hits_on_another_character_with_fewer_hitboxes_are_rewound_exactly() {
    let mut setup = with_round_trip(100.0, UNEVEN);
    setup.seats[1].character.as_mut().unwrap().shapes.truncate(5);
    let mut story = Story::new(&setup, marksman(AimPoint::Center, 30), mover(Antic::Crouch));
    story.run(6000).assert_screen_and_server_agree(30);
    for (viewer, other) in [(SHOOTER, VICTIM), (VICTIM, SHOOTER)] {
        let view = story.sim.view(viewer).unwrap();
        assert_eq!(view.body(other).unwrap().shapes.len(), setup.character_of(other.index()).shapes.len());
        assert_eq!(view.weapon().name, setup.weapon_of(viewer.index()).name);
        assert_eq!(story.sim.vitals(viewer), Some(Vitals::full(setup.character_of(viewer.index()))));
        assert_eq!(story.sim.net(viewer).corrections, 0);
    }
}

#[test]
fn seats_survive_a_bundle_and_a_clip() {
    let mut setup = setup(UNEVEN);
    setup.scenario.play.lethal = true;
    assert_eq!(Setup::from_bundle(&setup.to_bundle()).unwrap(), setup);
    let clip = first_kill(&setup, SEED, DEFAULT_WINDOW).unwrap().take_finished().remove(0);
    let opened = file::read(&file::write(&clip)).unwrap();
    assert!(opened == clip && matches!(&*opened.title, "Blue killed Red" | "Red killed Blue"));
    let rules = opened.view(Role::Server, opened.end).unwrap().rules;
    assert_eq!(rules.characters.each_ref().map(|character| &*character.name), ["Scout", "Heavy"]);
    assert_eq!(rules.weapon(VICTIM, 0).name, setup.weapon_of(1).name);
}

#[test]
fn a_benchmarks_arrangement_is_the_same_game() {
    let setup = setup(&[("shooter.weapon", "smg"), ("victim.character", "heavy"), ("shooter.profile", "off")]);
    let focused = setup.clone().focused_on_the_shot();
    assert_eq!(Rules::new(&focused, SEED), Rules::new(&setup, SEED));
    assert!([0, 1].into_iter().all(|seat| focused.profile_of(seat) == setup.profile_of(seat)));
    assert_eq!((&*focused.scenario.weapon, &*focused.scenario.character), ("smg", "heavy"));
}

#[test]
fn a_seat_is_not_given_a_file_that_nobody_has_read() {
    let mut setup = Setup::standard();
    let error = setup.set("victim.weapon", "mine.ron").unwrap_err().to_string();
    assert!(error.contains("no built-in Weapon") && setup == Setup::standard(), "{error}");
}

/// How many of the first player's shots hit, over a few duels.
fn hits(hand: &str, profile: &str) -> usize {
    let setup = setup(&[("shooter.hand", hand), ("shooter.profile", profile), ("victim.bot", "Strafe")]);
    let mut stories = [1, 2, 3].map(|seed| Story::of(Sim::new(&setup, Seed(seed))));
    stories.iter_mut().for_each(|story| story.sim.run_for(ms(20_000), &mut story.log));
    stories.iter().map(Story::hits).sum()
}

#[test]
fn skill_and_the_seats_aim_assist_help_a_thumb_and_a_mouse_gets_no_assist() {
    let (novice, expert) = ("(device: Thumb, skill: 0)", "(device: Thumb, skill: 1)");
    let unaided = hits(novice, "off");
    assert!(unaided > 0 && hits(expert, "off") > unaided && hits(novice, "default") > unaided);
    assert_eq!(hits("(device: Mouse)", "off"), hits("(device: Mouse)", "default"));
}
