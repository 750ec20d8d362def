//! Sniffing the format, encoding, separator, header and text column, then reading every row.
#![no_main]

use tersely::corpus::table::{Row, Table};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for options in [Table::options(), Table::options().expected_columns(["text"])] {
        let Ok(mut table) = options.read(data) else { continue };
        if let Ok(column) = table.text_column(&[]) {
            assert!(column < table.columns().len());
        }
        let mut row = Row::new();
        while let Ok(true) = table.read_row(&mut row) {}
    }
});
