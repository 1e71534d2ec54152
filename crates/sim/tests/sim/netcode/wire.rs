//! Golden bytes. If one of these fails, an older release would misread the packet: raise `PROTOCOL`.

use glam::Vec3;
use hitlab_sim::assets::bundle::{Blob, Bundle, BundleEntry, Need};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::arms::WeaponAction;
use hitlab_sim::game::body::{BodyMotion, BodyState, PlayerId, Vitals, WorldState};
use hitlab_sim::game::input::{Input, MoveCommand};
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::shot::Claim;
use hitlab_sim::net::delta::Baselines;
use hitlab_sim::net::message::{self, Downstream, Gunfire, Notice, Pong, Snapshot, Upstream};
use hitlab_sim::net::ordered::OrderedBatch;
use hitlab_sim::net::revision::chunks;
use hitlab_sim::time::{Instant, Tick, ms};

#[track_caller]
fn assert_bytes(bytes: &[u8], golden: &str) {
    let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, golden.split_whitespace().collect::<String>());
}

#[test]
fn a_clients_packet() {
    let at = Instant::ZERO + ms(1500);
    let claim = Claim { number: 4, fired_at: at, origin: Vec3::Y, direction: Vec3::NEG_Z, ..Claim::default() };
    let command = MoveCommand::new(&Input { jump: true, ads: true, ..Input::default() }, Angles::new(90.0, -45.0), 1);
    let items = vec![(1, WeaponAction::Reload { at, revision: 3 }), (2, WeaponAction::Fire(claim))];
    let packet = Upstream {
        sent_at: at,
        snapshot: Some((Tick(90), ms(2))),
        revision: 3,
        wanted_chunk: (4, 5),
        notices_received: 6,
        tick: Tick(97),
        commands: [command].into_iter().collect(),
        actions: OrderedBatch { made: 3, items },
    };
    assert_bytes(
        &message::encode(&packet),
        "0280bcc1960b015a8092f4010304050661010000808002ff7f250302010180bcc1960b0302020400000080bcc1960b00
         00000000000000803f000000000000000000000000000000000000000000000000000080bf000000000000",
    );
}

#[test]
fn a_snapshot() {
    let (time, mut baselines) = (Instant::ZERO + ms(1500), Baselines::default());
    let motion =
        BodyMotion { position: Vec3::new(1.0, 2.0, -3.0), velocity: Vec3::X, crouch: 1.0, ..Default::default() };
    let bodies = [BodyState { motion, alive: true, ..BodyState::default() }].into_iter().collect();
    baselines.record(&WorldState { tick: Tick(96), time, sent: true, bodies });
    let verdict = Notice::Verdict { shot: 4, hit: Some((Zone::Chest, 30.0)), killed: true };
    let gunfire =
        Gunfire { player: PlayerId(1), number: 7, slot: 1, origin: Vec3::Y, direction: Vec3::Z, spread_deg: 0.5 };
    let snapshot = Snapshot {
        tick: Tick(96),
        time,
        you: PlayerId(0),
        echo: Some(Pong { sent_at: time, held: ms(3), late: ms(0) }),
        commands_received: Tick(97),
        actions_received: 3,
        bodies: baselines.encode(None),
        vitals: Vitals { health: 70.0, shield: 5.0 },
        hurt_from: Some(Vec3::X),
        gunfire: vec![gunfire],
        notices: OrderedBatch { made: 1, items: vec![(0, verdict)] },
        board: Vec::new(),
    };
    assert_bytes(
        &snapshot.encode(),
        "02006080bcc1960b000180bcc1960b809bee02006103000f031d00f00100beff5f050044fe000300008c420000a04001
         0000803f000000000000000001010701000000000000803f0000000000000000000000000000803f0000003f01010000
         0401010000f0410100",
    );
}

#[test]
fn a_revision_of_the_rules() {
    let entry = |name, need| BundleEntry::held("K", name, need, Blob::new(name));
    let old = Bundle::of(vec![entry("a", None)]).unwrap();
    let new = Bundle::of(vec![entry("a", None), entry("b", None), entry("c", Some(Need::ToPlay))]).unwrap();
    let chunk = chunks(&old, &new, &Rules::new(&Setup::standard(), Seed(9))).remove(0);
    assert_bytes(
        &message::encode(&Downstream::Rules(chunk)),
        "0202010001320903000001014b0162016202014b01630101ea7aa1fc9efdbe106dbb70369a75e9671fa29d52bd555367
         11bf197477b8f021",
    );
}
