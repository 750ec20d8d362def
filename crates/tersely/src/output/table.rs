//! The one table of output columns. The command's files and JSON, Python and Spark all read it.
//!
//! Programs rely on the order, so a new column goes last.

use super::cell::{Cell, ColumnKind};
use super::column::Column;
use crate::model::{Assignment, Flag, Model};
use crate::topics::Topic;

const OF_ASSIGNMENTS: &[Column<Assignment>] = &[
    Column {
        name: "topic",
        kind: ColumnKind::Topic,
        applies: always,
        cell: |_, row| row.topic().map_or(Cell::Empty, Cell::Topic),
    },
    Column {
        name: "name",
        kind: ColumnKind::Text,
        applies: always,
        cell: |model, row| {
            topic_of(model, row).map_or(Cell::Empty, |topic| Cell::Text(topic.name()))
        },
    },
    Column {
        name: "confidence",
        kind: ColumnKind::Share,
        applies: always,
        cell: |_, row| row.confidence().map_or(Cell::Empty, Cell::Share),
    },
    Column {
        name: "status",
        kind: ColumnKind::Text,
        applies: always,
        cell: |_, row| Cell::Text(row.status().as_str()),
    },
    Column {
        name: "mix",
        kind: ColumnKind::Mix,
        applies: |model| model.method().is_sparse(),
        cell: |_, row| Cell::Mix(row.mix()),
    },
    Column {
        name: "flag",
        kind: ColumnKind::Text,
        applies: always,
        cell: |_, row| row.flag().map_or(Cell::Empty, |flag| Cell::Text(flag.as_str())),
    },
    Column {
        name: "group",
        kind: ColumnKind::Count,
        applies: always,
        cell: |model, row| topic_of(model, row).map_or(Cell::Empty, |topic| group(model, topic)),
    },
    Column {
        name: "group_name",
        kind: ColumnKind::Text,
        applies: always,
        cell: |model, row| {
            topic_of(model, row).map_or(Cell::Empty, |topic| group_name(model, topic))
        },
    },
    Column {
        name: "match",
        kind: ColumnKind::Share,
        applies: always,
        cell: |_, row| row.match_score().map_or(Cell::Empty, Cell::Share),
    },
    Column {
        name: "also",
        kind: ColumnKind::Topics,
        applies: always,
        cell: |_, row| if row.also().is_empty() { Cell::Empty } else { Cell::Topics(row.also()) },
    },
];

const OF_TOPICS: &[Column<Topic>] = &[
    Column {
        name: "topic",
        kind: ColumnKind::Topic,
        applies: always,
        cell: |_, topic| Cell::Topic(topic.id()),
    },
    Column {
        name: "name",
        kind: ColumnKind::Text,
        applies: always,
        cell: |_, topic| Cell::Text(topic.name()),
    },
    Column {
        name: "size",
        kind: ColumnKind::Count,
        applies: always,
        cell: |_, topic| Cell::Count(topic.size()),
    },
    Column {
        name: "words",
        kind: ColumnKind::Words,
        applies: always,
        cell: |_, topic| Cell::Words(topic.words()),
    },
    Column {
        name: "keywords",
        kind: ColumnKind::Words,
        applies: always,
        cell: |_, topic| Cell::Words(topic.keywords()),
    },
    Column {
        name: "coherence",
        kind: ColumnKind::Score,
        applies: always,
        cell: |_, topic| topic.coherence().map_or(Cell::Empty, Cell::Score),
    },
    Column {
        name: "distinct",
        kind: ColumnKind::Count,
        applies: always,
        cell: |_, topic| topic.distinct().map_or(Cell::Empty, Cell::Count),
    },
    Column { name: "group", kind: ColumnKind::Count, applies: always, cell: group },
    Column { name: "group_name", kind: ColumnKind::Text, applies: always, cell: group_name },
    Column {
        name: "flag",
        kind: ColumnKind::Text,
        applies: always,
        cell: |_, topic| {
            if topic.is_dropped() { Cell::Text(Flag::OffTopic.as_str()) } else { Cell::Empty }
        },
    },
];

fn always(_: &Model) -> bool {
    true
}

fn topic_of<'a>(model: &'a Model, row: &Assignment) -> Option<&'a Topic> {
    model.topic(row.topic()?)
}

fn group<'a>(_: &'a Model, topic: &'a Topic) -> Cell<'a> {
    topic.group().map_or(Cell::Empty, |id| Cell::Count(id.0.into()))
}

fn group_name<'a>(model: &'a Model, topic: &'a Topic) -> Cell<'a> {
    let group = topic.group().and_then(|id| model.taxonomy().group(id));
    group.map_or(Cell::Empty, |group| Cell::Text(group.name()))
}

impl Column<Assignment> {
    /// The columns that describe a row's label. Later versions may add more at the end.
    pub fn of_assignments() -> &'static [Self] {
        OF_ASSIGNMENTS
    }
}

impl Column<Topic> {
    /// The columns that describe a topic. Later versions may add more at the end.
    pub fn of_topics() -> &'static [Self] {
        OF_TOPICS
    }
}
