//! Telling what a dropped file is.

use hitlab_import::sorting::DataKind::{AimCurve, PingRecording, PlayerTable, WeaponTable};
use hitlab_import::sorting::{DataKind, possible_kinds};

#[test]
fn a_file_is_one_kind_where_its_headings_say_so_and_several_where_they_do_not() {
    let ping =
        "PING 10.0.0.1 (10.0.0.1) 56(84) bytes of data.\n64 bytes from 10.0.0.1: icmp_seq=1 ttl=64 time=21.0 ms\n";
    let cases: [(&str, &[DataKind]); 12] = [
        ("Weapon,Damage,RPM\nRifle,30,600\nSMG,21,900\n", &[WeaponTable]),
        ("Input,Output\n0,0\n0.5,0.2\n1,1\n", &[AimCurve]),
        ("Name,0,0.5,1\nResponse,0,0.2,1\n", &[AimCurve]),
        ("Region;Players;Ping (ms)\nEU;900;35\nAsia;300;140\n", &[PlayerTable]),
        ("player_id,rtt_ms\na,35\nb,140\n", &[PlayerTable]),
        ("timestamp,rtt_ms\n0,35\n1,37\n2,36\n", &[PingRecording]),
        (ping, &[PingRecording]),
        ("ping\n35\n37\n140\n", &[PingRecording, PlayerTable]),
        ("time,player,ping\n0,a,35\n1,a,37\n", &[PingRecording, PlayerTable]),
        ("a,b\n0,20\n1,25\n2,31\n", &[AimCurve, PingRecording, PlayerTable]),
        ("", &[WeaponTable, AimCurve, PlayerTable, PingRecording]),
        ("\u{1}PNG\r\n\0\0\0\rIHDR\0\0\u{1}", &[]),
    ];
    for (text, kinds) in cases {
        assert_eq!(possible_kinds(text.as_bytes()), kinds, "{text}");
    }
    let for_windows = "\u{feff}Region,Players,Ping\r\nEU,900,35\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(possible_kinds(&for_windows.collect::<Vec<u8>>()), [PlayerTable]);
}
