//! Loading and saving.

use std::fs;

use hitlab_schema::Asset;

use super::sample::*;
use crate::platform::disk::{self, DiskDoor};

#[test]
fn a_name_is_a_built_in_or_a_path_and_a_near_miss_gets_a_hint() {
    let folder = tempfile::tempdir().unwrap();
    disk::save_own(folder.path().join("gadgets/mine.ron"), "(seed: 7)").unwrap();
    let load = |name| disk::load_beside::<Gadget>(folder.path(), name).map_err(|error| error.to_string());
    assert_eq!(load("commented").ok(), Gadget::built_in("commented"));
    for name in ["mine", "gadgets/mine", "gadgets/mine.ron", r"gadgets\mine.ron"] {
        assert_eq!(load(name).unwrap().seed, 7);
    }
    assert!(load("comented").unwrap_err().ends_with("did you mean `commented`?"));
    assert!(load("gadgets/mien.ron").unwrap_err().ends_with("did you mean `mine.ron`?"));
    assert!(load("gadgets").unwrap_err().ends_with("cannot read: it is a folder, not a file"));
}

#[test]
fn one_broken_file_hides_no_other() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a.ron", "()"), ("b.ron", "(sed: 1)"), ("C.RON", "()"), ("notes.txt", ""), (".#a.ron", "")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let listed = disk::list_files(folder.path()).unwrap();
    let listed: Vec<_> = listed.iter().map(|path| disk::load_file::<Gadget>(path)).collect();
    assert_eq!(listed.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
    assert!(
        listed[1].as_ref().unwrap_err().to_string().ends_with("b.ron:1:2: unknown field `sed`; did you mean `seed`?")
    );
}

#[test]
fn saving_an_asset_keeps_the_encoding_and_refuses_a_file_of_another_kind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    fs::write(&path, utf16("\u{feff}(\r\n seed: 1, // é\r\n)")).unwrap();
    DiskDoor::of_editor([""; 0]).edit(&path).unwrap().save_asset(&Gadget { seed: 2, ..Gadget::default() }).unwrap();
    assert_eq!(fs::read(&path).unwrap(), utf16("\u{feff}(\r\n seed: 2, // é\r\n)"));

    fs::write(&path, "Map()").unwrap();
    DiskDoor::of_editor([""; 0]).edit(&path).unwrap().save_asset(&Gadget::default()).unwrap_err();
    assert_eq!(fs::read(&path).unwrap(), b"Map()");
}

#[test]
fn a_read_only_file_is_left_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    fs::write(&path, "old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(disk::save_own(&path, "new").unwrap_err().to_string().ends_with("cannot save: the file is read-only"));
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[test]
fn no_file_is_renamed_to_what_windows_could_not_check_out() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("a.ron");
    fs::write(&old, "old").unwrap();
    let rename = |name| disk::rename(&old, &folder.path().join(name)).map_err(|error| error.to_string());
    assert!(rename("Aux.ron").unwrap_err().ends_with("the name `Aux` is kept for a device on Windows"));
    assert!(rename("com1 .old.ron").is_err());
    assert!(rename("12:30.ron").unwrap_err().ends_with("a file's name may hold no `:` on Windows"));
    assert_eq!(rename("auxiliary.ron"), Ok(()));
}

#[cfg(unix)]
#[test]
fn saving_follows_links_keeps_permissions_and_replaces_the_file_in_one_step() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.ron"), folder.path().join("link.ron"));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
    symlink("real.ron", &link).unwrap();
    let reader = fs::File::open(&real).unwrap();
    disk::save_own(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&real).unwrap(), b"new");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
