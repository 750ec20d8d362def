//! Parquet, archives and workbooks. Hardly any change to a zip archive passes its checksums, so an input
//! that begins with `=` is packed into one: each file is `=NAME`, a line break, its content and a zero.
#![no_main]

use std::io::{Cursor, Write};

use tersely::corpus::table::{Row, Table};
use zip::write::{SimpleFileOptions, ZipWriter};

fn packed(data: &[u8]) -> Option<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for file in data.split(|&byte| byte == 0).filter(|file| !file.is_empty()) {
        let (name, content) = file.split_at(file.iter().position(|&byte| byte == b'\n')?);
        zip.start_file(std::str::from_utf8(name.strip_prefix(b"=")?).ok()?, stored).ok()?;
        zip.write_all(&content[1..]).ok()?;
    }
    Some(zip.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(
    // The readers turn their libraries' panics into errors. One that escapes them still counts.
    init: std::panic::set_hook(Box::new(|_| {})),
    |data: &[u8]| {
        let bytes = packed(data).unwrap_or_else(|| data.to_vec());
        let Ok(mut table) = Table::options().read(&bytes[..]) else { return };
        let mut row = Row::new();
        while let Ok(true) = table.read_row(&mut row) {}
    }
);
