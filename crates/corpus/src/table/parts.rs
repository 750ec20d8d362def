//! Several files as one table.

use std::collections::HashMap;
use std::mem::discriminant;

use super::columns::{by_name, loose};
use super::files::Files;
use super::{Error, Options, Remark, Row, Source, Table};

/// It has one file open at a time, so each is opened once for its columns and once for its rows.
pub(super) struct Parts {
    files: Files,
    options: Options,
    columns: Vec<String>,
    /// The position of each column, by its [key](keys).
    positions: HashMap<Key, usize>,
    next_file: usize,
    current: Option<Part>,
    own_row: Row,
    rows: u64,
    remarks: Vec<Remark>,
}

/// A loose name, and how many earlier columns of its file have it too.
type Key = (String, usize);

struct Part {
    file: usize,
    table: Table<'static>,
    /// Its own columns, and then those of its folders.
    names: Vec<String>,
    folder_cells: Vec<String>,
    /// For each column of the whole table, its place among those.
    places: Vec<Option<usize>>,
}

impl Parts {
    pub(super) fn open(files: Files, options: &Options) -> Result<Table<'static>, Error> {
        let mut parts = Self {
            remarks: Vec::from_iter(files.remark()),
            files,
            options: options.clone(),
            columns: Vec::new(),
            positions: HashMap::new(),
            next_file: 0,
            current: None,
            own_row: Row::new(),
            rows: 0,
        };
        while let Some(Part { names, .. }) = parts.next_part()? {
            for (key, name) in keys(&names).into_iter().zip(names) {
                parts.positions.entry(key).or_insert_with(|| {
                    parts.columns.push(name);
                    parts.columns.len() - 1
                });
            }
        }
        parts.next_file = 0;
        let columns = parts.columns.clone();
        if columns.is_empty() {
            Err(Error::NoFiles)
        } else {
            Ok(Table::with_columns(parts, columns))
        }
    }

    /// Opens the next file that is not empty.
    fn next_part(&mut self) -> Result<Option<Part>, Error> {
        while self.next_file < self.files.members.len() {
            let file = self.next_file;
            self.next_file += 1;
            match self.part(file) {
                Err(Error::Empty) => {}
                opened => return opened.map(Some).map_err(|error| self.in_file(file, error)),
            }
        }
        Ok(None)
    }

    fn part(&mut self, file: usize) -> Result<Part, Error> {
        let member = &self.files.members[file];
        let (folder_names, folder_cells): (Vec<String>, _) =
            member.partitions().into_iter().unzip();
        let mut options = self.options.clone().name(&member.name);
        options.expected.retain(|name| by_name(&folder_names, name).is_err());
        let table = options.file(self.files.open(file)?)?;
        for name in &options.expected {
            table.column(name)?;
        }

        let names = [table.columns(), &folder_names].concat();
        let mut places = vec![None; self.columns.len()];
        for (place, key) in keys(&names).iter().enumerate() {
            if let Some(&position) = self.positions.get(key) {
                places[position] = Some(place);
            }
        }
        Ok(Part { file, table, names, folder_cells, places })
    }

    fn in_file(&self, file: usize, error: Error) -> Error {
        Error::InFile { name: self.files.members[file].name.clone(), source: Box::new(error) }
    }

    /// Keeps one remark of each kind, as there may be thousands of files.
    fn note_remarks(&mut self, part: &Part) {
        let lacking = self.columns.iter().zip(&part.places).filter(|(_, place)| place.is_none());
        let columns: Vec<String> = lacking.map(|(name, _)| name.clone()).collect();
        let missing = (!columns.is_empty()).then_some(Remark::MissingColumns { columns });
        for new in part.table.remarks().into_iter().chain(missing) {
            let alike = self.remarks.iter_mut().find_map(|earlier| match earlier {
                Remark::InFile { others, remark, .. }
                    if discriminant(&**remark) == discriminant(&new) =>
                {
                    Some(others)
                }
                _ => None,
            });
            if let Some(others) = alike {
                *others += 1;
            } else {
                let name = self.files.members[part.file].name.clone();
                self.remarks.push(Remark::InFile { name, others: 0, remark: Box::new(new) });
            }
        }
    }
}

impl Source for Parts {
    fn next(&mut self, row: &mut Row, _: usize) -> Result<Option<u64>, Error> {
        loop {
            let Some(part) = &mut self.current else {
                self.current = self.next_part()?;
                if self.current.is_none() {
                    return Ok(None);
                }
                continue;
            };
            let file = part.file;
            match part.table.read_row(&mut self.own_row) {
                Ok(true) => {
                    part.arrange(&self.own_row, row);
                    self.rows += 1;
                    return Ok(Some(self.rows));
                }
                Ok(false) => {
                    if let Some(ended) = self.current.take() {
                        self.note_remarks(&ended);
                    }
                }
                Err(error) => return Err(self.in_file(file, error)),
            }
        }
    }

    fn remarks(&self) -> Vec<Remark> {
        self.remarks.clone()
    }
}

impl Part {
    /// Copies its `own` row into the columns of the whole table.
    fn arrange(&self, own: &Row, row: &mut Row) {
        let width = self.table.columns().len();
        for &place in &self.places {
            row.push(match place {
                Some(place) if place < width => own.cell(place),
                Some(place) => &self.folder_cells[place - width],
                None => "",
            });
        }
    }
}

fn keys(names: &[String]) -> Vec<Key> {
    let mut seen: HashMap<String, usize> = HashMap::new();
    let key = |name: &String| {
        let earlier = seen.entry(loose(name)).and_modify(|count| *count += 1).or_default();
        (loose(name), *earlier)
    };
    names.iter().map(key).collect()
}
