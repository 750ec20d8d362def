/// The cells of one row. Reuse it from row to row, and reading allocates nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Row {
    text: String,
    ends: Vec<usize>,
    /// Whether a cell held something that was read as blank.
    pub(super) had_content: bool,
}

impl Row {
    /// A row with no cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cell in `column`, from 0. Cells missing from a short row are empty.
    pub fn cell(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        &self.text[column.checked_sub(1).map_or(0, |previous| self.ends[previous])..end]
    }

    /// The cells that are present.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator {
        (0..self.ends.len()).map(|column| self.cell(column))
    }

    /// The cells that hold more than white space, trimmed.
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells().map(str::trim).filter(|cell| !cell.is_empty())
    }

    pub(super) fn is_blank(&self) -> bool {
        !self.had_content && self.text.trim_start().is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
        self.had_content = false;
    }

    /// Adds text to the cell being written.
    pub(super) fn write(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(super) fn erase_last_character(&mut self) {
        self.text.pop();
    }

    /// Forgets the cell being written.
    pub(super) fn restart_cell(&mut self) {
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
    }

    /// Adds `text` to the cell being written, and ends it.
    pub(super) fn push(&mut self, text: &str) {
        self.write(text);
        self.ends.push(self.text.len());
    }

    pub(super) fn byte_count(&self) -> usize {
        self.text.len() + self.ends.len()
    }
}
