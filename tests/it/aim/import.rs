//! `hitlab aim import`.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::Asset;

use super::assert_near;
use crate::program::{hitlab, hitlab_json};

#[test]
fn aim_import_replaces_one_curve_and_asks_before_it_overwrites() {
    let folder = tempfile::tempdir().unwrap();
    let [table, out] = ["curves.csv", "mine.ron"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&table, "Name,0,10,30\nHip,1,1,0\nScoped,1,0.5,0.5\n").unwrap();
    let command = ["aim", "import", &table, "--curve", "by_distance", "--out", &out, "--row", "Hip"];
    let asked = hitlab(&command[..7]);
    assert!(asked.code == Some(1) && asked.stderr.contains("--row: Hip, Scoped"), "{}", asked.stderr);
    assert_eq!(hitlab_json(&command)["curves"][0]["curve"], "by_distance");
    let mine = AimProfile::from_text(&std::fs::read_to_string(&out).unwrap()).unwrap();
    assert_near(mine.targeting.at_distance(15.0), 0.75, 0.002);
    assert_eq!(mine.response, AimProfile::built_in("default").unwrap().response);
    assert_eq!(hitlab(&command).code, Some(1));
}
