//! Each file in `ui/` holds one mistake, with the compiler's message beside it.
//!
//! To accept new messages, run this with `TRYBUILD=overwrite`. The cases import `implir_ir`, since
//! how rustc shortens a path depends on the names in every crate that is loaded.

use std::fs;
use std::path::PathBuf;

#[test]
fn mistakes_get_their_messages() {
    trybuild::TestCases::new().compile_fail("ui/*/*.rs");
}

#[test]
fn one_mistake_gives_one_message() {
    let entries = |folder: PathBuf| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let files = entries("ui".into()).flat_map(entries);
    let messages: Vec<_> = files
        .filter(|path| path.extension() == Some("stderr".as_ref()))
        .collect();
    assert!(messages.len() >= 50);
    for path in messages {
        let text = fs::read_to_string(&path).unwrap();
        let count = text
            .lines()
            .filter(|line| line.starts_with("error") || line.starts_with("warning"))
            .count();
        assert_eq!(count, 1, "{}", path.display());
    }
}
