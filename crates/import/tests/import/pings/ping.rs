//! `ping` from each system, in several languages.

use super::{LOST, parsed, refusal, times, trips};

pub const LINUX: &str = "\
PING example.org (192.0.2.7) 56(84) bytes of data.
64 bytes from 192.0.2.7: icmp_seq=2 ttl=57 time=21.5 ms
64 bytes from 192.0.2.7: icmp_seq=4 ttl=57 time=19.0 ms
64 bytes from 192.0.2.7: icmp_seq=3 ttl=57 time=1480 ms
64 bytes from 192.0.2.9: icmp_seq=4 ttl=57 time=700 ms (DUP!)
From 192.0.2.1 icmp_seq=5 Destination Host Unreachable
64 bytes from 192.0.2.7: icmp_seq=6 ttl=57 time=20.2 ms
^C
--- example.org ping statistics ---
7 packets transmitted, 4 received, +1 duplicates, +1 errors, 42.8571% packet loss, time 1200ms
rtt min/avg/max/mdev = 19.012/448.141/1480.002/579.310 ms
";

pub const WINDOWS: &str = r"
C:\Users\ada>ping -n 5 example.org

Pinging example.org [192.0.2.7] with 32 bytes of data:
Request timed out.
Reply from 192.0.2.7: bytes=32 time=31ms TTL=117
Reply from 192.0.2.1: Destination host unreachable.
Reply from 192.0.2.7: bytes=32 time<1ms TTL=117
Reply from 192.0.2.7: bytes=32 time=140ms TTL=117

Ping statistics for 192.0.2.7:
    Packets: Sent = 5, Received = 4, Lost = 1 (20% loss),
Approximate round trip times in milli-seconds:
    Minimum = 0ms, Maximum = 140ms, Average = 57ms
";

fn replies(sequences: impl IntoIterator<Item = u32>) -> String {
    sequences
        .into_iter()
        .map(|seq| format!("64 bytes from 192.0.2.7: icmp_seq={seq} ttl=57 time={} ms\n", seq % 100))
        .collect()
}

#[test]
fn linux_gaps_duplicates_and_late_replies_fall_into_sending_order() {
    let recording = parsed(LINUX);
    assert_eq!(trips(&recording), [LOST, 21.5, 1480.0, 19.0, LOST, 20.2, LOST]);
    assert_eq!(times(&recording), [0.0, 200.0, 400.0, 600.0, 800.0, 1000.0, 1200.0]);
    assert_eq!(recording.duration().ms(), 1400.0);
}

#[test]
fn a_reply_that_comes_after_its_timeout_is_a_reply() {
    let macos = "PING example.org (192.0.2.7): 56 data bytes
Request timeout for icmp_seq 0
64 bytes from 192.0.2.7: icmp_seq=0 ttl=57 time=1204.310 ms
Request timeout for icmp_seq 1
64 bytes from 192.0.2.7: icmp_seq=2 ttl=57 time=18.004 ms

--- example.org ping statistics ---
4 packets transmitted, 2 packets received, 50.0% packet loss
";
    assert_eq!(trips(&parsed(macos)), [1204.31, LOST, 18.004, LOST]);
}

#[test]
fn other_unix_spellings_read_alike() {
    for line in [
        "64 bytes from 192.0.2.7: seq={} ttl=57 time=12.500 ms",
        "64 bytes from 192.0.2.7: icmp_req={} ttl=57 time=12.5 ms",
        "64 Bytes von 192.0.2.7: icmp_seq={} ttl=57 Zeit=12,5 ms",
        "64 octets de 192.0.2.7 : icmp_seq={} ttl=57 temps=12.5\u{a0}ms",
        "64 байта от 192.0.2.7: icmp_номер={} ttl=57 время=12,5 мс",
        "64 字节，来自 192.0.2.7: icmp_seq={} ttl=57 时间=12.5 毫秒",
        "64 bajtów od 192.0.2.7: nr={} TTL=57 czas=12,5 ms",
        "seq={} rtt=12.5ms rd=6ms sd=6.5ms ipdv=0s",
        "len=46 ip=192.0.2.7 ttl=57 id=0 sport=80 flags=SA seq={} win=0 rtt=12.5 ms",
        "example.org : [{}], 64 bytes, 12.5 ms (12.5 avg, 0% loss)",
        "connected to 192.0.2.7:80 (312 bytes), seq={} time= 12.50 ms",
        "16 bytes from 2001:db8::12:34:56, icmp_seq={} hlim=57 time=12.500 ms",
        "64 bytes from 2001:db8::12:34:56: icmp_seq={} ttl=57 time=12.5 ms",
    ] {
        let text = ["3", "5"].map(|seq| line.replace("{}", seq)).join("\n");
        assert_eq!(trips(&parsed(&text)), [12.5, LOST, 12.5], "{line}");
    }
}

#[test]
fn windows_losses_are_found_without_sequence_numbers() {
    assert_eq!(trips(&parsed(WINDOWS)), [LOST, 31.0, LOST, 0.5, 140.0]);
}

#[test]
fn windows_reads_alike_in_any_language() {
    let languages = [
        [
            "Ping wird ausgeführt für 192.0.2.7 mit 32 Bytes Daten:",
            "Antwort von 192.0.2.7: Bytes=32 Zeit=31ms TTL=117",
            "Zeitüberschreitung der Anforderung.",
            "Ping-Statistik für 192.0.2.7:\n    Pakete: Gesendet = 4, Empfangen = 2, Verloren = 2\n    (50% Verlust),\nCa. Zeitangaben in Millisek.:\n    Minimum = 31ms, Maximum = 31ms, Mittelwert = 31ms",
        ],
        [
            "Envoi d’une requête 'Ping'  192.0.2.7 avec 32 octets de données\u{a0}:",
            "Réponse de 192.0.2.7\u{a0}: octets=32 temps=31 ms TTL=117",
            "Délai d’attente de la demande dépassé.",
            "Statistiques Ping pour 192.0.2.7:\n    Paquets\u{a0}: envoyés = 4, reçus = 2, perdus = 2 (perte 50%),",
        ],
        [
            "Обмен пакетами с 192.0.2.7 по с 32 байтами данных:",
            "Ответ от 192.0.2.7: число байт=32 время=31мс TTL=117",
            "Превышен интервал ожидания для запроса.",
            "Статистика Ping для 192.0.2.7:\n    Пакетов: отправлено = 4, получено = 2, потеряно = 2\n    (50% потерь)",
        ],
        [
            "正在 Ping 192.0.2.7 具有 32 字节的数据:",
            "来自 192.0.2.7 的回复: 字节=32 时间=31ms TTL=117",
            "请求超时。",
            "192.0.2.7 的 Ping 统计信息:\n    数据包: 已发送 = 4，已接收 = 2，丢失 = 2 (50% 丢失)，\n    最短 = 31ms，最长 = 31ms，平均 = 31ms",
        ],
        [
            "192.0.2.7 に ping を送信しています 32 バイトのデータ:",
            "192.0.2.7 からの応答: バイト数 =32 時間 =31ms TTL=117",
            "要求がタイムアウトしました。",
            "192.0.2.7 の ping 統計:\n    パケット数: 送信 = 4、受信 = 2、損失 = 2 (50% の損失)、",
        ],
        [
            "Ping 192.0.2.7 32바이트 데이터 사용:",
            "192.0.2.7의 응답: 바이트=32 시간=31ms TTL=117",
            "요청 시간이 만료되었습니다.",
            "192.0.2.7에 대한 Ping 통계:\n    패킷: 보냄 = 4, 받음 = 2, 손실 = 2 (50% 손실),",
        ],
        [
            "Testar 192.0.2.7 med 32 byte data:",
            "Svar från 192.0.2.7: byte=32 tid=31m TTL=117",
            "Begäran gjorde timeout.",
            "",
        ],
        [
            "",
            "Probing 192.0.2.7:443/tcp - Port is open - time=31ms",
            "Probing 192.0.2.7:443/tcp - No response - time=2001ms",
            "",
        ],
        // Russian in the console's code page, read as Windows-1252.
        [
            "Ž¡¬¥\u{ad} á 192.0.2.7 ¯® á 32 ¡ ©â ¬¨:",
            "Žâ¢¥â ®â 192.0.2.7: ¡ ©â=32 ¢à¥¬ï=31¬á TTL=117",
            "à¥¢ëè¥\u{ad}.",
            "",
        ],
        [
            "Pinging 2001:db8::7 with 32 bytes of data:",
            "Reply from 2001:db8::7: time=31ms",
            "General failure.",
            "Control-C\n^C",
        ],
    ];
    for [opening, reply, loss, statistics] in languages {
        let text = format!("\n{opening}\n{loss}\n{reply}\n{reply}\n{loss}\n\n{statistics}\n");
        assert_eq!(trips(&parsed(&text)), [LOST, 31.0, 31.0, LOST], "{opening}");
    }
}

#[test]
fn timestamps_in_front_set_the_pace_even_across_midnight() {
    let styles = [
        ["[1735689599.520000] ", "[1735689601.600000] ", "[1735689603.520000] "],
        ["23:59:59.520000 ", "00:00:01.600000 ", "00:00:03.520000 "],
        ["2024-12-31 23:59:59: ", "2025-01-01 00:00:01: ", "2025-01-01 00:00:03: "],
        ["2025-03-30T01:59:59+01:00 ", "2025-03-30T03:00:01+02:00 ", "2025-03-30T03:00:03+02:00 "],
        ["Tue Dec 31 23:59:59 UTC 2024: ", "Wed Jan  1 00:00:01 UTC 2025: ", "Wed Jan  1 00:00:03 UTC 2025: "],
        ["12/31/2024 11:59:59 PM - ", "1/1/2025 12:00:01 AM - ", "1/1/2025 12:00:03 AM - "],
        ["31.12.2024 23:59:59,52 ", "01.01.2025  0:00:01,60 ", "01.01.2025  0:00:03,52 "],
    ];
    for stamps in styles {
        for reply in [
            "64 bytes from 192.0.2.7: icmp_seq={seq} ttl=57 time={ms} ms",
            "Reply from 192.0.2.7: bytes=32 time={ms}ms TTL=57",
        ] {
            let line =
                |index: usize| reply.replace("{seq}", &index.to_string()).replace("{ms}", ["20", "100", "20"][index]);
            let text: String = (0..3).map(|index| format!("{}{}\n", stamps[index], line(index))).collect();
            assert_eq!(times(&parsed(&text)), [0.0, 2000.0, 4000.0], "{text}");
        }
    }
}

#[test]
fn probes_stamped_with_the_same_second_are_spread_over_it() {
    let text: String = (0..6).map(|seq| format!("10:00:0{} {}", seq / 2, replies([seq]))).collect();
    assert_eq!(times(&parsed(&text)), [0.0, 500.0, 1000.0, 1500.0, 2000.0, 2500.0]);
}

#[test]
fn sequence_numbers_wrap_with_a_loss_and_a_late_reply_on_the_seam() {
    assert_eq!(trips(&parsed(&replies([65533, 65534, 1, 65535, 2]))), [33.0, 34.0, 35.0, LOST, 1.0, 2.0]);
    let summary = parsed(&replies((1..=14).map(|step| step * 10_000 % 65_536))).summary();
    assert_eq!((summary.replies, summary.lost), (14, 130_001 - 14));
}

#[test]
fn runs_appended_to_one_file_follow_each_other() {
    assert_eq!(trips(&parsed(&LINUX.repeat(2))), trips(&parsed(LINUX)).repeat(2));
    assert_eq!(trips(&parsed(&WINDOWS.repeat(2))), trips(&parsed(WINDOWS)).repeat(2));
}

#[test]
fn terminal_colors_change_nothing() {
    let colored: String = LINUX.lines().map(|line| format!("\u{1b}[1;32m{line}\u{1b}[0m\n")).collect();
    assert_eq!(parsed(&colored), parsed(LINUX));
}

#[test]
fn a_file_cut_off_in_mid_reply_loses_only_that_reply() {
    assert_eq!(trips(&parsed(&(replies([1, 2]) + "64 bytes from 192.0.2.7: icmp_seq=3 ttl=57 time=2"))), [1.0, 2.0]);
}

#[test]
fn output_that_holds_no_round_trip_says_why() {
    let silent = "PING 192.0.2.7 (192.0.2.7) 56(84) bytes of data.\n\n--- 192.0.2.7 ping statistics ---\n\
        3 packets transmitted, 0 received, 100% packet loss, time 2050ms\n";
    let timed_out = format!("Pinging 192.0.2.7 with 32 bytes of data:\n{}", "Request timed out.\n".repeat(3));
    for text in [silent, &timed_out] {
        assert!(refusal(text).starts_with("f: no reply came: all 3 probes were lost"), "{}", refusal(text));
    }
    assert!(refusal(&LINUX.replace("time=19.0", "time=oops")).starts_with("f:3:1: this reply has no time"));
    assert!(refusal(&LINUX.replace("7 packets", "40000000 packets")).contains("more than 5000000 probes"));
}

#[test]
fn what_a_shell_or_a_person_adds_is_no_probe() {
    let english = "Reply from 192.0.2.7: bytes=32 time=31ms TTL=117\n";
    let german = "Antwort von 192.0.2.7: Bytes=32 Zeit=31ms TTL=117\n";
    let totals = "Ping-Statistik für 192.0.2.7:\n    Pakete: Gesendet = 2, Empfangen = 2, Verloren = 0\n";
    for text in [
        format!("{english}Turned the microwave on.\n{english}The command was stopped.\n"),
        format!(
            "{german}{german}PS C:\\Users\\Jörg> exit\n>> Fehler(): \"Die Pipeline wurde beendet.\"\n\nSchöne Grüße.\n"
        ),
        format!("{german}Mikrowelle läuft.\n{german}\n{totals}"),
    ] {
        assert_eq!(trips(&parsed(&text)), [31.0, 31.0], "{text}");
    }
}

#[test]
fn runs_whose_openings_were_filtered_out_still_follow_each_other() {
    assert_eq!(trips(&parsed(&replies([1, 2, 3, 1, 2]))), [1.0, 2.0, 3.0, 1.0, 2.0]);
}
