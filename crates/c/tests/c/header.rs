//! The tracked header against the source.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    let (mut generated, path) = (Vec::new(), folder.join("include/hitlab.h"));
    bindings.write(&mut generated);
    if std::env::var_os("HITLAB_WRITE_DOCS").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let (tracked, generated) = (std::fs::read_to_string(path).unwrap(), String::from_utf8(generated).unwrap());
    assert!(tracked.lines().eq(generated.lines()), "run HITLAB_WRITE_DOCS=1 cargo test the_header_is_current");
}
