//! Reading the input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use implir_ir::{Context, Diagnostic, Loc, Result, SourceFile};

use crate::failure;

pub(crate) fn read<'c>(
    context: &'c Context,
    path: Option<&Path>,
    stdin: &mut dyn Read,
) -> Result<SourceFile<'c>> {
    let name = path.map_or("<stdin>".into(), Path::to_string_lossy);
    let bytes = match path {
        Some(path) => File::open(path).and_then(|mut file| {
            let size = file.metadata()?.len();
            read_bounded(&mut file, size)
        }),
        None => read_bounded(stdin, 0),
    };
    let bytes = bytes.map_err(|error| failure(format_args!("cannot read '{name}': {error}")))?;
    let at_start = |message: &str| Diagnostic::error(Loc::file(&name, 1, 1), message);
    if bytes.starts_with(b"ML\xefR") {
        return Err(
            at_start("this is MLIR bytecode, and only MLIR text can be read")
                .help("convert it with mlir-opt, which writes text by default"),
        );
    } else if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..] =
        bytes[..]
    {
        return Err(at_start("this is UTF-16 text").help("save it as UTF-8"));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let mut lines = valid.split(|byte| *byte == b'\n');
        let (line, column) = (
            lines.clone().count(),
            lines.next_back().map_or(0, <[u8]>::len) + 1,
        );
        Diagnostic::error(
            Loc::file(&name, line as u32, column as u32),
            "this is not UTF-8 text",
        )
        .help("if it is MLIR text in another encoding, save it as UTF-8")
    })?;
    SourceFile::new(context, &name, text)
}

fn read_bounded(from: &mut dyn Read, size: u64) -> io::Result<Vec<u8>> {
    let limit = SourceFile::MAX_BYTES as u64;
    if size > limit {
        return Err(io::Error::other("it is larger than 4 GiB"));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    from.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
