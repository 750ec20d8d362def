//! The rows whose topics a caller has given.

use foldhash::HashMap;
use tersely_corpus::DocId;
use tersely_corpus::text::fingerprint;

use super::start::Start;
use crate::base::{Error, Notice};
use crate::dataset::{Bags, Known};
use crate::learn::Pin;
use crate::topics::{Topic, checked_name};

/// Topics are known by their indices: first the seeded ones or those of the model, and then those that names open.
#[derive(Default)]
pub(super) struct Knowledge {
    /// The names that open topics.
    pub(super) opened: Vec<String>,
    /// The rows that were given now, one for each text.
    pub(super) new: Vec<Pin>,
    /// The rows whose texts were taught before, with the topics that they had.
    pub(super) earlier: Vec<Pin>,
    /// Every row whose text was given, now or before.
    pub(super) all: Vec<Pin>,
}

impl Knowledge {
    /// Where copies of a text were given several topics, the last counts.
    pub(super) fn new(
        start: Start<'_>,
        bags: &Bags<'_>,
        told: Option<&[(DocId, Known)]>,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, Error> {
        let earlier = match start {
            Start::Settings(_) => Vec::new(),
            Start::Model(model, _) => model.taught_rows(bags),
        };
        let Some(told) = told else {
            return Ok(Self { all: earlier.clone(), earlier, ..Self::default() });
        };

        let digest = |row: DocId| bags.digests[row as usize];
        let (blank, mut told): (Vec<_>, Vec<_>) =
            told.iter().partition(|(row, _)| digest(*row) == fingerprint(""));
        if let Some((first, _)) = blank.first() {
            notices.push(Notice::KnownButBlank { count: blank.len(), first: *first as usize + 1 });
        }
        let last_rows: HashMap<u64, DocId> =
            told.iter().map(|&&(row, _)| (digest(row), row)).collect();
        told.retain(|(row, _)| last_rows[&digest(*row)] == *row);
        // New names open their topics in the order of the alphabet, as that of the rows must not matter.
        told.sort_by_cached_key(|(_, known)| {
            if let Known::Name(name) = known { tidied(name).to_lowercase() } else { String::new() }
        });
        let mut names = Names::of(start);
        let mut new = Vec::new();
        for (row, known) in told {
            new.push((*row, names.index_of(known, *row)?));
        }
        if new.is_empty() {
            return Err(Error::NothingKnown);
        }

        let topics: HashMap<u64, usize> =
            earlier.iter().chain(&new).map(|&(row, topic)| (digest(row), topic)).collect();
        let all =
            (0..).zip(&bags.digests).filter_map(|(row, digest)| Some((row, *topics.get(digest)?)));
        Ok(Self { opened: names.opened, new, earlier, all: all.collect() })
    }
}

fn tidied(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The topic that each name stands for.
struct Names<'a> {
    start: Start<'a>,
    indices: HashMap<u64, usize>,
    present: usize,
    opened: Vec<String>,
}

impl<'a> Names<'a> {
    fn of(start: Start<'a>) -> Self {
        let present: Vec<&str> = match start {
            Start::Settings(config) => config.seeds.iter().map(|seed| seed.name.as_str()).collect(),
            Start::Model(model, _) => model.topics().iter().map(Topic::name).collect(),
        };
        // Of two topics with one name, the first has it.
        let indices =
            present.iter().enumerate().rev().map(|(index, name)| (fingerprint(name), index));
        Self { start, indices: indices.collect(), present: present.len(), opened: Vec::new() }
    }

    fn index_of(&mut self, known: &Known, row: DocId) -> Result<usize, Error> {
        match (known, self.start) {
            (Known::Topic(id), Start::Model(model, _)) => model.taxonomy.require(*id),
            (Known::Topic(id), Start::Settings(_)) => Err(Error::UnknownTopic { id: *id }),
            (Known::Name(name), _) => {
                checked_name(name).map_err(|_| Error::LongKnownName { row: row as usize + 1 })?;
                let next = self.present + self.opened.len();
                let index = *self.indices.entry(fingerprint(name)).or_insert(next);
                if index == next {
                    self.opened.push(tidied(name));
                }
                Ok(index)
            }
            (Known::Nothing, _) => unreachable!("the intake keeps only what says something"),
        }
    }
}
