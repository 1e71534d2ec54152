//! Edits reach a running game through packets alone.

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::{AimPoint, Antic};
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::input::Input;
use hitlab_sim::sim::Direction;

use super::story::{Story, marksman, mover, rifle, setup, still, with_round_trip};

#[test]
fn an_old_weapon_holds_until_the_client_has_the_new_one() {
    let mut story =
        Story::new(&with_round_trip(100.0, &[("weapon.fire.rpm", "1200")]), marksman(AimPoint::Center, 40), still());
    story.run(2000).sim.intercept(SHOOTER, Direction::Down, Box::new(|bytes| bytes.len() < 400));
    story.edit(|setup| {
        setup.set("weapon.fire.rpm", "300").unwrap();
        setup.set("weapon.damage.base", "7").unwrap();
    });
    assert_eq!(story.run(500).sim.view(SHOOTER).unwrap().rules.revision, 1);
    story.sim.intercept(SHOOTER, Direction::Down, Box::new(|_| true));
    story.run(5000).assert_screen_and_server_agree(40);
    let damage: Vec<_> = story.shots().iter().map(|shot| shot.judged.as_ref().unwrap().outcome.damage()).collect();
    assert!(damage[..20] == [30.0; 20] && damage[30..] == [7.0; 10], "{damage:?}");
}

#[test]
fn a_drag_on_a_lossy_link_ends_with_both_clients_holding_the_servers_rules() {
    let mut story =
        Story::new(&setup(&[("link.down.loss_percent", "30"), ("link.up.loss_percent", "30")]), still(), still());
    for step in 0..60 {
        story
            .edit(|setup| setup.set("weapon.damage.base", &format!("{}", 20.0 + 0.1 * f64::from(step))).unwrap())
            .run(16);
    }
    story.run(3000);
    for player in [SHOOTER, VICTIM] {
        assert_eq!(&story.sim.view(player).unwrap().rules, story.sim.rules());
    }
}

#[test]
fn shots_register_through_a_change_of_tick_rate() {
    let mut story = Story::new(&setup(&[]), marksman(AimPoint::Center, 60), mover(Antic::None));
    for tick in ["128", "20", "64"] {
        story.run(2000).edit(|setup| setup.set("tick_hz", tick).unwrap());
    }
    story.run(2500).assert_screen_and_server_agree(60);
}

#[test]
fn a_swap_to_the_sidearm_is_judged_by_the_sidearm() {
    let mut setup = setup(&[]);
    setup.sidearm = Some(rifle(300));
    setup.sidearm.as_mut().unwrap().damage.base = 11.0;
    let mut story = Story::new(&setup, still(), still());
    story.run(1000).sim.control(SHOOTER, Some(Input { fire: true, slot: Some(1), ..Input::default() }));
    assert_eq!(story.run(500).shots()[0].judged.as_ref().unwrap().outcome.damage(), 11.0);
    assert_eq!(story.sim.view(VICTIM).unwrap().body(SHOOTER).unwrap().state.slot, 1);
}

#[test]
fn a_setup_survives_being_text_and_a_path_finds_its_file() {
    let mut setup = Setup::standard();
    for (path, text) in
        [("max_rewind_ms", "90"), ("up.jitter_ms", "3"), ("damage.base", "12"), ("movement.run_mps", "7")]
    {
        setup.set(path, text).unwrap();
        assert_eq!(setup.get(path).unwrap().to_string(), text);
    }
    assert_eq!(setup.scenario.victim.link.up.jitter_ms, 3.0);
    assert_eq!(Setup::from_bundle(&setup.to_bundle()).unwrap(), setup);
    assert!(setup.set("damage.bse", "1").unwrap_err().to_string().contains("did you mean `base`"));
}
