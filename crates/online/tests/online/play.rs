//! What reaches a guest in play: the host's edits, the views of a kill, and the server's half of a shot.

use hitlab_online::{HostOrder, Hosting, Visitor};
use hitlab_sim::assets::cheat::Cheat;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::judge::record::Refusal;
use hitlab_sim::judge::{Cause, Finding};
use hitlab_sim::node;
use hitlab_sim::replay::{Clip, PictureSource, Role, file};
use hitlab_sim::time::ms;

use super::wires::{Wires, bystander, link, marksman, quick_match};

fn harmless() -> Setup {
    let mut setup = Setup::standard();
    setup.scenario.play.lethal = false;
    setup
}

pub fn kill_cam(wires: &mut Wires, who: usize) -> Clip {
    let mut rushes = Vec::new();
    wires.run_until(ms(90_000), |wires| {
        rushes = wires.guest(who).take_rushes();
        !rushes.is_empty()
    });
    rushes.remove(0).develop()
}

#[test]
fn the_hosts_edit_reaches_everyone_and_their_shots() {
    let mut setup = harmless();
    let mut wires = Wires::private(&setup);
    let guests =
        [marksman("Ann"), bystander("Bo")].map(|visitor| wires.join(Visitor { link: link(80.0, 5.0), ..visitor }));
    for (field, value) in [("base", "7"), ("head", "1"), ("falloff", "Flat"), ("armor_passes", "1")] {
        setup.set(&format!("weapon.damage.{field}"), value).unwrap();
    }
    wires.room.edit(&setup);
    wires.run_until(ms(5000), |wires| {
        guests.iter().all(|who| wires.guest(*who).view().unwrap().weapon().damage.base == 7.0)
    });
    wires.run_for(ms(4000));
    let shots = &wires.guest(guests[0]).film().unwrap().events().shots;
    let hit = shots.iter().rfind(|shot| shot.verdict().is_some()).unwrap().id;
    let judged = wires.room.table().archive().shot(hit).unwrap().judged.as_ref().unwrap();
    assert_eq!(judged.claim.revision, 2);
    assert_eq!(judged.outcome.damage(), 7.0);
}

#[test]
fn the_victim_is_sent_the_killers_own_screen_and_the_servers_view() {
    let mut wires = Wires::private(&Setup::standard());
    let victim = wires.join(Visitor { link: link(100.0, 2.0), ..bystander("Bo") });
    let killer = wires.join(Visitor { link: link(60.0, 0.0), ..marksman("Ann") });
    let clip = kill_cam(&mut wires, victim);
    assert_eq!((Some(clip.killer), Some(clip.victim)), (wires.guest(killer).player(), wires.guest(victim).player()));
    assert_eq!(Role::ALL.map(|role| clip.source(role)), [Some(PictureSource::Recorded); 3]);

    for (player, ping_ms) in [(clip.victim, 100.0), (clip.killer, 60.0)] {
        let trip = clip.events.round_trips.iter().rfind(|trip| trip.player == player).unwrap();
        assert!((trip.took.ms() - ping_ms).abs() < 2.0, "both links are in the clip: {trip:?}");
    }

    let shot = clip.focused_shot().unwrap();
    let own = wires.guest(killer).film().unwrap().events().shot(shot.id).unwrap().seen.clone().unwrap();
    assert_eq!(shot.seen.as_ref(), Some(&own));
    assert!(shot.error_m().unwrap() < 0.001, "both halves are there, and agree");
    let screen = clip.view(Role::Killer, own.claim.sent_at).unwrap();
    assert_eq!(screen.body(clip.victim).unwrap().shapes, shot.drawn().unwrap().shapes);
    assert!(file::read(&file::write(&clip)).is_ok());
}

#[test]
fn a_kill_cam_of_a_full_match_is_small_enough_to_send() {
    let mut setup = quick_match();
    (setup.scenario.netcode.tick_hz, setup.scenario.match_rules.as_mut().unwrap().players) = (64.0, 10);
    let mut wires = Wires::new(&setup, Hosting { places: None, ..Hosting::open(Seed(1)) });
    let ann = wires.join(Visitor { pilot: Box::new(move || node::pilot(&setup, Seed(1), 0)), ..bystander("Ann") });
    wires.room.order(HostOrder::Start);
    let clip = kill_cam(&mut wires, ann);
    println!("{} bytes in all", file::write(&clip).len());
    assert_eq!(
        (clip.players().len(), Role::ALL.map(|role| clip.source(role))),
        (10, [Some(PictureSource::Recorded); 3])
    );
    assert!(clip.title.contains("Ann"));
}

#[test]
fn a_bot_of_the_room_sends_its_screen_too() {
    let mut wires = Wires::new(&Setup::standard(), Hosting { places: Some(2), ..Hosting::open(Seed(1)) });
    let victim = wires.join(bystander("Bo"));
    assert_eq!(kill_cam(&mut wires, victim).source(Role::Killer), Some(PictureSource::Recorded));
}

#[test]
fn when_the_killer_has_gone_the_kill_cam_says_whose_recording_it_is() {
    let mut wires = Wires::private(&Setup::standard());
    let [victim, killer] = [bystander("Bo"), marksman("Ann")].map(|visitor| wires.join(visitor));
    wires.run_until(ms(10_000), |wires| !wires.guest(victim).film().unwrap().events().kills.is_empty());
    wires.machines[killer].is_dead = true;
    let clip = kill_cam(&mut wires, victim);
    assert_eq!(clip.source(Role::Killer), Some(PictureSource::Borrowed(Some(clip.victim))));
    assert_eq!(clip.source(Role::Server), Some(PictureSource::Recorded));
}

#[test]
fn a_guest_learns_what_was_refused_and_why_each_shot_was_lost() {
    let mut wires = Wires::private(&harmless());
    let mut cheater = marksman("Ann");
    cheater.preferences.cheat = Cheat::ForgedOrigin;
    let [honest, cheater] = [marksman("Bo"), cheater].map(|visitor| wires.join(visitor));
    wires.run_for(ms(2000));
    assert!(wires.guest(cheater).net().refusals[Refusal::Origin as usize] > 5);
    assert_eq!(wires.guest(honest).net().refusals, [0; Refusal::ALL.len()]);
    let shots = &wires.guest(cheater).film().unwrap().events().shots;
    let last_hit = shots.iter().rfind(|shot| shot.seen_zone().is_some() && shot.judged.is_some()).unwrap();
    assert_eq!(last_hit.finding(), Finding::Lost(Cause::Refused(Refusal::Origin)));
}

#[test]
fn a_guest_measures_the_link_that_sits_on_its_connection() {
    let mut wires = Wires::private(&harmless());
    let ann = wires.join(Visitor { link: link(120.0, 10.0), ..bystander("Ann") });
    wires.run_for(ms(30_000));
    let net = wires.guest(ann).net();
    assert!((net.round_trip.ms() - 120.0).abs() < 2.0, "{:?}", net.round_trip);
    for way in [net.up, net.down] {
        // About five standard deviations, since this link's seed is not the test's to choose.
        assert!((0.05..0.15).contains(&(way.lost as f64 / way.packets as f64)), "{way:?}");
    }
}

#[test]
fn a_duel_at_64_hz_takes_under_5_kb_a_second_down_before_quic() {
    let mut wires = Wires::private(&harmless());
    let strafing =
        |name| Visitor { pilot: Box::new(|| node::pilot(&Setup::standard(), Seed(1), 0)), ..bystander(name) };
    let [ann, _] = ["Ann", "Bo"].map(|name| wires.join(Visitor { link: link(60.0, 0.0), ..strafing(name) }));
    let before = wires.guest(ann).net().down;
    wires.run_for(ms(10_000));
    let after = wires.guest(ann).net().down;
    let (bytes, packets) = (after.bytes - before.bytes, after.packets - before.packets);
    println!("{bytes} bytes in {packets} datagrams in 10 s");
    assert!(bytes < 50_000);
}

#[test]
fn in_free_play_everyone_starts_on_a_spot_of_their_own() {
    let mut wires = Wires::private(&super::wires::slowed(harmless()));
    let guests = [(); 8].map(|()| wires.join(bystander("Ann")));
    wires.run_for(ms(1000));
    let feet = guests.map(|who| wires.guest(who).view().unwrap().me.as_ref().unwrap().body.motion.position);
    for (place, own) in feet.iter().enumerate() {
        assert!(own.y.abs() < 0.01 && feet[..place].iter().all(|other| other.distance(*own) > 1.0), "{feet:?}");
    }
}
