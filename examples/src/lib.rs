//! The sample that the examples share.

use tersely_corpus::table::{Error, Row, Table};

/// 400 model-written support messages, and the theme that each was written about.
pub fn support_messages() -> Result<(Vec<String>, Vec<String>), Error> {
    let mut table = Table::options().read(&include_bytes!("../data/support.csv")[..])?;
    let (text, theme) = (table.column("text")?, table.column("theme")?);
    let (mut texts, mut themes, mut row) = (Vec::new(), Vec::new(), Row::new());
    while table.read_row(&mut row)? {
        texts.push(row.cell(text).to_owned());
        themes.push(row.cell(theme).to_owned());
    }
    Ok((texts, themes))
}
