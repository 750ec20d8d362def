//! Parquet, a group of rows at a time.

use std::fs::File;
use std::io;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;
use tersely::{Cell, ColumnKind};

use super::{Heading, Sheet, Value};

/// A group of rows is written once it takes this much memory.
const GROUP_BYTES: usize = 32 << 20;
/// What a cell takes beside its text.
const BYTES_PER_CELL: usize = 64;

pub(super) struct Parquet<'a> {
    file: &'a File,
    /// It begins with the header.
    writer: Option<SerializedFileWriter<&'a File>>,
    columns: Vec<Column>,
    column: usize,
    bytes: usize,
}

/// The cells of a group, of which only one list is used.
#[derive(Default)]
struct Column {
    /// 1 for each cell with a value, and 0 for the others.
    levels: Vec<i16>,
    wholes: Vec<i64>,
    reals: Vec<f64>,
    texts: Vec<ByteArray>,
}

impl<'a> Parquet<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        Self { file, writer: None, columns: Vec::new(), column: 0, bytes: 0 }
    }

    fn write_group(&mut self) -> Result<()> {
        let Some(writer) = self.writer.as_mut().filter(|_| self.bytes > 0) else { return Ok(()) };
        let mut group = writer.next_row_group()?;
        for Column { levels, wholes, reals, texts } in self.columns.iter_mut().map(std::mem::take) {
            let Some(mut column) = group.next_column()? else { break };
            match column.untyped() {
                ColumnWriter::Int64ColumnWriter(out) => {
                    out.write_batch(&wholes, Some(&levels), None)?
                }
                ColumnWriter::DoubleColumnWriter(out) => {
                    out.write_batch(&reals, Some(&levels), None)?
                }
                ColumnWriter::ByteArrayColumnWriter(out) => {
                    out.write_batch(&texts, Some(&levels), None)?
                }
                _ => unreachable!("the schema has no other type"),
            };
            column.close()?;
        }
        self.bytes = 0;
        group.close().map(drop)
    }
}

impl Sheet for Parquet<'_> {
    fn header(&mut self, headings: &[Heading]) -> io::Result<()> {
        let fields = headings.iter().map(field).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("assignments").with_fields(fields).build()?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        self.writer = Some(SerializedFileWriter::new(self.file, schema.into(), properties.into())?);
        self.columns.resize_with(headings.len(), Column::default);
        Ok(())
    }

    fn cell(&mut self, cell: Cell<'_>) -> io::Result<()> {
        let column = &mut self.columns[self.column];
        self.column += 1;
        self.bytes += BYTES_PER_CELL;
        column.levels.push((cell != Cell::Empty).into());
        match Value::from(cell) {
            Value::Null => {}
            Value::Whole(number) => column.wholes.push(number.cast_signed()),
            Value::Real(number) => column.reals.push(number),
            Value::Text(text) => {
                self.bytes += text.len();
                column.texts.push(text.into_owned().into_bytes().into());
            }
        }
        Ok(())
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.column = 0;
        if self.bytes >= GROUP_BYTES {
            self.write_group()?;
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.write_group()?;
        self.writer.take().map(SerializedFileWriter::close).transpose()?;
        Ok(())
    }
}

fn field((name, kind): &Heading) -> Result<Arc<Type>> {
    let (physical, logical) = match kind {
        ColumnKind::Topic | ColumnKind::Count => (Physical::INT64, None),
        ColumnKind::Share | ColumnKind::Score => (Physical::DOUBLE, None),
        _ => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let builder = Type::primitive_type_builder(name, physical).with_logical_type(logical);
    builder.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
}
